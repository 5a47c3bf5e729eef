"""Finding entries in files and taking them out, wherever those are: the work tree, the index or commits."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from gitproj.errors import BadFile
from gitproj.git import history
from gitproj.git.history import Version
from gitproj.git.trees import Blob
from gitproj.light_typing import NamedTuple
from gitproj.memory import blobs
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import File, entry_file

Doomed = Callable[[Entry], bool]
# Gives what stands in for a file: the same object if it needs no change, or None if nothing of it is left.
Correction = Callable[[File], File | None]


class Committed(NamedTuple):
    version: Version
    file: File


def automatic_among(ids: set[str]) -> Doomed:
    return lambda entry: entry.id in ids and entry.automatic


def undone_record(checkout: Checkout, ids: Iterable[str]) -> File:
    """Hides these entries for everyone, on whichever branch they come back. It holds ids, never text."""
    return entry_file(checkout.new_entry(Kind.UNDONE, "", checkout.head())._replace(hides=tuple(sorted(ids))))


def in_head(checkout: Checkout, memory: Memory, ids: set[str]) -> set[str]:
    """Those of the entries whose files HEAD has. Log lines are left out: their files come and go by themselves."""
    entries = [entry for entry in memory.scan.entries if entry.id in ids and entry.kind != Kind.WORKLOG]
    if not entries:
        return set()
    committed = checkout.git_index.tracked() - checkout.git_index.differing_from(checkout.head().commit, "A")
    return {entry.id for entry in entries if entry.file in committed}


def scrubbed(file: File, doomed: Doomed) -> File | None:
    going = {entry.id for entry in file.entries if doomed(entry)}
    if not going:
        return file
    if len(going) == len(file.entries):
        return None
    from gitproj.store.revise import without

    return without(file, going)


def in_work_tree(checkout: Checkout, memory: Memory, doomed: Doomed) -> Change:
    change = Change()
    for name in sorted({entry.file for entry in memory.scan.entries if doomed(entry)}):
        change.replace(name, scrubbed(checkout.file(memory, name), doomed))
    return change


def read_versions(checkout: Checkout, versions: Iterable[Version], ids: set[str] | None = None) -> Iterator[Committed]:
    """The entry files among `versions`, parsed. With `ids`, those that name none of them may be left out."""
    by_blob: dict[Blob, list[Version]] = {}
    for version in versions:
        by_blob.setdefault(Blob(version.name, version.blob), []).append(version)
    words = {word for entry_id in ids or () for word in re.findall(rb"\w+", entry_id.encode())}
    for blob, data in blobs.read(checkout.git, by_blob):
        # Parsing is slow, and a file that gitproj wrote spells out its ids.
        spells_ids = data.startswith((b'id: "', b'- id: "'))
        if ids is not None and spells_ids and words.isdisjoint(re.findall(rb"\w+", data)):
            continue
        from gitproj.store.parse import parse_file

        with suppress(BadFile):
            file = parse_file(blob.name, data)
            yield from (Committed(version, file) for version in by_blob[blob])


def in_commits(
    checkout: Checkout, revisions: Sequence[str], ids: set[str], doomed: Doomed | None = None
) -> list[Committed]:
    """The files that these commits brought in, and that hold one of the entries. Newest first."""
    if not ids or not checkout.repo:
        return []
    # A commit that existed before an entry did cannot hold it.
    revisions = [*history.after(checkout.records.commit_before(ids)), *revisions]
    wanted = doomed or automatic_among(ids)
    found = read_versions(checkout, history.versions(checkout.git, checkout.git_index.prefix, revisions), ids)
    return [committed for committed in found if any(map(wanted, committed.file.entries))]


def automatic_ids(found: Iterable[Committed]) -> set[str]:
    return {entry.id for committed in found for entry in committed.file.entries if entry.automatic}


def held_by(checkout: Checkout, revisions: Sequence[str], ids: set[str]) -> set[str]:
    """Which of these automatic entries the commits brought in."""
    return automatic_ids(in_commits(checkout, revisions, ids)) & ids


def replacement(checkout: Checkout, file: File, correction: Correction) -> dict[str, str | None]:
    """The blobs, by name, that stand in for `file`. Empty if it stays as it is."""
    corrected = correction(file)
    if corrected is file:
        return {}
    blobs: dict[str, str | None] = {file.name: None}
    if corrected:
        blobs[corrected.name] = history.write_blob(checkout.git, corrected.data)
    return blobs


def correct_index(checkout: Checkout, names: Iterable[str], ids: set[str], correction: Correction) -> None:
    """Look in these files, and in those whose staged bytes are not the work tree's.

    The staged bytes are corrected, so that nothing else that was typed into the work tree's file is staged.
    """
    if not checkout.repo:
        return
    index = checkout.git_index
    blobs = index.blobs()
    staged = [Version("", name, blobs[name]) for name in {*names, *index.modified()} & blobs.keys()]
    changes: dict[str, str | None] = {}
    for _, file in read_versions(checkout, staged, ids):
        changes |= replacement(checkout, file, correction)
    index.put(changes)


def from_index(checkout: Checkout, names: Iterable[str], ids: set[str], doomed: Doomed | None = None) -> None:
    going = doomed or automatic_among(ids)
    correct_index(checkout, names, ids, lambda file: scrubbed(file, going))
