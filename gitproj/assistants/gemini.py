"""Gemini CLI."""

import json
import os

from gitproj.assistants import allowed, command_hooks
from gitproj.assistants.event import Event, Moment, Reply, Said, checklist_at, dig, list_at, message_text, text_at
from gitproj.assistants.tools import shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "Gemini CLI"
_NO_REPLY = "[no response text]"
_SPEAKERS = {"user": "user", "gemini": "assistant"}
_OWN_MCP_TOOL = "mcp_gitproj_"


def _typed(text: str) -> str:
    """Without what hooks added, which is gitproj's own brief among other things."""
    if text.startswith("<hook_context>"):
        _, _, text = text.partition("</hook_context>")
    typed, _, _ = text.partition("<hook_context>")
    return typed.strip().removeprefix("[gitproj] ")


def event(payload: dict[str, Any]) -> Event | None:
    name = payload.get("hook_event_name")
    base = command_hooks.base_event(payload)
    if name == "SessionStart" and payload.get("source") == "clear":  # context given now would be dropped
        return base._replace(kind=Moment.FORGOT)
    if name == "SessionStart":  # never `resumed`: a resume leaves the brief out of the history
        return base._replace(kind=Moment.START)
    if name == "PreCompress" and payload.get("trigger") == "manual":
        return base._replace(kind=Moment.FORGOT)
    if name == "BeforeAgent":
        return base._replace(kind=Moment.PROMPT, prompt=_typed(text_at(payload, "prompt")))
    if name == "BeforeTool" and text_at(payload, "tool_name").startswith(_OWN_MCP_TOOL):
        return base._replace(kind=Moment.MCP_CALL)
    if name == "AfterTool":
        failed = bool(dig(payload, "tool_response", "error"))
        return _tool(base, text_at(payload, "tool_name"), payload.get("tool_input"), failed=failed)
    if name == "AfterAgent":
        reply = text_at(payload, "prompt_response")
        if reply == _NO_REPLY:
            return base._replace(kind=Moment.END, outcome="error")
        return base._replace(kind=Moment.END, reply=reply, resumed=bool(payload.get("stop_hook_active")))
    if name == "SessionEnd":
        return base._replace(kind=Moment.CLOSE)
    return None


def _tool(base: Event, tool: str, given: Any, *, failed: bool) -> Event | None:
    if tool == "run_shell_command":
        return shell_call(base, text_at(given, "command"), text_at(given, "dir_path"))
    if tool.startswith("mcp_") and not tool.startswith(_OWN_MCP_TOOL):
        return base._replace(ran=True)
    if failed:
        return None
    if tool == "read_file":
        return base._replace(read=(text_at(given, "file_path"),))
    if tool == "read_many_files":
        return base._replace(read=tuple(map(text_at, list_at(given, "include"))))
    if tool in ("write_file", "replace"):
        return base._replace(edited=(text_at(given, "file_path"),))
    if tool == "write_todos":
        return base._replace(checklist=checklist_at(given, "todos", "description"))
    return None


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    return command_hooks.nested_answer(payload, event, reply, arguments_key="tool_input")


def said(row: dict[str, Any]) -> Said | None:
    speaker = _SPEAKERS.get(text_at(row, "type"))
    text = _typed(message_text(row.get("content")))
    return Said(text_at(row, "id"), speaker, text) if speaker and not text.startswith("<session_context>") else None


def shell_session() -> str | None:
    return "" if os.environ.get("GEMINI_CLI") else None


def describe(plan: Plan) -> None:
    plan.folder = (plan.moved_by("GEMINI_CLI_HOME") or plan.home) / ".gemini"
    plan.advice = "restart Gemini CLI, and trust the folder when it asks"
    plan.comments = True
    settings = plan.folder / "settings.json"
    plan.merge_hooks(settings, "gemini/hooks.json", {"command": plan.shell_line()}, for_mcp="BeforeTool")
    plan.hooks_are_off_if(settings, ("hooksConfig", "enabled"), False)
    plan.notes.append("checklist tool: no setting turns it on; only Gemini 2 models have one")
    plan.add_server(settings, "mcpServers")
    plan.add_file(allowed.LABEL, plan.folder / "policies/gitproj.toml", _policy(mcp=plan.mcp))
    plan.add_template("/project", plan.folder / "commands/project.toml", "gemini/project.toml")


def _policy(*, mcp: bool) -> str:
    """The lowest priority lets any rule of the user's own overrule these.

    They leave out yolo mode, where they would turn a line with a redirection from allowed into refused.
    """
    subjects = [f'toolName = "run_shell_command"\ncommandPrefix = {json.dumps(allowed.COMMANDS, indent=2)}']
    if mcp:
        subjects += [f'mcpName = "gitproj"\ntoolName = "{tool}"' for tool in allowed.MCP_TOOLS]
    verdict = 'decision = "allow"\npriority = 0\nmodes = ["default", "autoEdit"]'
    return "\n".join(["# Installed by gitproj", *(f"[[rule]]\n{subject}\n{verdict}\n" for subject in subjects)])
