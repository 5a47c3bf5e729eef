"""Gemini CLI's payloads and transcript."""

from typing import Any

from gitproj.assistants.event import Event, Moment, Said, checklist_at, dig, message_text, text_at

_NO_REPLY = "[no response text]"
_SPEAKERS = {"user": "user", "gemini": "assistant"}


def _typed(text: str) -> str:
    """Without what hooks added, which is gitproj's own brief among other things."""
    if text.startswith("<hook_context>"):
        text = text.partition("</hook_context>")[2]
    return text.partition("<hook_context>")[0].strip().removeprefix("[gitproj] ")


def event(payload: dict[str, Any]) -> Event | None:
    name, tool, given = payload.get("hook_event_name"), text_at(payload, "tool_name"), payload.get("tool_input")
    if name == "SessionStart":
        return Event(Moment.FORGOT if payload.get("source") == "clear" else Moment.START)
    if name == "PreCompress" and payload.get("trigger") == "manual":
        return Event(Moment.FORGOT)
    if name == "BeforeAgent":
        return Event(Moment.PROMPT, prompt=_typed(text_at(payload, "prompt")))
    if name == "BeforeTool" and tool.startswith("mcp_gitproj_"):
        return Event(Moment.MCP_CALL)
    if name == "AfterTool" and not dig(payload, "tool_response", "error"):
        if tool == "write_todos":
            return Event(Moment.TOOL, checklist=checklist_at(given, "todos", "description"))
        if tool in ("write_file", "replace"):
            return Event(Moment.TOOL, edited=(text_at(given, "file_path"),))
    if name == "AfterAgent":
        reply, resumed = text_at(payload, "prompt_response"), bool(payload.get("stop_hook_active"))
        return (
            Event(Moment.END, outcome="error")
            if reply == _NO_REPLY
            else Event(Moment.END, reply=reply, resumed=resumed)
        )
    return Event(Moment.CLOSE) if name == "SessionEnd" else None


def said(row: dict[str, Any]) -> Said | None:
    speaker, text = _SPEAKERS.get(text_at(row, "type")), _typed(message_text(row.get("content")))
    return Said(text_at(row, "id"), speaker, text) if speaker and not text.startswith("<session_context>") else None
