"""Removing whatever a view or a search shows, wherever it is kept."""

from contextlib import suppress
from pathlib import Path

from gitproj.errors import StateError
from gitproj.memory.checkout import Checkout
from gitproj.memory.index import turn_words
from gitproj.store.entry import Entry, Kind
from gitproj.undoing import edits


def remove_shown(checkout: Checkout, entry: Entry) -> Entry:
    if entry.kind == Kind.TURN or (not entry.file and checkout.turns.get(entry.session, entry.turn)):
        edits.remove_turn(checkout, entry.session, entry.turn)
    else:
        entry = edits.remove(checkout.owner_of(entry), entry.id)
    if entry.kind in (Kind.WORKLOG, Kind.TURN):
        _erase_from_indexes(checkout)
    return entry


def _erase_from_indexes(checkout: Checkout) -> None:
    """Each worktree's index has the words of every turn, and so has one that a removed worktree left behind."""
    places = [checkout, *map(checkout.sibling, checkout.other_roots())]
    in_use = {Path(place.memory_index.path): place for place in places}
    for path in Path(checkout.memory_index.path).parent.glob("index-*.db"):
        with suppress(StateError, OSError):
            if path in in_use:
                turn_words.catch_up(in_use[path])
            else:
                path.unlink()
