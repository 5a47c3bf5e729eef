"""What a person has taken back in this clone, and that the index or a commit may still hold."""

from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum

from gitproj import text
from gitproj.errors import StateError
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory
from gitproj.store.entry import Entry, fingerprint


class Fate(StrEnum):
    UNDONE = "undone"
    REMOVED = "removed"
    # The entry is still there, in other words.
    EDITED = "edited"


def wording(entry: Entry) -> Entry:
    """The entry's words alone. Pinning it, or giving it a priority, takes nothing back."""
    return Entry(entry.id, entry.kind, "", entry.text, why=entry.why)


def loses_words(old: Entry, new: Entry) -> bool:
    return text.key(old.text) not in text.key(new.text) or text.key(old.why) not in text.key(new.why)


def note_edit(checkout: Checkout, old: Entry, new: Entry) -> None:
    with suppress(StateError), checkout.ledger.change():
        checkout.ledger.note_latest(new)
        if wording(old) != wording(new):
            checkout.ledger.note_edit(wording(old), wording(new))


def note_removed(checkout: Checkout, entries: Iterable[Entry]) -> None:
    with suppress(StateError):
        checkout.ledger.note_removed(entries)


class TakenBack:
    """What the work tree holds now is wanted, whatever the ledger says: the person may have brought it back."""

    def __init__(self, checkout: Checkout, memory: Memory | None) -> None:
        """`memory` is None if the work tree cannot be read."""
        self.current = {entry.id: entry for entry in memory.everything()} if memory else {}
        self.undone = memory.undone if memory else checkout.undone_ids()
        self.removed = checkout.ledger.removed_ids() - self.current.keys()
        self._old_wordings = checkout.ledger.edited_out()
        self.edited = {entry_id for entry_id, _ in self._old_wordings}
        self.ids = self.undone | self.removed | self.edited

    def fate(self, entry: Entry) -> Fate | None:
        """How this version of an entry was taken back, if it was."""
        if entry.id in self.removed:
            return Fate.REMOVED
        if entry.id in self.undone and entry.automatic:
            return Fate.UNDONE
        if entry.id in self.edited and (entry.id, fingerprint(wording(entry))) in self._old_wordings:
            now = self.current.get(entry.id)
            if not now or loses_words(entry, now):
                return Fate.EDITED
        return None
