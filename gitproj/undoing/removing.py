"""Removing whatever a view or a search shows, wherever it is kept."""

from gitproj.memory.checkout import Checkout
from gitproj.store.entry import Entry, Kind
from gitproj.undoing import edits


def remove_shown(checkout: Checkout, entry: Entry) -> Entry:
    if entry.kind == Kind.TURN or (not entry.file and checkout.turns.get(entry.session, entry.turn)):
        edits.remove_turn(checkout, entry.session, entry.turn)
        return entry
    return edits.remove(checkout.owner_of(entry), entry.id)
