"""Keeping a file's copy when another file takes its name.

People name hand-typed files themselves, so two branches may each have a `rules.yaml`. An entry without an id is known
by its words, so only git can tell such a file from a rewording of the one that was copied.
"""

from collections.abc import Sequence

from gitproj.git import history
from gitproj.memory import blobs
from gitproj.memory.location import Location
from gitproj.state.copies import Copy
from gitproj.store.render import MAX_FILE_BYTES, File

# They go on a command line.
_MOST_REFLOG = 200


def before_copying(location: Location, typed: File) -> None:
    """Before the copy of a file that a person typed replaces the last one of that name."""
    copies = location.copies
    others = [copy for copy in copies.named(location.key, typed.name) if _has_more(copy, typed)]
    if not (others and location.repo):
        return
    git = location.git
    own = ["HEAD"]
    if (head := location.head()).branch and head.commit:
        # With the commits that were amended or rebased away.
        own += git.text("rev-list", "--walk-reflogs", f"-{_MOST_REFLOG}", f"refs/heads/{head.branch}", "--").split()
    elsewhere = _committed(location, typed.name, ["--reflog", "--branches", "--not", *own])
    doubtful = [copy for copy in others if copy.checkout != location.key or _text(copy.data) in elsewhere]
    here = _committed(location, typed.name, own) if doubtful else set()
    for copy in doubtful:
        if _text(copy.data) in here:  # it is what the person has typed over
            copies.forget(copy.checkout, [copy.name])
        elif copy.checkout == location.key:
            copies.displace(copy)


def before_changing(location: Location, name: str, written: Sequence[File]) -> None:
    """Before gitproj changes or removes a file, which git may have put in place of the one that was copied."""
    copied = location.records.copy_of(location.key, name)
    if not copied or (data := location.store.read_bytes(name)) in (None, copied):
        return
    copy = Copy(location.key, name, copied)
    entries = (*blobs.entries_in(name, data or b""), *(entry for file in written for entry in file.entries))
    if _has_more(copy, File(name, b"", entries)):
        location.copies.displace(copy)


def _has_more(copy: Copy, file: File) -> bool:
    return not blobs.ids_in(copy.name, copy.data) <= {entry.id for entry in file.entries}


def _text(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _committed(location: Location, name: str, revisions: list[str]) -> set[bytes]:
    """Each content that these commits gave the file."""
    versions = history.versions(location.git, location.git_index.prefix + name, revisions)
    found = history.read_objects(location.git, (version.blob for version in versions), MAX_FILE_BYTES)
    return {_text(data) for _, data in found if data}
