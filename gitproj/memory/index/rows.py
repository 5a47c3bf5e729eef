"""Files and entries as rows of the index."""

import json
import re
import time
import zlib
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import batched

from gitproj.light_typing import NamedTuple
from gitproj.memory.checklist import matching_key
from gitproj.state import belonging, fulltext
from gitproj.state.database import AMONG
from gitproj.state.index import MemoryIndex, Origin
from gitproj.store.entry import ID_ALPHABET, Entry, Kind, pack, unpack
from gitproj.store.render import File
from gitproj.store.stamps import UNSURE

RECALLED_KINDS = (Kind.DECISION, Kind.NOTE, Kind.TODO)
_OWN_ID = rf'(?m)^(?:- )?id: "[{ID_ALPHABET}]{{8,10}}"'.encode()
# Added to a hand-typed file's time, since those are the ones that people edit in place.
_ALWAYS_RECENT = 10**10
_BATCH = 500


class Need(IntEnum):
    """How soon an entry comes in the brief, among those of its kind."""

    PINNED = 0
    STEP = 1
    IN_PROGRESS = 2
    PRIORITY_0 = 3
    PRIORITY_1 = 4
    MANUAL = 5
    AUTOMATIC = 6
    PRIORITY_3 = 7
    PRIORITY_4 = 8


_BY_PRIORITY = {0: Need.PRIORITY_0, 1: Need.PRIORITY_1, 3: Need.PRIORITY_3, 4: Need.PRIORITY_4}


class Reading(NamedTuple):
    """What reading one file gave. A file with a problem has no entries."""

    file: File
    stamp: int = UNSURE
    modified: float = 0
    problem: str = ""


def need_of(entry: Entry) -> Need:
    if entry.pinned and entry.kind != Kind.TODO:
        return Need.PINNED
    if entry.is_step:
        return Need.STEP
    if entry.in_progress:
        return Need.IN_PROGRESS
    if entry.priority in _BY_PRIORITY:
        return _BY_PRIORITY[entry.priority]
    return Need.AUTOMATIC if entry.automatic else Need.MANUAL


def text_key(text: str) -> int:
    return zlib.crc32(matching_key(text).encode(errors="replace"))


def select(index: MemoryIndex, condition: str, *values: object) -> dict[int, Entry]:
    """The entries that meet an SQL condition, by key, as their files hold them."""
    rows = index.rows(f"SELECT key, held, data FROM entries WHERE {condition}", *values)
    packed = json.loads(f"[{','.join([data for _, _, data in rows])}]")
    return {
        key: unpack(fields | {"held": True} if held else fields)
        for (key, held, _), fields in zip(rows, packed, strict=True)
    }


def mark_unresolved(index: MemoryIndex, keys: Sequence[int]) -> None:
    """These entries' state has to be worked out again, and so has that of the entries that they name."""
    listed = json.dumps(keys)
    index.run(f"INSERT OR IGNORE INTO unresolved SELECT id FROM entries WHERE key IN {AMONG}", listed)
    index.run(f"INSERT OR IGNORE INTO unresolved SELECT target FROM links WHERE key IN {AMONG}", listed)


def _drop_entries(index: MemoryIndex, keys: list[int]) -> None:
    if keys:
        mark_unresolved(index, keys)
        for table in ("entries", "links", "belongs"):
            index.run(f"DELETE FROM {table} WHERE key IN {AMONG}", json.dumps(keys))
        fulltext.drop(index, keys)


def drop_files(index: MemoryIndex, place: str, names: Iterable[str]) -> None:
    listed = json.dumps(list(names))
    _drop_entries(index, index.column(f"SELECT key FROM entries WHERE place = ? AND file IN {AMONG}", place, listed))
    index.run(f"DELETE FROM files WHERE place = ? AND name IN {AMONG}", place, listed)


def _stored(entry: Entry, place: str) -> Entry:
    return entry._replace(held=False, replaced_by="", worktree=place, prompt="", reply="", subject="", author="")


def _add_entries(index: MemoryIndex, place: str, entries: Sequence[Entry], *, held: bool) -> None:
    first = (index.value("SELECT max(key) FROM entries") or 0) + 1
    keyed = dict(enumerate(entries, first))
    rows = []
    links = []
    belongs = []
    documents = []
    for key, entry in keyed.items():
        about = (entry.id, entry.kind, entry.at, entry.session, entry.branch, need_of(entry), entry.order)
        rows.append((key, place, entry.file, *about, text_key(entry.text), held, json.dumps(pack(entry))))
        links += [(key, target) for target in {entry.closes, *entry.replaced_ids, *entry.hides} if target]
        if entry.kind in RECALLED_KINDS:
            names = belonging.names_of(entry.paths, f"{entry.text} {entry.why}")
            belongs += [(key, name, how) for name, how in names.items()]
            details = " ".join([entry.why, entry.description, entry.ref, *entry.paths])
            # A guess, until the entry's state is worked out. Most todos are done.
            documents.append(fulltext.Document(key, entry.text, details, recalled=entry.kind != Kind.TODO))
    columns = "key, place, file, id, kind, at, session, branch, need, position, text_key, held, data"
    index.run_each(f"INSERT INTO entries ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    index.run_each("INSERT INTO links VALUES (?, ?)", links)
    index.run_each("INSERT INTO belongs VALUES (?, ?, ?)", belongs)
    fulltext.put(index, documents)
    mark_unresolved(index, list(keyed))


def put_files(index: MemoryIndex, place: str, readings: Sequence[Reading], origin: Origin) -> None:
    """Rows are keyed in the order of their file. An entry that says what it said before is not taken for news."""
    names = json.dumps([reading.file.name for reading in readings])
    sql = f"""SELECT key, safe_state, arrived, id, text_key, data ->> 'why', need FROM entries
              WHERE place = ? AND file IN {AMONG}"""
    before = index.rows(sql, place, names)
    _drop_entries(index, [key for key, *_ in before])
    files = []
    entries = []
    for file, stamp, modified, problem in readings:
        typed = origin != Origin.SETTLED and not re.search(_OWN_ID, file.data)
        recency = (modified or time.time()) + (_ALWAYS_RECENT if typed else 0)
        about = (stamp, zlib.crc32(file.data), recency, typed, problem, file.secrets)
        known = origin if file.entries else Origin.SETTLED
        files.append((place, file.name, file.name.partition("/")[0], *about, known))
        entries += [_stored(entry, place) for entry in file.entries if not place or is_shared(entry)]
    index.run_each("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", files)
    for batch in batched(entries, _BATCH, strict=False):
        # Another process may look before the file has been judged.
        _add_entries(index, place, batch, held=origin == Origin.NEW)
    index.run_each(
        """UPDATE entries SET safe_state = ?, arrived = ?
           WHERE state IS NULL AND id = ? AND +text_key = ? AND data ->> 'why' IS ? AND need = ?""",
        [said for _, *said in before],
    )


def is_shared(entry: Entry) -> bool:
    """Whether the project's other worktrees see this entry while it is private."""
    return entry.kind in (*RECALLED_KINDS, Kind.CLOSING) and not entry.is_step
