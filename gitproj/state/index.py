"""The index: one checkout's parsed entries, and their words. It is derived from the files, and safe to delete."""

import os
import zlib
from contextlib import suppress
from enum import IntEnum

from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.homes import state_path

# A `place` is "" for the checkout's own `.ankita/`, and otherwise the root of another worktree.
# Change the first line when the parsing rules, or what counts as a secret, change.
_SCHEMA = f"""
-- rules, version 1
CREATE TABLE facts (name PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (
    place, name, folder, stamp, checksum, recency, typed, problem, secrets, origin, PRIMARY KEY (place, name)
) WITHOUT ROWID;
CREATE INDEX files_by_recency ON files (place, recency);
CREATE INDEX files_unsettled ON files (origin) WHERE origin != 'settled';
CREATE INDEX files_with_faults ON files (place) WHERE problem != '' OR secrets;
CREATE TABLE entries (
    key INTEGER PRIMARY KEY, place, file, id, kind, at, session, branch, need, position, text_key, held DEFAULT 0,
    state, safe_state, replaced_by DEFAULT '', arrived DEFAULT '', data
);
CREATE INDEX entries_by_file ON entries (place, file);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_need ON entries (kind, safe_state, need, position, at DESC);
CREATE INDEX entries_by_text ON entries (text_key);
CREATE INDEX entries_by_session ON entries (session) WHERE session != '';
CREATE INDEX entries_by_arrival ON entries (arrived) WHERE arrived != '';
CREATE INDEX entries_held ON entries (kind) WHERE held;
CREATE TABLE links (key, target, PRIMARY KEY (key, target)) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);
CREATE TABLE belongs (key, name, how, PRIMARY KEY (key, name)) WITHOUT ROWID;
CREATE INDEX belongs_by_name ON belongs (name);
CREATE INDEX belongs_globs ON belongs (how) WHERE how = 'glob';
CREATE TABLE undone (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE unresolved (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE turns (key INTEGER PRIMARY KEY);
CREATE TABLE lines (number INTEGER PRIMARY KEY, id UNIQUE);
{fulltext.SCHEMA}
"""
# For a query's `IN`, with a JSON array as its value.
AMONG = "(SELECT value FROM json_each(?))"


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

    def _set_aside(self, error: Exception) -> None:
        self.close()
        for path in (self.path, self.path + "-journal"):
            with suppress(OSError):
                os.unlink(path)

    def work_in_memory(self, cause: Exception) -> None:
        """For a sandbox or a full disk: until it is closed, keep a copy up to date in place of the file."""
        self._go_on_in_memory(cause)
        self._trouble = ""

    def fact(self, name: str) -> int | str | None:
        value: int | str | None = self.value("SELECT value FROM facts WHERE name = ?", name)
        return value

    def set_fact(self, name: str, value: int | str) -> None:
        if self.fact(name) != value:
            self.run("REPLACE INTO facts VALUES (?, ?)", name, value)
