"""Bringing the index's rows up to date with the files of a `.ankita/` folder."""

import json
import os
import time
import zlib
from collections.abc import Iterable
from itertools import batched

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.memory.index import rows
from gitproj.memory.index.rows import Reading
from gitproj.memory.location import Location
from gitproj.state.database import AMONG
from gitproj.state.index import MemoryIndex, Origin
from gitproj.store import files, stamps
from gitproj.store.folder import NAME, is_entry_name
from gitproj.store.render import MAX_FILE_BYTES, File

# In the order in which a brief needs them.
_OWN_FOLDERS = ("undone", "notes", "decisions", "todos", "log")
_SHARED_FOLDERS = ("notes", "decisions", "todos")
# An edit in place does not change the folder, so a quick look also checks the files most likely to be edited.
_RECENT_FILES = 150
# Each batch is one transaction, so that a long read keeps no other process waiting.
_BATCH = 250
# Enough for some 100,000 notes and decisions.
_SORTING_SECONDS = 1.5


class Scanner:
    """`place` is empty for the checkout whose index it is, and otherwise `source`'s root."""

    def __init__(self, index: MemoryIndex, source: Location, place: str) -> None:
        self.index = index
        self.source = source
        self.place = place
        self.store = source.store
        # Folders that cannot be read.
        self.problems: dict[str, str] = {}
        # What killed writers left.
        self.leftovers: list[str] = []

    def _fact(self, name: str) -> str:
        return f"stamp {self.place!a} {name}"

    def current_folders(self, folders: Iterable[str]) -> list[str]:
        """Those in which no file was added, replaced or removed since the index last looked."""
        return [
            folder
            for folder in folders
            if self.index.fact(self._fact(folder)) == stamps.stamp_at(os.path.join(self.store.path, folder))
        ]

    def note_current(self, folders: Iterable[str]) -> None:
        """After gitproj's own writes, which the index has been told of."""
        for folder in folders:
            self.index.set_fact(self._fact(folder), stamps.backdated_stamp(os.path.join(self.store.path, folder)))

    def scan(self, *, thorough: bool, deadline: float) -> bool:
        """Returns False if the deadline left files unread."""
        self.store.check_format()
        folders = _SHARED_FOLDERS if self.place else _OWN_FOLDERS
        current = self.current_folders(folders)
        if self.place:
            return self._scan_private(current == list(folders), thorough, deadline)
        stale: list[str] = []
        seen = {}
        for folder in folders:
            if thorough or folder not in current:
                seen[folder], names = self._compare(folder)
                stale += names
        if not thorough:
            stale += self.changed_among(self._recent(_RECENT_FILES))
        return self._finish(stale, seen, deadline)

    def _scan_private(self, folders_are_current: bool, thorough: bool, deadline: float) -> bool:
        """Of another worktree, only the files that git does not have."""
        git_index = self.source.git_index.stamp()
        seen: dict[str, int | str] = {}
        stale = []
        if not folders_are_current or self.index.fact(self._fact("git")) != git_index:
            seen["git"] = git_index
            private = self.source.git_index.untracked()
            for folder in _SHARED_FOLDERS:
                seen[folder], names = self._compare(folder, private)
                stale += names
        # Last, so that a file which has just been published is not read back in.
        stale += self.changed_among(self._recent(-1 if thorough else _RECENT_FILES))
        return self._finish(stale, seen, deadline)

    def _recent(self, limit: int) -> list[tuple[str, int]]:
        sql = "SELECT name, stamp FROM files WHERE place = ? ORDER BY recency DESC LIMIT ?"
        return self.index.rows(sql, self.place, limit)

    def changed_among(self, known: Iterable[tuple[str, int]]) -> list[str]:
        return [name for name, stamp in known if stamps.stamp_at(f"{self.store.path}/{name}") != stamp]

    def _compare(self, folder: str, only: set[str] | None = None) -> tuple[int, list[str]]:
        """The folder's stamp, and its files that are new or changed. Those that are gone leave the index."""
        sql = "SELECT substr(name, ?1), stamp FROM files WHERE place = ?2 AND name > ?3 || '/' AND name < ?3 || '0'"
        known = dict(self.index.rows(sql, len(folder) + 2, self.place, folder))
        listed = {}
        try:
            path = self.store.real_folder(folder)
            stamp = stamps.lasting_stamp_at(path)
            listed = stamps.stamps_in(path, known)
        except (BadFile, PermissionError) as error:
            stamp = stamps.UNSURE
            self.problems[folder] = str(error)
        if only is not None:
            listed = {name: stamp for name, stamp in listed.items() if f"{folder}/{name}" in only}
        if listed == known:
            return stamp, []
        if gone := known.keys() - listed.keys():
            with self.index.change():
                rows.drop_files(self.index, self.place, (f"{folder}/{name}" for name in gone))
        changed = [name for name, _ in listed.items() - known.items()]
        self.leftovers += [f"{folder}/{name}" for name in changed if name.endswith(files.TEMPORARY)]
        # SQLite holds only names that are valid text.
        return stamp, sorted(f"{folder}/{name}" for name in changed if is_entry_name(name) and _is_text(name))

    def _finish(self, stale: list[str], seen: dict[str, int] | dict[str, int | str], deadline: float) -> bool:
        stale = list(dict.fromkeys(stale))
        if len(stale) > _BATCH and deadline != float("inf"):
            stale = self._most_needed_first(stale)
        # The first batch is read whatever the time, so that a brief always has its pinned entries.
        for number, batch in enumerate(batched(stale, _BATCH, strict=False)):
            if number and time.monotonic() > deadline:
                return False
            self.read(batch)
        for name, stamp in seen.items():
            self.index.set_fact(self._fact(name), stamp)
        return True

    def _most_needed_first(self, names: list[str]) -> list[str]:
        """Looking into a file takes far less than parsing it. The newest decisions may replace older ones."""
        give_up = time.monotonic() + _SORTING_SECONDS
        pinned = []
        decided_at = {}
        for name in names:
            if not name.startswith(("notes/", "decisions/")) or time.monotonic() > give_up:
                continue
            try:
                data = files.read_regular(f"{self.store.path}/{name}", MAX_FILE_BYTES)
            except OSError, ValueError:
                continue
            if b"pinned" in data.lower():
                pinned.append(name)
            elif name.startswith("decisions/"):
                _, _, decided_at[name] = data.partition(b"\nat: ")
        records = [name for name in names if name.startswith("undone/")]
        decisions = sorted(decided_at, key=decided_at.__getitem__, reverse=True)
        return list(dict.fromkeys([*records, *pinned, *decisions, *names]))

    def read(self, names: Iterable[str]) -> None:
        """Read these files again. They are read inside the transaction, so that no older reading replaces a newer."""
        index = self.index
        names = list(names)
        with index.change():
            sql = f"SELECT name, checksum FROM files WHERE place = ? AND name IN {AMONG} AND problem = ''"
            checksums = dict(index.rows(sql, self.place, json.dumps(names)))
            readings = []
            unchanged = []
            gone = []
            for name in names:
                try:
                    reading = self._read(name, checksums.get(name))
                except FileNotFoundError:
                    gone.append(name)
                    continue
                if isinstance(reading, Reading):
                    readings.append(reading)
                else:
                    unchanged.append((reading, self.place, name))
            index.run_each("UPDATE files SET stamp = ? WHERE place = ? AND name = ?", unchanged)
            if gone:
                rows.drop_files(index, self.place, gone)
            if readings:
                rows.put_files(index, self.place, readings, Origin.NEW)

    def _read(self, name: str, checksum: int | None) -> Reading | int:
        """Only its new stamp, if the file still has this checksum."""
        path = os.path.join(self.store.path, name)
        stamp = stamps.UNSURE
        try:
            status = files.change_status(path)
            data = files.read_regular(path, MAX_FILE_BYTES)
            stamp = stamps.lasting_stamp(status)
            if zlib.crc32(data) == checksum:
                return stamp
            from gitproj.store.parse import parse_file

            return Reading(parse_file(name, data, clock.from_seconds(status.st_mtime)), stamp, status.st_mtime)
        except BadFile as error:
            problem = str(error)
        except ValueError as error:
            problem = f"{NAME}/{name}: {error}"
        except PermissionError as error:
            problem = f"{NAME}/{name}: {error.strerror}"
        return Reading(File(name, b"", ()), stamp, problem=problem)


def _is_text(name: str) -> bool:
    return name.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in name)
