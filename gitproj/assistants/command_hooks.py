"""What the assistants whose hooks are commands spell alike."""

from gitproj.assistants.event import Event, Moment, Reply, text_at
from gitproj.light_typing import Any


def base_event(payload: dict[str, Any]) -> Event:
    return Event(
        Moment.TOOL,
        session=text_at(payload, "session_id"),
        cwd=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript_path"),
        subagent=text_at(payload, "agent_id"),
    )


def session_start(base: Event, payload: dict[str, Any]) -> Event:
    source = payload.get("source")
    if source == "compact":
        return base._replace(kind=Moment.COMPACTED)
    return base._replace(kind=Moment.START, resumed=source == "resume")


def nested_answer(payload: dict[str, Any], event: Event, reply: Reply, *, arguments_key: str = "") -> dict[str, Any]:
    """`arguments_key` is where a hook puts a tool's changed arguments."""
    specific: dict[str, Any] = {}
    if event.kind == Moment.MCP_CALL:
        # An MCP server outlives `/clear`, so only the hook knows which session is calling.
        specific[arguments_key] = {**(payload.get("tool_input") or {}), "session": event.session}
    if reply.context:
        specific["additionalContext"] = reply.context
    answer: dict[str, Any] = {}
    if reply.message:
        answer["systemMessage"] = reply.message
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    return answer
