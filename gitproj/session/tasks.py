"""Following a checklist through a turn, whether the assistant sends it whole or one task at a time."""

from gitproj.assistants.event import Event
from gitproj.memory import checklist
from gitproj.state.sessions import Session


def shown_checklist(state: Session, event: Event) -> list[list[str]]:
    """What the checklist has shown in this turn, with this event. Updates the session's tasks."""

    def stored(content: str) -> str:
        clean, secrets = checklist.todo_text(content)
        state["redacted"] = state.get("redacted", 0) + secrets
        return clean

    shown = state.get("checklist", [])
    if event.checklist is not None:
        listed = [[stored(content), status] for content, status in event.checklist[: checklist.MAX_ITEMS]]
        # An item that was finished and then dropped from the list is still finished.
        finished = [item for item in shown if checklist.side_of(item[1]) == checklist.CLOSED and item not in listed]
        return finished + listed
    if task := event.task:
        tasks = state.setdefault("tasks", {})
        old_text, old_status = ["", ""] if task.is_new else tasks.get(task.id, ["", ""])
        tasks[task.id] = new = [stored(task.text) or old_text, task.status or old_status]
        renamed = [[old_text, "cancelled"]] if old_text not in ("", new[0]) else []
        return [item for item in shown if item[0] not in (old_text, new[0])] + renamed + [new]
    return shown
