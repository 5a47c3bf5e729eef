"""A SQLite file in the state folder, which may be missing, read-only or damaged."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from gitproj.errors import StateError, describe
from gitproj.store import failures
from gitproj.store.files import make_private_folder

VERSION = 1
BUSY_SECONDS = 3.0
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """Where the file cannot be opened, it reads as empty, and each change raises StateError."""

    def __init__(self, path: str, schema: str, *, durable: bool) -> None:
        self._path, self._schema, self._durable = path, schema, durable
        self._trouble = ""
        self._open()

    def __del__(self) -> None:
        with suppress(AttributeError, sqlite3.Error):
            self._db.close()

    def _open(self) -> None:
        try:
            try:
                self._connect()
            except sqlite3.DatabaseError as error:
                if not self._set_aside(error):
                    raise
                self._connect()
        except (OSError, sqlite3.Error) as error:
            if _code(error) == sqlite3.SQLITE_BUSY:
                raise self._error(error) from None
            self._trouble = str(error) if isinstance(error, sqlite3.Error) else describe(error)
            self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self._db.executescript(self._schema)

    def _connect(self) -> None:
        make_private_folder(os.path.dirname(self._path))
        self._db = db = sqlite3.connect(self._path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        # Not WAL, which cannot be read from a sandbox that forbids writing here.
        db.executescript(f"PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = {'NORMAL' if self._durable else 'OFF'}")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise StateError(f"{self._path} was written by a newer gitproj", "upgrade gitproj")
        if not version:
            db.executescript(f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = {VERSION}; COMMIT")

    def _set_aside(self, error: Exception) -> bool:
        if _code(error) not in _DAMAGED:
            return False
        self._db.close()
        kept = f"{self._path}.damaged-{os.urandom(3).hex()}"
        with suppress(OSError):
            os.replace(self._path, kept)
            os.unlink(self._path + "-journal")
        failures.record("state", f"{self._path} was damaged ({error}); it is kept as {kept}")
        return True

    def _error(self, cause: object) -> StateError:
        return StateError(
            f"cannot use the state folder ({self._path}: {cause})",
            "run this outside the sandbox, or make that folder writable",
        )

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if not self._db.in_transaction and self._set_aside(error):
                self._open()
                return self._db.execute(sql, values).fetchall()
            raise self._error(error) from None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def run(self, sql: str, *values: object) -> None:
        self.run_each(sql, [values])

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.change():
            self._db.executemany(sql, rows)

    @contextmanager
    def change(self) -> Iterator[None]:
        """All of the block's changes, or none. Blocks may nest."""
        if self._trouble:
            raise self._error(self._trouble)
        if self._db.in_transaction:
            yield
            return
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            if self._set_aside(error):
                self._open()
            raise self._error(error) from None

    def require_writable(self) -> None:
        """Fail now, before anything else has been changed, if a later change would."""
        with self.change():
            self._db.execute(f"PRAGMA user_version = {VERSION}")


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
