"""The read cache: the parsed entries of one folder, checked against each file's stat. Safe to delete.

Finished todos pile up for years, and no hook needs them. So their rows are kept apart, and stay packed for as long as
the sum of their files' stat stamps is unchanged.
"""

import marshal
import os
import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.store.entry import Entry
from gitproj.store.files import TEMPORARY, make_private_folder, read_regular, write_atomic
from gitproj.store.render import MAX_FILE_BYTES, File

SUFFIXES = (".yaml", ".yml")
# Raise the number when Entry's fields, the parsing rules or this file's layout change.
_VERSION = zlib.crc32(f"2 {sys.implementation.cache_tag}".encode())
# A file may change again within its time stamp's last tick, so a young file is checked by its bytes as well.
_TICK_NS, _COARSE_TICK_NS = 50_000_000, 2_000_000_000
_RECHECKS_WORTH_A_SAVE = 16
_FINISHED_WORTH_PACKING = 100
_CLOSES = Entry._fields.index("closes")

# A row is (stat stamp, checksum, settled, problem, secrets, entries as plain tuples).
Row = tuple[int, int, bool, str, int, tuple[tuple[Any, ...], ...]]
Stale = list[tuple[str, int, os.stat_result]]


@contextmanager
def _listing(path: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """A stat relative to an open folder skips the path lookup."""
    with ExitStack() as stack:
        folder: int | str = path
        if os.scandir in os.supports_fd:
            stack.callback(os.close, folder := os.open(path, os.O_RDONLY))
        yield stack.enter_context(os.scandir(folder))


def _is_young(status: os.stat_result, now_ns: int) -> bool:
    in_whole_hundredths = not status.st_mtime_ns % 10_000_000 and not status.st_ctime_ns % 10_000_000
    return max(status.st_ctime_ns, status.st_mtime_ns) > now_ns - (_COARSE_TICK_NS if in_whole_hundredths else _TICK_NS)


def _lone_entries(rows: dict[str, Row]) -> dict[str, tuple[Any, ...]]:
    """The entry of each file that holds just one, and about which nothing is left to check."""
    return {name: row[5][0] for name, row in rows.items() if row[0] and row[2] and not row[4] and len(row[5]) == 1}


def _finished(rows: dict[str, Row]) -> dict[str, Row]:
    """The rows of closed todos and their closings."""
    lone = _lone_entries(rows)
    closed = {entry[_CLOSES] for entry in lone.values()} - {""}
    if len(closed) < _FINISHED_WORTH_PACKING:
        return {}
    files_by_id = Counter(entry[0] for row in rows.values() for entry in row[5])
    todos = {entry[0] for entry in lone.values() if entry[0] in closed and files_by_id[entry[0]] == 1}
    return {name: rows[name] for name, entry in lone.items() if (entry[_CLOSES] or entry[0]) in todos}


class FolderCache:
    def __init__(self, store_path: str, folder: str, cache_path: str) -> None:
        self.folder, self._path, self._cache_path = folder, os.path.join(store_path, folder), cache_path
        self.rows: dict[str, Row] = {}
        self.leftovers: list[str] = []
        # The finished rows while they are not in `rows`, with their entries' ids and the sum of their stamps.
        self._packed, self.packed_ids, self._packed_sum = b"", "", 0
        self._changed = False
        with suppress(OSError, ValueError, EOFError), open(cache_path, "rb", buffering=0) as file:
            checksum, data = file.read(4), file.read()
            if int.from_bytes(checksum) == zlib.crc32(data, _VERSION):
                self.rows, self._packed, self.packed_ids, self._packed_sum = marshal.loads(data)

    def _unpack(self) -> None:
        if self._packed:
            self.rows = marshal.loads(zlib.decompress(self._packed)) | self.rows
            self._packed, self.packed_ids, self._packed_sum = b"", "", 0

    def _split(self) -> tuple[dict[str, Row], bytes, str, int]:
        if self._packed or not (finished := _finished(self.rows)):
            return self.rows, self._packed, self.packed_ids, self._packed_sum
        rest = {name: row for name, row in self.rows.items() if name not in finished}
        ids = "\0".join(row[5][0][0] for row in finished.values())
        return rest, zlib.compress(marshal.dumps(finished), 1), ids, sum(row[0] for row in finished.values())

    def refresh(self, deadline: float, *, finished: bool) -> bool:
        """Bring `rows` up to date, with or without the `finished` ones. False if the deadline left files unread."""
        closings = sum(bool(entry[_CLOSES]) for entry in _lone_entries(self.rows).values()) if self._packed else 0
        if finished or closings >= _FINISHED_WORTH_PACKING:
            self._unpack()
        rows, stale, others = self._compare()
        if others != self._packed_sum:
            self._unpack()
            rows, stale, _ = self._compare()
        complete = self._read_stale(rows, stale, deadline)
        if not finished and not self._packed:
            self.rows, self._packed, self.packed_ids, self._packed_sum = self._split()
            self._changed |= bool(self._packed)
        return complete

    def _compare(self) -> tuple[dict[str, Row], Stale, int]:
        """The rows that still hold, the files to read, and the sum of the stamps of those that may be packed."""
        old, packed = self.rows, bool(self._packed)
        rows, stale, others = {}, [], 0
        self.leftovers = []
        with suppress(FileNotFoundError), _listing(self._path) as listing:
            for found in listing:
                name = found.name
                try:
                    status = found.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
                if name in old:
                    if old[name][0] == stamp:
                        rows[name] = old[name]
                    else:
                        stale.append((name, stamp, status))
                elif name[0] == "." or not (name[-5:] == ".yaml" or name.lower().endswith(SUFFIXES)):
                    self.leftovers += [os.path.join(self._path, name)] * name.endswith(TEMPORARY)
                elif packed:
                    others += stamp
                else:
                    stale.append((name, stamp, status))
        return rows, stale, others

    def _read_stale(self, rows: dict[str, Row], stale: Stale, deadline: float) -> bool:
        old, complete, rechecked, now_ns = self.rows, True, 0, time.time_ns()
        for name, stamp, status in stale:
            if time.monotonic() > deadline:
                complete = False
                break
            with suppress(FileNotFoundError):
                row, young = self._read(name, old.get(name), status.st_mtime), _is_young(status, now_ns)
                rows[name] = (0 if young else stamp, *row[1:])
                rechecked += not young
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
            data = marshal.dumps(self._split())
            with suppress(OSError):
                make_private_folder(os.path.dirname(self._cache_path))
                write_atomic(self._cache_path, zlib.crc32(data, _VERSION).to_bytes(4) + data, durable=False)


def _row(file: File, settled: bool) -> Row:
    return (
        0,
        zlib.crc32(file.data),
        settled,
        "",
        file.secrets,
        tuple((e.id, e.kind.value, *e[2:]) for e in file.entries),
    )
