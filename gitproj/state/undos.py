"""This user's undos, with what `redo` needs to put each back. They are in records.db."""

import json
from collections.abc import Sequence

from gitproj.light_typing import Any, NamedTuple
from gitproj.state.copies import DISPLACED
from gitproj.state.records import Records
from gitproj.store.entry import Entry, pack, unpack


class Place(NamedTuple):
    """What an undo took from one checkout."""

    checkout: str
    # Where HEAD was, and when.
    branch: str
    commit: str
    at: str
    # The files that held the entries, by name, as Latin-1 text.
    files: dict[str, str]
    # Those of them that were in git's index.
    tracked: list[str]
    # The ids of pushed entries that were only hidden.
    left: Sequence[str] = ()


class UndoRecord(NamedTuple):
    session: str
    turn: str | None
    counts: tuple[int, ...]
    entries: tuple[Entry, ...]
    # The turns whose prompts and replies are hidden.
    hidden_turns: list[str]
    # The time of the project's newest automatic entry, which tells whether any session has written since.
    stamp: str
    places: tuple[Place, ...]


class Undo(NamedTuple):
    number: int
    finished: bool
    record: UndoRecord


class WaitingTurn(NamedTuple):
    session: str
    turn: str


def _packed(record: UndoRecord) -> dict[str, Any]:
    entries = [pack(entry) for entry in record.entries]
    return record._asdict() | {"entries": entries, "places": [place._asdict() for place in record.places]}


def _unpacked(stored: dict[str, Any]) -> UndoRecord:
    entries = tuple(map(unpack, stored["entries"]))
    if "places" in stored:
        places = tuple(Place(**place) for place in stored["places"])
        turns = stored["hidden_turns"]
    else:
        # The first release knew one checkout, and not its branch. That of the newest entry stands in for it.
        branch, commit, at = next(((e.branch, e.commit, e.at) for e in reversed(entries)), ("", "", ""))
        places = (Place(stored["checkout"], branch, commit, at, stored["files"], stored["tracked"]),)
        turns = stored["handoffs"]
    counts = tuple(stored["counts"])
    return UndoRecord(stored["session"], stored["turn"], counts, entries, turns, stored["stamp"], places)


class Undos:
    def __init__(self, records: Records) -> None:
        self._db = records

    def undone_ids(self, undo: int | None = None) -> set[str]:
        return set(self._db.column("SELECT id FROM undone WHERE ? IS NULL OR undo = ?", undo, undo))

    def begin(self, checkout: str, record: UndoRecord, texts_by_id: dict[str, str]) -> Undo:
        with self._db.change():
            stored = json.dumps(_packed(record))
            self._db.run("INSERT INTO undos VALUES (NULL, ?, ?, 0, ?)", checkout, record.session, stored)
            number: int = self._db.value("SELECT last_insert_rowid()")
            rows = [(entry_id, number, text) for entry_id, text in texts_by_id.items()]
            self._db.run_each("REPLACE INTO undone VALUES (?, ?, ?)", rows)
        return Undo(number, False, record)

    def finish(self, number: int) -> None:
        self._db.run("UPDATE undos SET finished = 1 WHERE number = ?", number)

    def last(self, checkout: str) -> Undo | None:
        """The latest undo that was asked for in this checkout."""
        sql = "SELECT number, finished, record FROM undos WHERE checkout = ? ORDER BY number DESC LIMIT 1"
        for number, finished, record in self._db.rows(sql, checkout):
            return Undo(number, bool(finished), _unpacked(json.loads(record)))
        return None

    def forget(self, number: int) -> None:
        with self._db.change():
            self._db.run("DELETE FROM undone WHERE undo = ?", number)
            self._db.run("DELETE FROM undos WHERE number = ?", number)

    def rejected_texts(self) -> set[str]:
        """The `text_print` of each entry that this user undid, or removed with the first release."""
        return set(self._db.column("SELECT text FROM undone UNION SELECT text FROM removed"))

    # What undo chooses among.

    def writers(self, checkout: str) -> list[str]:
        """The sessions that wrote entries in this checkout, latest first."""
        sql = "SELECT session FROM activity WHERE checkout = ? AND session != '' ORDER BY at DESC"
        return self._db.column(sql, checkout)

    def checkouts_of(self, session: str) -> set[str]:
        """Where the session wrote, or has a turn waiting."""
        sql = "SELECT checkout FROM activity WHERE session = ? UNION SELECT checkout FROM deferred WHERE session = ?"
        return set(self._db.column(sql, session, session))

    def all_checkouts(self) -> set[str]:
        """Where anyone wrote or changed an entry."""
        keys = self._db.column("SELECT checkout FROM activity UNION SELECT checkout FROM copies")
        return {key for key in keys if not key.startswith(DISPLACED)}

    def waiting_turns(self, checkout: str) -> list[WaitingTurn]:
        """The turns that ended while the lock was held, and are not written yet. Oldest first."""
        sql = "SELECT session, turn FROM deferred WHERE checkout = ? ORDER BY rowid"
        return list(map(WaitingTurn._make, self._db.rows(sql, checkout)))
