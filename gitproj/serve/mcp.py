"""The MCP server. It serves one project, and cannot track one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from gitproj import clock
from gitproj import text as texts
from gitproj.assistants.event import text_at
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.memory import entries
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import detect
from gitproj.recall import brief
from gitproj.recall import search as searching
from gitproj.session import caller as callers
from gitproj.session.caller import Caller
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Entry, Kind, new_id
from gitproj.undoing import undo as undoing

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


def _line(entry: Entry) -> str:
    marks = [entry.kind, *["done"] * entry.done, *["auto"] * entry.automatic, clock.age(entry.at)]
    said = " — ".join(part for part in (entry.text, entry.why, entry.description) if part)
    return f"- [{brief.as_data(entry.id)}] {brief.as_data(said, _RESULT_CHARACTERS)} ({', '.join(marks)})"


def build(project: str | None) -> MCPServer:
    server = MCPServer("gitproj", instructions="This project's memory, shared by every assistant that works on it.")
    # For a client that says nothing of sessions, one run of the server is one.
    own_session = f"mcp-{new_id()}"

    @contextmanager
    def serving(ctx: Context, session: str) -> Iterator[tuple[Checkout, Caller]]:
        try:
            session = text_at(ctx.request_context.meta, "sessionId") or session
            caller = callers.named(session or callers.from_environment().session or own_session)
            checkout = detect(None, project, manual=False).checkout()
            if caller.pinned not in ("", checkout.project.id):
                raise GitprojError(
                    f"this session was switched to another project; this server serves only {checkout.project.name}",
                    "use the gitproj command in the shell instead",
                )
            yield checkout, caller
        except (GitprojError, OSError, ValueError) as error:
            hint = f" (for the user: {hint_of(error)})" if hint_of(error) else ""
            raise ToolError(describe(error) + hint) from None

    @server.tool(annotations=_READS, structured_output=False)
    def context(ctx: Context, session: SessionId = "") -> str:
        """Get the project's conventions, where work stopped, its decisions, and its open todos with their ids.
        Call this when you start work, unless you were given the gitproj brief already."""
        with serving(ctx, session) as (checkout, _):
            return brief.compose(Sessions(), checkout, checkout.load())

    @server.tool(annotations=_READS, structured_output=False)
    def search(
        ctx: Context,
        query: Annotated[str, Field(description="A few words, word beginnings or a file path. All must occur.")],
        session: SessionId = "",
    ) -> str:
        """Search all of the project's notes, decisions, todos and work log, best match first.
        Use it before deciding something that may have been decided, or to learn when a file was worked on."""
        with serving(ctx, session) as (checkout, _):
            found = searching.search(searching.searchable(checkout, checkout.load(), for_assistant=True), query)
            if not found:
                return "Nothing matches. Try fewer words."
            more = [f"{len(found) - MAX_RESULTS:,} more match; add a word."] * (len(found) > MAX_RESULTS)
            return "\n".join([*brief.fenced(list(map(_line, found[:MAX_RESULTS]))), *more])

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
        pin: Annotated[bool, Field(description="For a note: it is a convention that every session must see.")] = False,
        session: SessionId = "",
    ) -> str:
        """Record something that later sessions should know. Changed files and your checklist are recorded for you."""
        with serving(ctx, session) as (checkout, caller):
            source = None if stated_by_user else caller.source(checkout)
            replaced, pinned = replaces * (kind == "decision"), pin and kind == "note"
            saved = entries.add(checkout, Kind(kind), text, source=source, pinned=pinned, why=why, replaces=replaced)
            told = f" Tell the user that it replaced {texts.count(saved.secrets, 'secret')}." * bool(saved.secrets)
            return f"{'Recorded' if saved.changed else 'Already recorded'} as {kind} {saved.entry.id}.{told}"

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
            return f"Closed todo {saved.entry.id}." if saved.changed else f"Todo {saved.entry.id} was closed already."

    @server.tool(structured_output=False)
    def undo(
        ctx: Context,
        turn: Annotated[str, Field(description='"last" for the latest turn that wrote. Leave out for all.')] = "",
        dry_run: Annotated[bool, Field(description="Only count what would go.")] = False,
        session: SessionId = "",
    ) -> str:
        """Remove what this session recorded automatically, when the user asks for that. What the user stated stays,
        no code changes, and the user can put it back with `gitproj redo`."""
        with serving(ctx, session) as (checkout, caller):
            inside = caller.known_session(checkout) if caller.session == own_session else caller.session
            report = undoing.undo(checkout, turn=turn or None, inside=inside, dry_run=dry_run)
            return "\n".join(report.lines("would undo" if dry_run else "undid"))

    return server
