"""Which todos an assistant's checklist adds and closes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gitproj import text as texts
from gitproj.store.entry import Entry
from gitproj.store.secrets import redact

MAX_NEW_TODOS = 5
MAX_TODO = 500
MAX_ITEMS = 1_000
OPEN, CLOSED, WAITING = "open", "closed", "waiting"
_SIDES = {"pending": OPEN, "in_progress": OPEN, "completed": CLOSED, "cancelled": CLOSED, "canceled": CLOSED}
# Room for a secret that straddles the cut to be seen whole.
_READ = 20_000

# For each item that a session has shown, by key: its side, and its text while it waits for a later turn.
Seen = dict[str, list[str]]


class Item(NamedTuple):
    text: str
    side: str


class Sync(NamedTuple):
    seen: Seen
    add: list[str]
    close: list[Entry]


def side_of(status: str) -> str | None:
    return _SIDES.get(status.strip().lower().replace("-", "_").replace(" ", "_"))


def todo_text(content: str) -> tuple[str, int]:
    """An item's text as it is stored, and how many secrets were replaced in it."""
    clean, secrets = redact(texts.storable(content[:_READ]))
    return texts.cut(" ".join(clean.split()), MAX_TODO), secrets


def _key(text: str) -> str:
    return texts.key(texts.cut(" ".join(text.split()), MAX_TODO))


def _sides(items: Iterable[Item]) -> dict[str, Item]:
    """Where one text is listed twice, work is left."""
    merged: dict[str, Item] = {}
    for item in items:
        if item.text and (_key(item.text) not in merged or item.side == OPEN):
            merged[_key(item.text)] = item
    return merged


def has_movement(seen: Seen, items: Iterable[Item]) -> bool:
    waiting = any(side == WAITING for side, _ in seen.values())
    return waiting or any(seen.get(key, [None])[0] != item.side for key, item in _sides(items).items())


def sync(seen: Seen, items: Iterable[Item], open_todos: Sequence[Entry], room: int = MAX_NEW_TODOS) -> Sync:
    """An item acts when it is first shown and when it changes sides, so it never overrules what a person did since."""
    by_text: dict[str, list[Entry]] = {}
    for todo in open_todos:
        by_text.setdefault(_key(todo.text), []).append(todo)
    seen = dict(seen)
    add: list[str] = []
    close: list[Entry] = []
    for key, item in _sides(items).items():
        before = seen.get(key, [None])[0]
        if item.side == CLOSED and before != CLOSED:
            close += by_text.get(key, [])
            seen[key] = [CLOSED, ""]
        elif item.side == OPEN and before in (None, CLOSED):
            seen[key] = [WAITING, item.text]
    for key, (side, text) in seen.items():
        if side == WAITING and (key in by_text or len(add) < room):
            add += [text] * (key not in by_text)
            seen[key] = [OPEN, ""]
    return Sync(seen, add, close)


def abandon_waiting(seen: Seen) -> Seen:
    return {key: [OPEN, ""] if state[0] == WAITING else state for key, state in seen.items()}
