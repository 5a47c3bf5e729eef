"""The index: one checkout's parsed entries, and their words. It is derived from the files, and safe to delete."""

import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum, StrEnum

from gitproj.errors import StateError
from gitproj.light_typing import Any
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.homes import state_path

# A `place` is "" for the checkout's own `.ankita/`, and otherwise the root of another worktree.
# Change the first line when the parsing rules, or what counts as a secret, change.
_SCHEMA = f"""
-- rules, version 2
CREATE TABLE facts (name PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (
    place, name, folder, stamp, checksum, recency, typed, problem, secrets, origin, PRIMARY KEY (place, name)
) WITHOUT ROWID;
CREATE INDEX files_by_recency ON files (place, recency);
CREATE INDEX files_unsettled ON files (place, origin, typed, secrets) WHERE origin != 'settled';
CREATE INDEX files_with_faults ON files (place, problem, secrets) WHERE problem != '' OR secrets;
CREATE TABLE entries (
    key INTEGER PRIMARY KEY, place, file, id, kind, at, session, branch, need, position, text_key, held,
    state, safe_state, replaced_by DEFAULT '', arrived DEFAULT '', data
);
CREATE INDEX entries_by_file ON entries (place, file);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_need ON entries (kind, safe_state, need, position, at DESC);
CREATE INDEX entries_by_text ON entries (text_key);
CREATE INDEX entries_by_session ON entries (session) WHERE session != '';
CREATE INDEX entries_by_arrival ON entries (arrived) WHERE arrived != '';
CREATE INDEX entries_held ON entries (kind) WHERE held;
CREATE TABLE links (key INTEGER, target, PRIMARY KEY (key, target)) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);
CREATE TABLE belongs (key INTEGER, name, how, PRIMARY KEY (key, name)) WITHOUT ROWID;
CREATE INDEX belongs_by_name ON belongs (name);
CREATE INDEX belongs_by_how ON belongs (how, name);
CREATE TABLE renames (new, old, PRIMARY KEY (new, old)) WITHOUT ROWID;
CREATE TABLE undone (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE unresolved (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE turns (key INTEGER PRIMARY KEY);
CREATE TABLE lines (number INTEGER PRIMARY KEY, id UNIQUE);
{fulltext.SCHEMA}
"""
# A detached process gets this long to finish the index, before a hook goes on with it and starts another.
_HANDED_OVER_SECONDS = 30


class Origin(StrEnum):
    """What is known of where a file came from."""

    NEW = "new"
    # Written in this clone, but not by `Checkout.apply`, so it has no copy yet.
    MADE_HERE = "made here"
    # It has entries that are held back.
    DOUBTFUL = "doubtful"
    SETTLED = "settled"


class State(IntEnum):
    """An entry's `state`; and its `safe_state`, which is what it would be without the entries that are held back."""

    # Undone, or another file has the same id.
    HIDDEN = 0
    STANDING = 1
    # Done, replaced or withdrawn.
    CLOSED = 2


def _remove_older_indexes(index: MemoryIndex) -> None:
    import shutil

    folder, name = os.path.split(index.path)
    shutil.rmtree(os.path.join(folder, "cache"), ignore_errors=True)  # the first release's
    with suppress(OSError):
        for other in os.listdir(folder):
            if other.startswith(name.rpartition("-")[0]) and not other.startswith(name):
                os.unlink(os.path.join(folder, other))


class MemoryIndex(Database):
    """It has no later migrations: another schema has another file name."""

    MIGRATIONS = (_SCHEMA, _remove_older_indexes)
    DURABLE = False

    def __init__(self, project_id: str, root: str) -> None:
        name = f"index-{zlib.crc32(ascii(root).encode()):08x}-{zlib.crc32(_SCHEMA.encode()):08x}.db"
        super().__init__(state_path("projects", project_id, name))
        self.is_in_memory = False
        # Fills it again, if damage shows only when it has already been brought up to date.
        self.refill: Callable[[], object] | None = None
        self._was_lost = False

    def rows(self, sql: str, *values: object) -> list[Any]:
        found = super().rows(sql, *values)
        if not (self._was_lost and self.refill) or self._db.in_transaction:
            return found
        self._was_lost = False
        self.refill()
        if "key IN" in sql:  # those were the keys of the index that was lost
            raise StateError(f"{self.path} was damaged, and has been made anew", "run the command again")
        return super().rows(sql, *values)

    def close(self) -> None:
        super().close()
        self.is_in_memory = False

    def _set_aside(self, error: Exception) -> None:
        self.close()
        self._was_lost = True
        for path in (self.path, self.path + "-journal"):
            with suppress(OSError):
                os.unlink(path)

    def work_in_memory(self, cause: Exception) -> None:
        """For a sandbox or a full disk: until it is closed, keep a copy up to date in place of the file."""
        self._go_on_in_memory(cause)
        self._trouble = ""
        self.is_in_memory = True

    def of_all_checkouts(self) -> list[str]:
        """The paths of the project's indexes."""
        from glob import escape, glob

        return glob(os.path.join(escape(os.path.dirname(self.path)), "index-*.db"))

    def is_handed_over(self) -> bool:
        """Whether another process is finishing it, so that a hook would only wait for that one's lock."""
        return abs(time.time() - int(self.fact("handed over") or 0)) < _HANDED_OVER_SECONDS

    def fact(self, name: str) -> int | str | None:
        value: int | str | None = self.value("SELECT value FROM facts WHERE name = ?", name)
        return value

    def set_fact(self, name: str, value: int | str) -> None:
        if self.fact(name) != value:
            self.run("REPLACE INTO facts VALUES (?, ?)", name, value)
