"""A SQLite file with numbered migrations, which may be missing, read-only or damaged."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from gitproj.errors import StateError, describe
from gitproj.light_typing import Any

BUSY_SECONDS = 3.0
# For a query's `IN`, with a JSON array as its value.
AMONG = "(SELECT value FROM json_each(?))"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_connected: ContextVar[list[Database] | None] = ContextVar("connected", default=None)


@contextmanager
def closing_databases() -> Iterator[None]:
    """Close every database that the block connects to. One that is used again later connects again."""
    databases: list[Database] = []
    outer = _connected.set(databases)
    try:
        yield
    finally:
        _connected.reset(outer)
        for database in databases:
            database.close()


class Database:
    """Where the file cannot be opened or brought up to date, reading goes on in memory and each change fails."""

    # Migration N turns version N - 1 into N. Add one at the end, and never change one that was released.
    MIGRATIONS: Sequence[str | Callable[[Any], None]]
    # Whether a change waits for the disk.
    DURABLE = True

    def __init__(self, path: str) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        # Why changes fail.
        self._trouble = ""

    @property
    def _db(self) -> sqlite3.Connection:
        if self._connection is None:
            if (databases := _connected.get()) is not None:
                databases.append(self)
            self._open()
        assert self._connection
        return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._trouble = ""

    def _open(self) -> None:
        try:
            try:
                self._connect()
            except sqlite3.DatabaseError as error:
                if _code(error) not in _DAMAGED:
                    raise
                self._set_aside(error)
                self._connect()
        except StateError:
            self.close()
            raise
        except (OSError, sqlite3.Error) as error:
            if _code(error) == sqlite3.SQLITE_BUSY:
                self.close()
                raise self._error(error) from None
            self._go_on_in_memory(error)

    def _make_folder(self) -> None:
        from gitproj.store.files import make_private_folder

        make_private_folder(os.path.dirname(self.path))

    def _connect(self) -> None:
        if os.path.dirname(self.path) and not os.path.exists(self.path):
            self._make_folder()
        self._connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, autocommit=True, check_same_thread=False)
        # Not WAL, which cannot be read from a sandbox that forbids writing here.
        waiting = "NORMAL" if self.DURABLE else "OFF"
        self._db.executescript(f"PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = {waiting}")
        # Once a long change spills to the file, it keeps readers out until its end. This is 16 MB.
        self._db.executescript("PRAGMA secure_delete = ON; PRAGMA cache_spill = 4000")
        self._migrate()

    def _go_on_in_memory(self, cause: Exception) -> None:
        """From a copy of whatever the file holds."""
        copy = sqlite3.connect(":memory:", autocommit=True, check_same_thread=False)
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA user_version")  # fails on a locked file, for which `backup` would wait
                self._connection.backup(copy)
        self.close()
        self._connection = copy
        self._migrate()
        self._trouble = str(cause) if isinstance(cause, sqlite3.Error) else describe(cause)

    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self) -> None:
        if self._version() == len(self.MIGRATIONS):
            return
        with self._transaction():
            # Asked again, since another process may have been first.
            if (version := self._version()) > len(self.MIGRATIONS):
                raise StateError(f"{self.path} was written by a newer gitproj", "upgrade gitproj")
            for migration in self.MIGRATIONS[version:]:
                if isinstance(migration, str):
                    self._db.executescript(migration)
                else:
                    migration(self)
            self._db.execute(f"PRAGMA user_version = {len(self.MIGRATIONS)}")

    def _set_aside(self, error: Exception) -> None:
        from gitproj.state import failures

        self.close()
        kept = f"{self.path}.damaged-{os.urandom(3).hex()}"
        with suppress(OSError):
            os.replace(self.path, kept)
            os.unlink(self.path + "-journal")
        failures.record("state", f"{self.path} was damaged ({error}); it is kept as {kept}")

    def _error(self, cause: object) -> StateError:
        return StateError(
            f"cannot use {self.path}: {cause}", "run this outside the sandbox, or make its folder writable"
        )

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if self._db.in_transaction:
                raise
            if _code(error) not in _DAMAGED:
                raise self._error(error) from None
            self._set_aside(error)
            return self._db.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [value for (value,) in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first row's one column, or None."""
        return next(iter(self.column(sql, *values)), None)

    def run(self, sql: str, *values: object) -> None:
        self.run_each(sql, [values])

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.change():
            self._db.executemany(sql, rows)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        db = self._db
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
            db.execute("COMMIT")
        finally:
            if db.in_transaction:
                db.execute("ROLLBACK")

    @contextmanager
    def change(self) -> Iterator[None]:
        """All of the block's changes, or none. Blocks may nest."""
        if self._db.in_transaction:
            yield
            return
        if self._trouble:
            raise self._error(self._trouble)
        try:
            with self._transaction():
                yield
        except sqlite3.Error as error:
            if _code(error) in _DAMAGED:
                self._set_aside(error)
            raise self._error(error) from None

    def require_writable(self) -> None:
        """Fail now, before anything else has been changed, if a later change would."""
        with self.change():
            self._db.execute(f"PRAGMA user_version = {len(self.MIGRATIONS)}")


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
