"""pi. Its payloads come from `hooks/pi/extension.js`."""

import os

from gitproj.assistants.event import Event, Moment, Reply, Said, dig, message_text, text_at
from gitproj.assistants.plugins import plugin_answer
from gitproj.assistants.tools import shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "pi"
_MOMENTS = {
    "session_compact": Moment.COMPACTED,
    "session_tree": Moment.FORGOT,
    "tool_call": Moment.MCP_CALL,
    "session_shutdown": Moment.CLOSE,
}
# Any other tool may change files: an MCP server's, or an extension's. A script's tools have events of their own.
_CHANGES_NOTHING = ("codemode", "find", "grep", "ls", "tool_search")


def event(payload: dict[str, Any]) -> Event | None:
    name = text_at(payload, "type")
    base = Event(
        Moment.TOOL,
        turn=text_at(payload, "turn"),
        session=text_at(payload, "session"),
        cwd=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript"),
    )
    if name == "tool_result":
        return _tool(base, text_at(payload, "toolName"), payload.get("input"), failed=bool(payload.get("isError")))
    if name == "session_start":
        return base._replace(kind=Moment.START, resumed=bool(payload.get("resumed")))
    if name in ("before_agent_start", "input", "command"):
        return base._replace(kind=Moment.PROMPT, prompt=text_at(payload, "text"))
    if name == "agent_settled":
        if payload.get("aborted"):
            return base._replace(kind=Moment.END, outcome="interrupted")
        if payload.get("stopReason") == "error":
            return base._replace(kind=Moment.END, outcome="error")
        return base._replace(kind=Moment.END, reply=message_text(payload.get("content")))
    return base._replace(kind=_MOMENTS[name]) if name in _MOMENTS else None


def _tool(base: Event, tool: str, given: Any, *, failed: bool) -> Event | None:
    # pi takes `@name` and `~/name` for paths too.
    path = os.path.expanduser(text_at(given, "path").removeprefix("@").replace("\0", ""))
    if tool in ("bash", "powershell"):
        return shell_call(base, text_at(given, "command"))
    if tool == "read":
        return None if failed else base._replace(read=(path,))
    if tool in ("edit", "write"):
        return None if failed else base._replace(edited=(path,))
    if tool in _CHANGES_NOTHING or tool.startswith("mcp__gitproj__"):
        return None
    return base._replace(ran=True)


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    return plugin_answer(event, reply)


def said(row: dict[str, Any]) -> Said | None:
    speaker = text_at(row, "message", "role")
    if row.get("type") != "message" or speaker not in ("user", "assistant"):
        return None
    return Said(text_at(row, "id"), speaker, message_text(dig(row, "message", "content")))


def shell_session() -> str | None:
    return os.environ.get("PI_SESSION_ID") or None


def describe(plan: Plan) -> None:
    plan.folder = plan.moved_by("PI_CODING_AGENT_DIR") or plan.home / ".pi/agent"
    plan.advice = "restart pi, or type /reload"
    plan.drop_in_plugin(plan.folder / "extensions/gitproj.js", "pi/extension.js")
    plan.notes.append("checklist tool: pi has none")
