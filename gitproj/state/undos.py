"""This user's undos, with what `redo` needs to put each back. They are in records.db."""

import json
from typing import Any

from gitproj.state.records import Records


class Undos:
    def __init__(self, records: Records) -> None:
        self._db = records

    def undone_ids(self, undo: int | None = None) -> set[str]:
        return set(self._db.column("SELECT id FROM undone WHERE ? IS NULL OR undo = ?", undo, undo))

    def begin(self, checkout: str, session: str, record: object, texts_by_id: dict[str, str]) -> int:
        with self._db.change():
            self._db.run("INSERT INTO undos VALUES (NULL, ?, ?, 0, ?)", checkout, session, json.dumps(record))
            number: int = self._db.value("SELECT last_insert_rowid()")
            rows = [(entry_id, number, text) for entry_id, text in texts_by_id.items()]
            self._db.run_each("REPLACE INTO undone VALUES (?, ?, ?)", rows)
        return number

    def finish(self, number: int) -> None:
        self._db.run("UPDATE undos SET finished = 1 WHERE number = ?", number)

    def last(self, checkout: str) -> tuple[int, bool, Any] | None:
        """(number, finished, record) of the latest undo that was asked for in this checkout."""
        sql = "SELECT number, finished, record FROM undos WHERE checkout = ? ORDER BY number DESC LIMIT 1"
        for number, finished, record in self._db.rows(sql, checkout):
            return number, bool(finished), json.loads(record)
        return None

    def forget(self, number: int) -> None:
        with self._db.change():
            self._db.run("DELETE FROM undone WHERE undo = ?", number)
            self._db.run("DELETE FROM undos WHERE number = ?", number)

    def rejected_texts(self) -> set[str]:
        """The `text_print` of each entry that this user undid, or removed with the first release."""
        return set(self._db.column("SELECT text FROM undone UNION SELECT text FROM removed"))
