"""OpenCode. Its payloads come from `hooks/opencode/plugin.js`."""

import os

from gitproj.assistants.event import Event, Moment, Reply, Said, checklist_at, list_at, text_at
from gitproj.assistants.plugins import plugin_answer
from gitproj.assistants.tools import patched_paths, shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "OpenCode"
_MOMENTS = {
    "session.compacted": Moment.COMPACTED,
    "context.lost": Moment.FORGOT,
    "tool.execute.before": Moment.MCP_CALL,
    "dispose": Moment.CLOSE,
}
# Any other tool may change files: an MCP server's, or a plugin's. A subagent's tools have events of their own.
_CHANGES_NOTHING = ("glob", "grep", "list", "lsp", "question", "skill", "task", "todowrite", "webfetch", "websearch")


def event(payload: dict[str, Any]) -> Event | None:
    name = text_at(payload, "hook")
    base = Event(
        Moment.TOOL,
        turn=text_at(payload, "turn"),
        session=text_at(payload, "session"),
        cwd=text_at(payload, "directory"),
        subagent=text_at(payload, "subagent"),
    )
    if name == "tool.execute.after":
        return _tool(base, text_at(payload, "tool"), payload.get("args"))
    if name == "session.start":
        return base._replace(kind=Moment.START, resumed=bool(payload.get("resumed")))
    if name == "chat.message":
        return base._replace(kind=Moment.PROMPT, prompt=_typed(text_at(payload, "text")))
    if name == "session.idle":
        return _end(base, payload)
    return base._replace(kind=_MOMENTS[name]) if name in _MOMENTS else None


def _typed(text: str) -> str:
    """`opencode run` puts quotes around an argument that has spaces."""
    inner = text.removeprefix('"').removesuffix('"')
    if text == f'"{inner}"' and '"' not in inner.replace('\\"', ""):
        text = inner.replace('\\"', '"')
    return text.removeprefix("[gitproj] ")


def _end(base: Event, payload: dict[str, Any]) -> Event:
    messages = [message for row in list_at(payload, "said") if (message := said(row))]
    journal = "".join(f"{message.speaker}: {message.text}\n" for message in messages)
    base = base._replace(kind=Moment.END, journal=journal)
    if error := text_at(payload, "error"):
        return base._replace(outcome="interrupted" if error == "MessageAbortedError" else "error")
    reply = next((message.text for message in reversed(messages) if message.speaker == "assistant"), "")
    return base._replace(reply=reply)


def _tool(base: Event, tool: str, given: Any) -> Event | None:
    if tool == "read":
        return base._replace(read=(text_at(given, "filePath"),))
    if tool in ("edit", "write"):
        return base._replace(edited=(text_at(given, "filePath"),))
    if tool == "apply_patch":
        return base._replace(edited=patched_paths(text_at(given, "patchText")))
    if tool == "bash":
        return shell_call(base, text_at(given, "command"), text_at(given, "workdir"))
    if tool == "todowrite" and not base.subagent:
        return base._replace(checklist=checklist_at(given, "todos", "content"))
    if tool in _CHANGES_NOTHING or tool.startswith("gitproj_"):
        return None
    return base._replace(ran=True)


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    return plugin_answer(event, reply)


def said(row: dict[str, Any]) -> Said | None:
    """OpenCode keeps no transcript file, so these rows come with a turn's end."""
    speaker = text_at(row, "role")
    text = _typed(text_at(row, "text")) if speaker == "user" else text_at(row, "text")
    return Said("", speaker, text) if text.strip() else None


def shell_session() -> str | None:
    return os.environ.get("GITPROJ_OPENCODE_SESSION") or None


def describe(plan: Plan) -> None:
    plan.folder = (plan.moved_by("XDG_CONFIG_HOME") or plan.home / ".config") / "opencode"
    plan.advice = "restart OpenCode"
    plan.drop_in_plugin(plan.folder / "plugins/gitproj.js", "opencode/plugin.js")
