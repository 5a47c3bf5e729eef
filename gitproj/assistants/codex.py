"""Codex's payloads and transcript."""

import re
from typing import Any

from gitproj.assistants.event import Event, Moment, Said, checklist_at, dig, message_text, text_at

_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"
_SPEAKERS = {"UserMessage": "user", "AgentMessage": "assistant"}


def event(payload: dict[str, Any]) -> Event | None:
    name, tool, given = payload.get("hook_event_name"), payload.get("tool_name"), payload.get("tool_input")
    # A subagent has turns and a plan of its own. Only its edits belong to the session's turn.
    is_subagent = bool(payload.get("agent_id"))
    base = Event(Moment.TOOL, "" if is_subagent else text_at(payload, "turn_id"))
    if name == "PostToolUse" and tool == "apply_patch":
        return base._replace(edited=tuple(re.findall(_PATCHED, text_at(given, "command"))))
    if is_subagent:
        return None
    if name == "PostToolUse" and tool == "update_plan":
        return base._replace(checklist=checklist_at(given, "plan", "step"))
    if name == "SessionStart":
        return base._replace(kind=Moment.COMPACTED if payload.get("source") == "compact" else Moment.START)
    if name == "UserPromptSubmit":
        return base._replace(kind=Moment.PROMPT, prompt=text_at(payload, "prompt"))
    if name == "Stop":
        reply = text_at(payload, "last_assistant_message")
        return base._replace(kind=Moment.END, reply=reply, resumed=bool(payload.get("stop_hook_active")))
    if name == "Interrupt":
        return base._replace(kind=Moment.END, outcome="interrupted")
    return base._replace(kind=Moment.CLOSE) if name == "SessionEnd" else None


def said(row: dict[str, Any]) -> Said | None:
    item = dig(row, "payload", "item")
    if row.get("type") != "event_msg" or dig(row, "payload", "type") != "item_completed":
        return None
    speaker = _SPEAKERS.get(text_at(item, "type"))
    return Said("", speaker, message_text(item.get("content"))) if speaker else None
