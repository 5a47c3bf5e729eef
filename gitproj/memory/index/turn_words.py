"""Keeping the index's words up with the turns, which are stored apart from the entries."""

import math
import os
import time
from contextlib import suppress

from gitproj.errors import StateError
from gitproj.memory.location import Location
from gitproj.state import fulltext
from gitproj.state.turns import PastTurn

_BATCH = 200
_BEYOND_ALL = 2**40


# An entry's document has a key above zero. Turns have the even keys below it, and log lines without a turn the odd.


def turn_key(number: int) -> int:
    return -2 * number


def line_key(number: int) -> int:
    return -2 * number - 1


def is_turn_key(key: int) -> bool:
    return key < 0 and key % 2 == 0


def number_of(key: int) -> int:
    return -key // 2


def _document(number: int, turn: PastTurn) -> fulltext.Document:
    return fulltext.Document(turn_key(number), turn.prompt, " ".join([turn.reply, *turn.paths]), turn.session)


def catch_up(location: Location, deadline: float = math.inf) -> bool:
    """Returns False if the deadline left turns out."""
    index = location.memory_index
    turns = location.turns
    newest = _newest(location) if os.path.exists(turns.path) or index.fact("turns") else ""
    while (index.fact("turns") or "") != newest:
        if time.monotonic() > deadline or (deadline < math.inf and index.is_handed_over()):
            return False
        with index.change():
            newest = _next_batch(location)
    return True


def erase_hidden(location: Location) -> None:
    """After an undo or a removal. Every worktree's index has the turn's words, even one whose worktree is gone."""
    places = [location, *(Location(location.project, root) for root in location.other_roots())]
    in_use = {place.memory_index.path: place for place in places}
    for path in location.memory_index.of_all_checkouts():
        with suppress(StateError, OSError):
            if path in in_use:
                catch_up(in_use[path])
            else:
                os.unlink(path)


def _newest(location: Location) -> str:
    return f"{location.turns.identity()} {location.turns.revision()}"


def _next_batch(location: Location) -> str:
    """Returns what the index will have noted once it has caught up."""
    index = location.memory_index
    turns = location.turns
    identity, _, done = str(index.fact("turns") or "").partition(" ")
    first = turns.first_number()
    if identity != turns.identity():  # the turns were deleted, and began anew
        done = "0"
        first = _BEYOND_ALL
    gone = index.column("SELECT key FROM turns WHERE key > ?", turn_key(first))
    changed = turns.changed_since(int(done), _BATCH)
    finished = {number: turn for _, number, turn in changed if turn and turn.outcome}
    gone += [turn_key(number) for _, number, _ in changed if number not in finished]
    fulltext.drop(index, gone)
    index.run_each("DELETE FROM turns WHERE key = ?", [(key,) for key in gone])
    fulltext.put(index, [_document(number, turn) for number, turn in finished.items()])
    index.run_each("REPLACE INTO turns VALUES (?)", [(turn_key(number),) for number in finished])
    newest = _newest(location)
    reached = newest
    if len(changed) == _BATCH:
        revision, _, _ = changed[-1]
        reached = f"{turns.identity()} {revision}"
    index.set_fact("turns", reached)
    return newest
