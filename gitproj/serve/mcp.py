"""The MCP server. It serves one project, and cannot track one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from gitproj.assistants.event import text_at
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.memory import entries
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import detect
from gitproj.recall import context, search, why, wording
from gitproj.session import own_doing
from gitproj.session.caller import Caller, from_environment, named
from gitproj.state.database import closing_databases
from gitproj.store.entry import Entry, Kind, new_id
from gitproj.text import count
from gitproj.undoing import undo

MAX_RESULTS = 20
_RESULT_CHARACTERS = 600
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

SessionId = Annotated[str, Field(description="Leave this out. gitproj's hook fills it in.")]
StatedByUser = Annotated[
    bool,
    Field(
        description="True only if the user said this or asked for it: it is then theirs, and undo leaves it. "
        "False if you chose it yourself."
    ),
]


def _listed(found: list[Entry]) -> str:
    lines = wording.fenced([wording.item(entry, _RESULT_CHARACTERS) for entry in found[:MAX_RESULTS]])
    if len(found) > MAX_RESULTS:
        lines.append(f"{len(found) - MAX_RESULTS:,} more are left out.")
    return "\n".join(lines)


def _checkout(project: str | None, caller: Caller) -> Checkout:
    """The server's project, in the worktree that the calling session is in now."""
    checkout = detect(None, project, manual=False).checkout()
    state = caller.state
    if state.pinned not in ("", checkout.project.id):
        raise GitprojError(
            f"this session was switched to another project; this server serves only {checkout.project.name}",
            "use the gitproj command in the shell instead",
        )
    if state.project == checkout.project.id and state.root != checkout.root and os.path.isdir(state.root):
        checkout = detect(state.root, state.project, manual=False).checkout()
    checkout.for_assistant = True
    return checkout


def build(project: str | None) -> MCPServer:
    server = MCPServer("gitproj", instructions="This project's memory, shared by every assistant that works on it.")
    # For a client that says nothing of sessions, one run of the server is one.
    own_session = f"mcp-{new_id()}"

    @contextmanager
    def serving(ctx: Context, session: str) -> Iterator[tuple[Checkout, Caller]]:
        try:
            with closing_databases():
                session = text_at(ctx.request_context.meta, "sessionId") or session
                caller = named(session or from_environment().session or own_session)
                checkout = _checkout(project, caller)
                yield checkout, caller
                checkout.take_in()
        except (GitprojError, OSError, ValueError) as error:
            hint = f" (for the user: {hint_of(error)})" if hint_of(error) else ""
            raise ToolError(describe(error) + hint) from None

    @server.tool("context", annotations=_READS, structured_output=False)
    def context_tool(
        ctx: Context,
        prompt: Annotated[str, Field(description="A request, to get only the memory that bears on it.")] = "",
        session: SessionId = "",
    ) -> str:
        """Get the project's conventions, where work stopped, its decisions, and its open todos with their ids.
        Call this when you start work, unless you were given the gitproj brief already."""
        with serving(ctx, session) as (checkout, caller):
            return context.context(checkout, prompt or None, caller.session).text or "Nothing bears on that."

    @server.tool("search", annotations=_READS, structured_output=False)
    def search_tool(
        ctx: Context,
        query: Annotated[str, Field(description="A question, a few words, or a file's path.")],
        session: SessionId = "",
    ) -> str:
        """Search all of the project's notes, decisions, todos and past turns, best match first.
        Use it before deciding something that may have been decided."""
        with serving(ctx, session) as (checkout, _):
            found = search.search(checkout, query)
            return _listed(found) if found else "Nothing matches. Try other words."

    @server.tool("why", annotations=_READS, structured_output=False)
    def why_tool(
        ctx: Context,
        path: Annotated[str, Field(description="A file or a folder: absolute, or relative to the project's root.")],
        session: SessionId = "",
    ) -> str:
        """Learn why a file is as it is: the decisions, notes and todos that belong to it, then the turns that
        changed it, newest first, with what was asked and answered."""
        with serving(ctx, session) as (checkout, _):
            found = why.why(checkout, entries.in_project(checkout, path))
            listed = found.entries + found.turns
            return _listed(listed) if listed else "Nothing is recorded of it."

    @server.tool(annotations=_ADDS, structured_output=False)
    def remember(
        ctx: Context,
        kind: Annotated[
            Literal["note", "decision", "todo"],
            Field(description="note: a lasting fact. decision: a choice that was made. todo: work that is left."),
        ],
        text: Annotated[str, Field(description="One or two sentences that make sense without this conversation.")],
        stated_by_user: StatedByUser,
        why: Annotated[str, Field(description="For a decision: the reason.")] = "",
        replaces: Annotated[str, Field(description="For a decision: the id of the one that it overturns.")] = "",
        on: Annotated[
            list[str] | None,
            Field(description="Files, folders or globs that it is about. It comes back when one of them is touched."),
        ] = None,
        pin: Annotated[bool, Field(description="For a note or decision: every session must see it.")] = False,
        priority: Annotated[int | None, Field(description="For a todo: from 0, the highest, to 4.")] = None,
        session: SessionId = "",
    ) -> str:
        """Record something that later sessions should know. Changed files and your checklist are recorded for you."""
        with serving(ctx, session) as (checkout, caller):
            draft = Entry("", Kind(kind), "", text, why=why, paths=entries.own_paths(checkout, on or ()))
            draft = draft._replace(priority=priority) if kind == "todo" else draft._replace(pinned=pin)
            replaced = [replaces] if replaces and kind == "decision" else []
            source = None if stated_by_user else caller.source(checkout)
            saved = entries.add(checkout, draft, source=source, replaces=replaced)
            own_doing.note(caller, checkout, [saved.entry])
            told = f"{'Recorded' if saved.changed else 'Already recorded'} as {kind} {saved.entry.id}."
            if saved.secrets:
                told += f" Tell the user that it replaced {count(saved.secrets, 'secret')}."
            if saved.entry.pinned and (left_out := context.pinned_left_out(checkout)):
                told += f" Tell the user that the brief has no room for {count(left_out, 'pinned entry')}."
            return told

    @server.tool(annotations=_ADDS, structured_output=False)
    def close_todo(
        ctx: Context,
        ref: Annotated[str, Field(description="The todo's id, or a piece of its text that no other todo has.")],
        stated_by_user: StatedByUser = False,
        session: SessionId = "",
    ) -> str:
        """Mark one of the project's open todos as done, once its work is finished or no longer wanted."""
        with serving(ctx, session) as (checkout, caller):
            saved = entries.close(checkout, ref, None if stated_by_user else caller.source(checkout))
            own_doing.note(caller, checkout, [saved.entry])
            return f"Closed todo {saved.entry.id}." if saved.changed else f"Todo {saved.entry.id} was closed already."

    @server.tool("undo", structured_output=False)
    def undo_tool(
        ctx: Context,
        turn: Annotated[str, Field(description='"last" for the latest turn that wrote. Leave out for all.')] = "",
        dry_run: Annotated[bool, Field(description="Only count what would go.")] = False,
        session: SessionId = "",
    ) -> str:
        """Remove what this session recorded automatically, when the user asks for that. What the user stated stays,
        no code changes, and the user can put it back with `gitproj redo`."""
        with serving(ctx, session) as (checkout, caller):
            inside = caller.known_session(checkout) if caller.session == own_session else caller.session
            report = undo.undo(checkout, turn=turn or None, inside=inside, dry_run=dry_run)
            return "\n".join(report.lines("would undo" if dry_run else "undid"))

    return server
