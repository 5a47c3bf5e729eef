"""The read cache: the parsed entries of one folder, checked against each file's stat. Safe to delete."""

import marshal
import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.store.files import TEMPORARY, make_private_folder, read_regular, write_atomic
from gitproj.store.render import MAX_FILE_BYTES, File

SUFFIXES = (".yaml", ".yml")
# Raise the number when Entry's fields or the parsing rules change.
_VERSION = zlib.crc32(f"1 {sys.implementation.cache_tag}".encode())
# A file may change again within its time stamp's last tick, so a young file is checked by its bytes as well.
_YOUNG_NS = 2_000_000_000
_RECHECKS_WORTH_A_SAVE = 16

# A row is (stat stamp, checksum, settled, problem, secrets, entries as plain tuples).
Row = tuple[int, int, bool, str, int, tuple[tuple[Any, ...], ...]]


def _listing(path: str) -> Iterator[os.DirEntry[str]]:
    if os.scandir not in os.supports_fd:
        yield from os.scandir(path)
        return
    folder = os.open(path, os.O_RDONLY)  # a stat relative to the open folder skips the path lookup
    try:
        yield from os.scandir(folder)
    finally:
        os.close(folder)


class FolderCache:
    def __init__(self, store_path: str, folder: str, cache_path: str) -> None:
        self.folder, self._path, self._cache_path = folder, os.path.join(store_path, folder), cache_path
        self.rows: dict[str, Row] = {}
        self.leftovers: list[str] = []
        self._changed = False
        with suppress(OSError, ValueError, EOFError), open(cache_path, "rb") as file:
            checksum, data = file.read(4), file.read()
            if int.from_bytes(checksum) == zlib.crc32(data, _VERSION):
                self.rows = marshal.loads(data)

    def refresh(self, deadline: float) -> bool:
        """Bring `rows` up to date. False if some files were left unread at the `time.monotonic()` deadline."""
        old, rows, stale = self.rows, {}, []
        self.leftovers = []
        with suppress(FileNotFoundError):
            for found in _listing(self._path):
                name = found.name
                try:
                    status = found.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
                if (row := old.get(name)) and row[0] == stamp:
                    rows[name] = row
                elif name.endswith(TEMPORARY):
                    self.leftovers.append(os.path.join(self._path, name))
                elif name.lower().endswith(SUFFIXES) and not name.startswith("."):
                    stale.append((name, stamp, status))
        complete, rechecked, young = True, 0, time.time_ns() - _YOUNG_NS
        for name, stamp, status in stale:
            if time.monotonic() > deadline:
                complete = False
                break
            with suppress(FileNotFoundError):
                row = self._read(name, old.get(name), status.st_mtime)
                rows[name] = (0 if status.st_ctime_ns > young else stamp, *row[1:])
                rechecked += status.st_ctime_ns <= young
                self._changed |= row is not old.get(name)
        self._changed |= len(rows) != len(old) or rechecked > _RECHECKS_WORTH_A_SAVE
        self.rows = rows
        return complete

    def _read(self, name: str, old: Row | None, modified: float) -> Row:
        checksum = -1
        try:
            data = read_regular(os.path.join(self._path, name), MAX_FILE_BYTES)
            checksum = zlib.crc32(data)
            if old and old[1] == checksum:
                return old
            from gitproj.store.parse import parse_file

            return _row(parse_file(f"{self.folder}/{name}", data, clock.from_seconds(modified)), settled=False)
        except BadFile as error:
            problem = str(error)
        except (ValueError, PermissionError) as error:
            problem = f".ankita/{self.folder}/{name}: {getattr(error, 'strerror', error)}"
        return 0, checksum, True, problem, 0, ()

    def put(self, name: str, file: File | None, settled: bool) -> None:
        """Note what was just written or removed, so that the next reader need not parse it."""
        if file:
            self.rows[name] = _row(file, settled)
        else:
            self.rows.pop(name, None)
        self._changed = True

    def settle(self, name: str) -> None:
        row = self.rows[name]
        self.rows[name] = (row[0], row[1], True, *row[3:])
        self._changed = True

    def save(self) -> None:
        if self._changed:
            self._changed = False
            data = marshal.dumps(self.rows)
            with suppress(OSError):
                make_private_folder(os.path.dirname(self._cache_path))
                write_atomic(self._cache_path, zlib.crc32(data, _VERSION).to_bytes(4) + data, durable=False)


def _row(file: File, settled: bool) -> Row:
    return 0, zlib.crc32(file.data), settled, "", file.secrets, tuple(map(tuple, file.entries))
