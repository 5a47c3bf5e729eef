"""Following a checklist through a turn, whether the assistant sends it whole or one task at a time."""

from gitproj.assistants.event import Event, TaskChange
from gitproj.memory import checklist
from gitproj.memory.checklist import Side, matching_key
from gitproj.state.sessions import Item, Session, Task


def with_event(state: Session, event: Event) -> Session:
    """The session with the checklist as this event leaves it."""
    if event.checklist is not None:
        state = _with_whole_list(state, event.checklist[: checklist.MAX_ITEMS])
    elif event.task:
        state = _with_task(state, event.task)
    return state._replace(checklist=state.checklist[-checklist.MAX_ITEMS :], tasks=state.tasks[-checklist.MAX_ITEMS :])


def _is_open(status: str) -> bool:
    return checklist.side_of(status) == Side.OPEN


def _with_whole_list(state: Session, items: tuple[tuple[str, str], ...]) -> Session:
    """An item stays with the project in which it first appeared, though the list goes along to another."""
    before = {matching_key(task.text): task for task in state.tasks if not task.id}
    tasks = []
    secrets = 0
    for content, status in items:
        text, found = checklist.todo_text(content)
        earlier = before.get(matching_key(text))
        tasks.append(Task("", earlier.project if earlier else state.project, text, status))
        if not earlier:
            secrets += found
    keys = {matching_key(task.text) for task in tasks}
    # An item that was finished and then dropped from the list is still finished.
    finished = [item for item in state.checklist if not _is_open(item.status) and matching_key(item.text) not in keys]
    vanished = [
        Item(task.text, checklist.VANISHED)
        for key, task in before.items()
        if key not in keys and task.project == state.project and _is_open(task.status)
    ]
    listed = [Item(task.text, task.status) for task in tasks if task.project == state.project]
    return state._replace(
        checklist=(*finished, *vanished, *listed) if state.project else (),
        tasks=(*(task for task in state.tasks if task.id), *tasks),
        redacted=state.redacted + secrets,
    )


def _with_task(state: Session, change: TaskChange) -> Session:
    known = next((task for task in state.tasks if task.id and task.id == change.id), None)
    old = known if known and not change.is_new else Task(change.id, state.project, "", "")
    text, secrets = checklist.todo_text(change.text)
    new = old._replace(text=text or old.text, status=change.status or old.status)
    others = [task for task in state.tasks if task is not known]
    state = state._replace(tasks=(*others, new) if new.id else state.tasks, redacted=state.redacted + secrets)
    if not state.project or new.project != state.project:
        return state
    shown = [item for item in state.checklist if item.text not in (old.text, new.text)]
    if old.text not in ("", new.text):
        shown.append(Item(old.text, checklist.VANISHED))
    return state._replace(checklist=(*shown, Item(new.text, new.status)))
