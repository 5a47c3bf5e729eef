"""Which todos an assistant's checklist adds and closes."""

from collections.abc import Callable, Iterable
from enum import StrEnum

from gitproj import text as texts
from gitproj.light_typing import NamedTuple
from gitproj.store.entry import Entry

MAX_NEW_TODOS = 5
MAX_TODO = 500
MAX_ITEMS = 1_000
# The status of an item that is no longer in its session's whole list.
VANISHED = "vanished"
# Room for a secret that straddles the cut to be seen whole.
_READ = 20_000


class Side(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    # It left the list unfinished, which cancels its step and nobody's todo.
    DROPPED = "dropped"
    # It is open, and its todo comes with a later turn.
    WAITING = "waiting"


_SIDES = {
    "pending": Side.OPEN,
    "in_progress": Side.OPEN,
    "completed": Side.CLOSED,
    "cancelled": Side.CLOSED,
    "canceled": Side.CLOSED,
    VANISHED: Side.DROPPED,
}

# For each item that a session has shown, by key: its side, and its text while it is waiting.
type Seen = dict[str, tuple[str, str]]


class Item(NamedTuple):
    text: str
    side: Side


class Sync(NamedTuple):
    seen: Seen
    add: list[str]
    close: list[Entry]


def side_of(status: str) -> Side | None:
    return _SIDES.get(status.strip().lower().replace("-", "_").replace(" ", "_"))


def todo_text(content: str) -> tuple[str, int]:
    """An item's text as it is stored, and how many secrets were replaced in it."""
    from gitproj.store.secrets import redact

    clean, secrets = redact(" ".join(texts.storable(content[:_READ]).split()))
    if len(clean) > MAX_TODO:  # what is left of a word may read as a secret, where the whole did not
        clean, _ = redact(texts.cut(clean, MAX_TODO))
    return texts.cut(clean, MAX_TODO), secrets


def matching_key(text: str) -> str:
    """What a checklist item and the todo that it stands for share."""
    return texts.key(texts.cut(" ".join(text.split()), MAX_TODO))


def _by_key(items: Iterable[Item]) -> dict[str, Item]:
    """Where one text is listed twice, work is left."""
    merged: dict[str, Item] = {}
    for item in items:
        if item.text and (matching_key(item.text) not in merged or item.side == Side.OPEN):
            merged[matching_key(item.text)] = item
    return merged


def _side(seen: Seen, key: str) -> str | None:
    side, _ = seen.get(key, (None, ""))
    return side


def has_open_items(seen: Seen) -> bool:
    return any(side in (Side.OPEN, Side.WAITING) for side, _ in seen.values())


def has_moved(seen: Seen, items: Iterable[Item]) -> bool:
    return any(_side(seen, key) != item.side for key, item in _by_key(items).items())


def sync(
    seen: Seen, items: Iterable[Item], open_todos: Callable[[str], list[Entry]], room: int = MAX_NEW_TODOS
) -> Sync:
    """An item acts when it is first shown and when it changes sides, so it never overrules what a person did since.

    `open_todos` gives those that an item of some text stands for.
    """
    plan = Sync(dict(seen), [], [])
    for key, item in _by_key(items).items():
        before = _side(seen, key)
        if item.side == Side.OPEN:
            if before not in (Side.OPEN, Side.WAITING):
                plan.seen[key] = (Side.WAITING, item.text)
        elif before not in (item.side, Side.CLOSED):
            plan.close.extend(todo for todo in open_todos(item.text) if item.side == Side.CLOSED or todo.is_step)
            plan.seen[key] = (item.side, "")
    for key, (side, text) in plan.seen.items():
        if side != Side.WAITING:
            continue
        if open_todos(text):
            plan.seen[key] = (Side.OPEN, "")
        elif len(plan.add) < room:
            plan.add.append(text)
            plan.seen[key] = (Side.OPEN, "")
    return plan


def abandon_waiting(seen: Seen) -> Seen:
    return {key: (Side.OPEN if side == Side.WAITING else side, "") for key, (side, _) in seen.items()}
