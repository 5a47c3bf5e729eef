"""Taking entries out of files, wherever those are: the work tree, the index or commits."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gitproj.errors import BadFile
from gitproj.git import history
from gitproj.git.history import Version
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry, Kind
from gitproj.store.folder import is_entry_file
from gitproj.store.render import MAX_FILE_BYTES, File, entry_file

Doomed = Callable[[Entry], bool]


class Committed(NamedTuple):
    version: Version
    file: File


def automatic_among(ids: set[str]) -> Doomed:
    return lambda entry: entry.id in ids and entry.automatic


def undone_record(checkout: Checkout, ids: Iterable[str]) -> File:
    """Hides these entries for everyone, on whichever branch they come back. It holds ids, never text."""
    return entry_file(checkout.new_entry(Kind.UNDONE, "", checkout.head())._replace(hides=tuple(sorted(ids))))


def scrubbed(file: File, doomed: Doomed) -> File | None:
    going = {entry.id for entry in file.entries if doomed(entry)}
    if len(going) == len(file.entries):
        return None
    from gitproj.store.revise import without

    return without(file, going)


def in_work_tree(checkout: Checkout, memory: Memory, doomed: Doomed) -> Change:
    change = Change()
    for name in sorted({entry.file for entry in memory.scan.entries if doomed(entry)}):
        change.replace(name, scrubbed(checkout.file(memory, name), doomed))
    return change


def _read_versions(checkout: Checkout, versions: Sequence[Version], ids: set[str]) -> Iterator[Committed]:
    """Those of `versions` that may hold one of `ids`, parsed."""
    by_blob: dict[str, list[Version]] = {}
    for version in versions:
        if is_entry_file(version.name):
            by_blob.setdefault(version.blob, []).append(version)
    words = {word for entry_id in ids for word in re.findall(rb"\w+", entry_id.encode())}
    for blob, data in history.read_objects(checkout.git, by_blob, MAX_FILE_BYTES):
        # Parsing is slow, and nearly every file can be passed over by its words alone.
        if data and not (b"id:" in data and words.isdisjoint(re.findall(rb"\w+", data))):
            from gitproj.store.parse import parse_file

            for version in by_blob[blob]:
                with suppress(BadFile):
                    yield Committed(version, parse_file(version.name, data))


def in_commits(
    checkout: Checkout, revisions: Sequence[str], ids: set[str], doomed: Doomed | None = None
) -> list[Committed]:
    """The files that these commits brought in, and that hold one of the entries."""
    if not ids or not checkout.repo:
        return []
    # A commit that existed before an entry did cannot hold it.
    revisions = [*history.after(checkout.records.commit_before(ids)), *revisions]
    wanted = doomed or automatic_among(ids)
    found = _read_versions(checkout, history.versions(checkout.git, checkout.index.prefix, revisions), ids)
    return [committed for committed in found if any(map(wanted, committed.file.entries))]


def held_by(checkout: Checkout, revisions: Sequence[str], ids: set[str]) -> set[str]:
    """Which of these automatic entries the commits brought in."""
    found = in_commits(checkout, revisions, ids)
    return {entry.id for committed in found for entry in committed.file.entries if entry.automatic} & ids


def undone_but_unpushed(checkout: Checkout, memory: Memory) -> int:
    return len(held_by(checkout, history.UNPUSHED, memory.undone))


def replacement(checkout: Checkout, file: File, doomed: Doomed) -> dict[str, str | None]:
    """The blobs, by name, that stand in for `file`."""
    left = scrubbed(file, doomed)
    return {file.name: None} | ({left.name: history.write_blob(checkout.git, left.data)} if left else {})


def from_index(checkout: Checkout, names: Iterable[str], ids: set[str]) -> None:
    """Look in these files, and in those whose staged bytes are not the work tree's."""
    index, doomed = checkout.index, automatic_among(ids)
    blobs = index.blobs()
    staged = [Version("", name, blobs[name]) for name in {*names, *index.modified()} & blobs.keys()]
    changes: dict[str, str | None] = {}
    for _, file in _read_versions(checkout, staged, ids):
        if any(map(doomed, file.entries)):
            changes |= replacement(checkout, file, doomed)
    index.put(changes)
