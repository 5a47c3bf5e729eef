"""Claude Code's payloads and transcript."""

import os
from typing import Any

from gitproj.assistants.event import Event, Moment, Said, Task, checklist_at, dig, message_text, text_at

_NOT_TYPED = ("<task-notification>", "<command-", "<local-command-", "<system-reminder>")


def event(payload: dict[str, Any]) -> Event | None:
    name = payload.get("hook_event_name")
    base = Event(Moment.TOOL, text_at(payload, "prompt_id"), home=os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if name == "PostToolUse":
        return _tool(base, text_at(payload, "tool_name"), payload.get("tool_input"), payload.get("tool_response"))
    if name == "PreToolUse" and text_at(payload, "tool_name").startswith("mcp__gitproj__"):
        return base._replace(kind=Moment.MCP_CALL)
    if payload.get("agent_id"):
        return None
    if name == "SessionStart":
        return base._replace(kind=Moment.COMPACTED if payload.get("source") == "compact" else Moment.START)
    if name == "UserPromptSubmit":
        prompt = text_at(payload, "prompt")
        return base._replace(kind=Moment.PROMPT, prompt="" if prompt.startswith(_NOT_TYPED) else prompt)
    if name == "Stop":
        return base._replace(
            kind=Moment.END,
            reply=text_at(payload, "last_assistant_message"),
            background=bool(payload.get("background_tasks")),
            resumed=bool(payload.get("stop_hook_active")),
        )
    if name == "StopFailure":
        return base._replace(kind=Moment.END, outcome="error")
    return base._replace(kind=Moment.CLOSE) if name == "SessionEnd" else None


def _tool(base: Event, tool: str, given: Any, answer: Any) -> Event | None:
    if tool == "TodoWrite":
        return base._replace(checklist=checklist_at(given, "todos", "content"))
    if tool == "TaskCreate":
        subject = text_at(answer, "task", "subject") or text_at(given, "subject")
        return base._replace(task=Task(text_at(answer, "task", "id"), subject, "pending", is_new=True))
    if tool == "TaskUpdate" and dig(answer, "success") is not False:
        status = text_at(given, "status").replace("deleted", "cancelled")
        return base._replace(task=Task(text_at(given, "taskId"), text_at(given, "subject"), status))
    if tool in ("Write", "Edit", "MultiEdit", "NotebookEdit"):
        return base._replace(edited=(text_at(given, "file_path") or text_at(given, "notebook_path"),))
    return None


def said(row: dict[str, Any]) -> Said | None:
    made_up = row.get("promptSource") == "system" or row.get("rowSource") == "harness"
    aside = any(row.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"))
    text = message_text(dig(row, "message", "content"))
    if row.get("type") not in ("user", "assistant") or made_up or aside or text.startswith(_NOT_TYPED):
        return None
    return Said(text_at(row, "uuid"), row["type"], text)
