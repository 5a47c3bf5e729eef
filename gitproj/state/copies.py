"""Copies of the entry files that were written here, and the log lines that have left `log/`. Both are in records.db."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

from gitproj import clock
from gitproj.light_typing import NamedTuple
from gitproj.state.database import Database
from gitproj.state.records import Records
from gitproj.store.entry import Entry, derived_id, fingerprint, pack, unpack
from gitproj.store.render import File

# In place of a checkout's key, with a number: the copy of a file whose name another file has taken.
DISPLACED = "displaced "


class Copy(NamedTuple):
    checkout: str
    name: str
    data: bytes


def version_of(entry: Entry) -> str:
    """Stands for all that a person can change in an entry. An automatic entry has only one version."""
    if entry.automatic:
        return entry.id
    return derived_id(fingerprint(entry), entry.extra, str(entry.personal))


class Versions(Database):
    """When each version of a manual entry was written here. It holds no text, and a turn never opens it."""

    MIGRATIONS = ("CREATE TABLE versions (id, version, at, PRIMARY KEY (id, version)) WITHOUT ROWID",)
    DURABLE = False

    def of(self, entry_id: str) -> dict[str, str]:
        """The time of each, oldest first."""
        return dict(self.rows("SELECT version, at FROM versions WHERE id = ? ORDER BY at", entry_id))

    def note(self, entries: Iterable[Entry]) -> None:
        with self.change():
            for entry in entries:
                known = self.of(entry.id)
                latest = next(reversed(known), "")
                if latest != version_of(entry):
                    at = clock.after(known.get(latest, ""))
                    self.run("REPLACE INTO versions VALUES (?, ?, ?)", entry.id, version_of(entry), at)


class Copies:
    def __init__(self, records: Records) -> None:
        self._db = records

    @cached_property
    def versions(self) -> Versions:
        return Versions(os.path.join(os.path.dirname(self._db.path), "versions.db"))

    def keep(self, checkout: str, files: Iterable[File]) -> None:
        files = list(files)
        self._db.run_each("REPLACE INTO copies VALUES (?, ?, ?)", [(checkout, file.name, file.data) for file in files])
        if manual := [entry for file in files for entry in file.entries if not entry.automatic]:
            self.versions.note(manual)

    def all(self) -> list[Copy]:
        """The most recently kept first."""
        return [Copy(*row) for row in self._db.rows("SELECT checkout, name, data FROM copies ORDER BY rowid DESC")]

    def named(self, checkout: str, name: str) -> list[Copy]:
        """The checkout's copy of this name, and the displaced ones."""
        sql = "SELECT checkout, name, data FROM copies WHERE name = ? AND (checkout = ? OR checkout GLOB ?)"
        return [Copy(*row) for row in self._db.rows(sql, name, checkout, DISPLACED + "*")]

    def displace(self, copy: Copy) -> None:
        """From now on it belongs to no checkout, like the copies of a worktree that was removed."""
        sql = "UPDATE OR REPLACE copies SET checkout = ? WHERE checkout = ? AND name = ?"
        self._db.run(sql, f"{DISPLACED}{crc32(copy.data)}", copy.checkout, copy.name)

    def forget(self, checkout: str, names: Iterable[str]) -> None:
        self._db.run_each("DELETE FROM copies WHERE checkout = ? AND name = ?", [(checkout, name) for name in names])

    def drop(self, checkout: str, lines: Iterable[Entry], private: bool) -> None:
        rows = [(line.id, checkout, line.at, private, json.dumps(pack(line._replace(file="")))) for line in lines]
        self._db.run_each("REPLACE INTO dropped VALUES (?, ?, ?, ?, ?)", rows)

    def dropped(self) -> list[Entry]:
        return [unpack(json.loads(entry)) for entry in self._db.column("SELECT entry FROM dropped")]

    def dropped_stamps(self, since: str) -> list[str]:
        return self._db.column("SELECT at FROM dropped WHERE at > ? AND id NOT IN (SELECT id FROM undone)", since)

    def newest_dropped_private(self, checkout: str, limit: int) -> list[Entry]:
        sql = """SELECT entry FROM dropped WHERE checkout = ? AND private AND id NOT IN (SELECT id FROM undone)
                 ORDER BY at DESC LIMIT ?"""
        return [unpack(json.loads(entry)) for entry in self._db.column(sql, checkout, limit)]

    def forget_dropped(self, ids: Iterable[str]) -> None:
        self._db.run_each("DELETE FROM dropped WHERE id = ?", [(entry_id,) for entry_id in ids])
