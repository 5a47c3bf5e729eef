"""GitHub Copilot CLI."""

import json
import os
import re
import time
from contextlib import closing, suppress

from gitproj.assistants import command_hooks
from gitproj.assistants.event import Event, Moment, Reply, Said, text_at
from gitproj.assistants.tools import patched_paths, shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "Copilot CLI"
_SPEAKERS = {"user.message": "user", "assistant.message": "assistant"}
_STATUSES = {"done": "completed", "blocked": "pending"}
_OWN_MCP_TOOL = "gitproj-"
_SKILL_CALL = 'The user explicitly invoked the "/project" skill.'
_TRANSCRIPT_TAIL_BYTES = 200_000
_CATCH_UP_SECONDS = 1


def _folder() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")


def event(payload: dict[str, Any]) -> Event | None:
    name = payload.get("hook_event_name")
    base = command_hooks.base_event(payload)
    # A subagent has a session id of its own.
    base = base._replace(session=text_at(payload, "parent_agent_id") or base.session)
    if name == "PreToolUse" and text_at(payload, "tool_name").startswith(_OWN_MCP_TOOL):
        return base._replace(kind=Moment.MCP_CALL)
    if name == "PostToolUse":
        return _tool(base, text_at(payload, "tool_name"), payload.get("tool_input"))
    if payload.get("parent_agent_id"):
        return None
    # Not SessionStart: Copilot runs that hook beside the first prompt's, and drops its text at a resume.
    if name == "UserPromptSubmit":
        return base._replace(kind=Moment.PROMPT, prompt=_typed(text_at(payload, "prompt")))
    if name == "PreCompact":
        return base._replace(kind=Moment.FORGOT)
    if name == "Stop":
        reply = _final_reply(_rows_until(base.transcript, text_at(payload, "timestamp")))
        return base._replace(kind=Moment.END, reply=reply, resumed=bool(payload.get("stop_hook_active")))
    if name == "SessionEnd" and payload.get("reason") == "error":
        # Copilot's ErrorOccurred is no use for this: it also fires for a request that is then retried.
        return base._replace(kind=Moment.END, outcome="error")
    if name == "SessionEnd":
        return base._replace(kind=Moment.CLOSE)
    return None


def _typed(prompt: str) -> str:
    """Copilot makes up a prompt when a background command ends. For `/project` it sends the skill's whole text."""
    if prompt.startswith("<system_notification>"):
        return ""
    if prompt.startswith(_SKILL_CALL) and (command := re.search(r"(?m)^\[gitproj\] (/project.*)", prompt)):
        return command.group(1).replace("$ARGUMENTS", "")
    return prompt


def _tool(base: Event, tool: str, given: Any) -> Event | None:
    if tool == "Read":
        return base._replace(read=(text_at(given, "path"),))
    if tool in ("Edit", "Write"):
        # OpenAI's models send a patch.
        return base._replace(edited=patched_paths(given) if isinstance(given, str) else (text_at(given, "path"),))
    if tool.lower().endswith(("bash", "powershell")):  # also the tools that write to and read from a running shell
        return shell_call(base, text_at(given, "command"))
    if tool == "sql" and not base.subagent and "todos" in text_at(given, "query").lower():
        return base._replace(checklist=_checklist(base.session))
    if "-" in tool and not tool.startswith(_OWN_MCP_TOOL):  # an MCP tool is called SERVER-TOOL
        return base._replace(ran=True)
    return None


def _checklist(session: str) -> tuple[tuple[str, str], ...] | None:
    """The model keeps its checklist with SQL, in a database of the session's own."""
    import sqlite3

    path = os.path.join(_folder(), "session-state", os.path.basename(session), "session.db")
    if not os.path.isfile(path):
        return None
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=1)) as database:
        rows = database.execute("SELECT title, status FROM todos ORDER BY rowid LIMIT 1000").fetchall()
        return tuple((text_at(title), _STATUSES.get(status, text_at(status))) for title, status in rows)
    return None


def _rows_until(transcript: str, moment: str) -> list[dict[str, Any]]:
    """The transcript's last rows, once it has caught up. Copilot writes them some 100 ms after it starts the hook."""
    give_up = time.monotonic() + _CATCH_UP_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and time.monotonic() < give_up:
        lines = []
        # In a session's first turn, the file itself may be still to come.
        with suppress(FileNotFoundError), open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL_BYTES))
            lines = file.read().splitlines()
        rows = []
        for line in lines:
            with suppress(ValueError, RecursionError):
                if isinstance(row := json.loads(line), dict):
                    rows.append(row)
        if any(text_at(row, "timestamp") >= moment for row in rows):
            return rows
        time.sleep(0.02)
    return []


def _final_reply(rows: list[dict[str, Any]]) -> str:
    last = next(filter(None, map(said, reversed(rows))), None)
    return last.text if last and last.speaker == "assistant" else ""


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    """Copilot has no way to show a hook's message to the person."""
    if event.kind == Moment.MCP_CALL:
        return command_hooks.nested_answer(payload, event, reply, arguments_key="updatedInput")
    return {"additionalContext": reply.context} if reply.context else {}


def said(row: dict[str, Any]) -> Said | None:
    speaker = _SPEAKERS.get(text_at(row, "type"))
    if not speaker or row.get("agentId"):
        return None
    return Said(text_at(row, "id"), speaker, _typed(text_at(row, "data", "content")))


def shell_session() -> str | None:
    return os.environ.get("COPILOT_AGENT_SESSION_ID") or None


def describe(plan: Plan) -> None:
    plan.folder = plan.home / _folder()
    plan.advice = "restart Copilot CLI"
    plan.comments = True
    # The hook before an MCP call is a shell line, which always succeeds: if that hook fails, Copilot denies the call.
    plan.drop_in_template(plan.folder / "hooks/gitproj.json", "copilot/hooks.json")
    plan.hooks_are_off_if(plan.folder / "settings.json", ("disableAllHooks",), True)
    # A rule can only allow all of gitproj's commands, and a hook's approval would overrule the user's `--deny-tool`.
    plan.notes.append("allowed without asking: nothing, as Copilot's rules cannot tell gitproj's commands apart")
    plan.add_server(plan.folder / "mcp-config.json", "mcpServers", type="local", tools=["*"])
    plan.add_template("/project", plan.folder / "skills/project/SKILL.md", "copilot/SKILL.md")
