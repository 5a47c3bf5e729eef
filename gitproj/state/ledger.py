"""The ledger: what was written, undone and removed in one clone, by whichever worktree and whichever user.

It lies in git's common directory, so that a host and its dev container share it, `git clean` and `git stash` pass it
by, and no commit can carry it. It holds ids and fingerprints, never text.
"""

import os
from collections.abc import Iterable

from gitproj import clock
from gitproj.light_typing import Any
from gitproj.state.copies import version_of
from gitproj.state.database import Database
from gitproj.store.entry import Entry, fingerprint, seal, text_print

_SCHEMA = """
CREATE TABLE tokens (token PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE written (id, fingerprint, PRIMARY KEY (id, fingerprint)) WITHOUT ROWID;
CREATE TABLE undone (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE removed (id PRIMARY KEY, text) WITHOUT ROWID;
CREATE TABLE edited_out (id, fingerprint, PRIMARY KEY (id, fingerprint)) WITHOUT ROWID;
CREATE TABLE marks (name PRIMARY KEY, value) WITHOUT ROWID
"""


def ledger_path(common_dir: str) -> str:
    return os.path.join(common_dir, "gitproj", "ledger.db")


class Ledger(Database):
    MIGRATIONS = (
        _SCHEMA,
        "CREATE TABLE strangers (seal PRIMARY KEY) WITHOUT ROWID",
        "CREATE TABLE versions (number INTEGER PRIMARY KEY, id, version, UNIQUE (id, version))",
    )
    # Each user's own records wait for the disk, and fill a new ledger again.
    DURABLE = False

    def _make_folder(self) -> None:
        """With the permissions of the rest of git's directory, since another user may work here too."""
        os.makedirs(os.path.dirname(self.path), exist_ok=True)

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Reading does not create it."""
        return super().rows(sql, *values) if self._connection or os.path.exists(self.path) else []

    # Whose checkout this is. Each user's registry has a token of its own.

    def tokens(self) -> list[str]:
        return self.column("SELECT token FROM tokens")

    def add_token(self, token: str) -> None:
        self.run("REPLACE INTO tokens VALUES (?)", token)

    def remove_token(self, token: str) -> None:
        self.run("DELETE FROM tokens WHERE token = ?", token)

    # Entries that were written or accepted here.

    def note_written(self, entries: Iterable[Entry]) -> None:
        entries = list(entries)
        with self.change():
            self.note_fingerprints((entry.id, seal(entry)) for entry in entries)
            # Renaming a file, or seeing it for the first time, does not make what it says any newer.
            versions = [(entry.id, version_of(entry)) for entry in entries if not entry.automatic]
            self.run_each("INSERT OR IGNORE INTO versions VALUES (NULL, ?, ?)", versions)

    def note_latest(self, entry: Entry) -> None:
        """For an edit, which may go back to a version that was written before."""
        self.run("REPLACE INTO versions VALUES (NULL, ?, ?)", entry.id, version_of(entry))

    def versions_before(self, entry: Entry) -> list[str]:
        """The versions of a manual entry that anyone wrote here before this one."""
        sql = """SELECT version FROM versions
                 WHERE id = ?1 AND number < (SELECT number FROM versions WHERE id = ?1 AND version = ?2)"""
        return self.column(sql, entry.id, version_of(entry))

    def note_fingerprints(self, rows: Iterable[tuple[str, str]]) -> None:
        self.run_each("REPLACE INTO written VALUES (?, ?)", rows)

    def fingerprints_of(self, entry_id: str) -> list[str]:
        return self.column("SELECT fingerprint FROM written WHERE id = ?", entry_id)

    # A stranger's entries in files that gitproj rewrote, after which git can no longer tell where they came from.

    def note_strangers(self, entries: Iterable[Entry]) -> None:
        self.run_each("REPLACE INTO strangers VALUES (?)", [(seal(entry),) for entry in entries])

    def strangers(self) -> set[str]:
        return set(self.column("SELECT seal FROM strangers"))

    # Entries that were taken back.

    def undone_ids(self) -> set[str]:
        return set(self.column("SELECT id FROM undone"))

    def note_undone(self, ids: Iterable[str]) -> None:
        self.run_each("REPLACE INTO undone VALUES (?)", [(entry_id,) for entry_id in ids])

    def forget_undone(self, ids: Iterable[str]) -> None:
        self.run_each("DELETE FROM undone WHERE id = ?", [(entry_id,) for entry_id in ids])

    def removed_ids(self) -> set[str]:
        return set(self.column("SELECT id FROM removed"))

    def removed_texts(self) -> set[str]:
        """The `text_print` of each entry that a person removed."""
        return set(self.column("SELECT text FROM removed"))

    def note_removed(self, entries: Iterable[Entry]) -> None:
        self.run_each("REPLACE INTO removed VALUES (?, ?)", [(entry.id, text_print(entry)) for entry in entries])

    def edited_out(self) -> set[tuple[str, str]]:
        """(id, fingerprint) of each version that an edit replaced."""
        return set(self.rows("SELECT id, fingerprint FROM edited_out"))

    def note_edit(self, old: Entry, new: Entry) -> None:
        with self.change():
            self.run("REPLACE INTO edited_out VALUES (?, ?)", old.id, fingerprint(old))
            self.run("DELETE FROM edited_out WHERE id = ? AND fingerprint = ?", new.id, fingerprint(new))

    # Single facts, such as when a git hook last ran.

    def mark(self, name: str, value: str = "") -> None:
        """By default the value is the time."""
        self.run("REPLACE INTO marks VALUES (?, ?)", name, value or clock.now())

    def marked(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM marks WHERE name = ?", name)
        return value
