"""What the assistants whose hooks are JavaScript share: the answer that `hooks/forward.js` reads."""

from gitproj.assistants.event import Event, Moment, Reply
from gitproj.light_typing import Any


def plugin_answer(event: Event, reply: Reply) -> dict[str, Any]:
    if event.kind == Moment.MCP_CALL:
        return {"arguments": {"session": event.session}}
    return {name: text for name, text in reply._asdict().items() if text}
