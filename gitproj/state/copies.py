"""Copies of entry files that may be in no commit, and the log lines that have left `log/`. Both are in records.db."""

import json
from collections.abc import Iterable

from gitproj.state.records import Records
from gitproj.store.entry import Entry, pack, unpack
from gitproj.store.render import File


class Copies:
    def __init__(self, records: Records) -> None:
        self._db = records

    def keep(self, checkout: str, files: Iterable[File]) -> None:
        self._db.run_each("REPLACE INTO copies VALUES (?, ?, ?)", [(checkout, file.name, file.data) for file in files])

    def forget(self, checkout: str, names: Iterable[str]) -> None:
        self._db.run_each("DELETE FROM copies WHERE checkout = ? AND name = ?", [(checkout, name) for name in names])

    def names(self) -> list[tuple[str, str]]:
        return self._db.rows("SELECT checkout, name FROM copies")

    def data(self, checkout: str, name: str) -> bytes:
        return self._db.value("SELECT data FROM copies WHERE checkout = ? AND name = ?", checkout, name) or b""

    def drop(self, checkout: str, lines: Iterable[Entry], private: bool) -> None:
        rows = [(line.id, checkout, line.at, private, json.dumps(pack(line._replace(file="")))) for line in lines]
        self._db.run_each("REPLACE INTO dropped VALUES (?, ?, ?, ?, ?)", rows)

    def dropped(self) -> list[Entry]:
        return [unpack(json.loads(entry)) for entry in self._db.column("SELECT entry FROM dropped")]

    def dropped_line(self, entry_id: str) -> Entry | None:
        entry = self._db.value("SELECT entry FROM dropped WHERE id = ?", entry_id)
        return unpack(json.loads(entry)) if entry else None

    def dropped_stamps(self, since: str) -> list[str]:
        return self._db.column("SELECT at FROM dropped WHERE at > ? AND id NOT IN (SELECT id FROM undone)", since)

    def newest_dropped_private(self, checkout: str, limit: int) -> list[Entry]:
        sql = """SELECT entry FROM dropped WHERE checkout = ? AND private AND id NOT IN (SELECT id FROM undone)
                 ORDER BY at DESC LIMIT ?"""
        return [unpack(json.loads(entry)) for entry in self._db.column(sql, checkout, limit)]

    def forget_dropped(self, ids: Iterable[str]) -> None:
        self._db.run_each("DELETE FROM dropped WHERE id = ?", [(entry_id,) for entry_id in ids])
