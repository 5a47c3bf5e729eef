"""Files that gitproj did not write here: a person's own, a teammate's, or a stranger's."""

from contextlib import suppress

from gitproj import text
from gitproj.errors import BadFile, GitError, StateError
from gitproj.git.history import read_objects
from gitproj.git.repo import default_branches
from gitproj.memory.checkout import Checkout
from gitproj.memory.view import Memory
from gitproj.store.render import MAX_FILE_BYTES, File
from gitproj.store.secrets import redact


def without_secrets(file: File) -> File:
    """The file as it may be copied to the state folder."""
    return file._replace(data=redact(text.decode(file.data))[0].encode()) if file.secrets else file


def settle(checkout: Checkout, memory: Memory) -> set[str]:
    """Look into the files that are new to the cache. Returns the ids to hold back from assistants.

    A file that git does not have was written here, so it gets a copy in the state folder. One that git has is trusted
    if the default branch has it too, or if its entries were written or accepted here.
    """
    names, records = memory.scan.unsettled, checkout.records
    try:
        untracked, edited, foreign = _origins(checkout, names)
        sure = True
    except GitError:
        untracked, edited, foreign, sure = set(), set(), names, False
    doubtful = [entry for name in foreign for entry in memory.by_file.get(name, ()) if not records.is_accepted(entry)]
    with suppress(StateError, BadFile):
        own = [checkout.file(memory, name) for name in untracked | edited if name in memory.by_file]
        if own:
            with records.change():
                marked = [file._replace(secrets=file.name in memory.scan.with_secrets) for file in own]
                checkout.copies.keep(checkout.key, map(without_secrets, marked))
                records.accept(entry for file in own for entry in file.entries)
                made = [entry for file in own if file.name in untracked for entry in file.entries if entry.automatic]
                records.note_activity(checkout.key, made)
        for name in names - {entry.file for entry in doubtful} if sure else ():
            checkout.store.settle(name)
    return {entry.id for entry in doubtful}


def _origins(checkout: Checkout, names: set[str]) -> tuple[set[str], set[str], set[str]]:
    """Which of these files are untracked, edited here, and in git but not on the default branch."""
    if not checkout.repo:
        return names, set(), set()
    index = checkout.index
    untracked = names & index.untracked()
    if untracked == names:
        return untracked, set(), set()
    foreign = names - untracked
    known = foreign & index.tracked()
    for tip in default_branches(checkout.git):
        foreign -= known - index.differing_from(tip)
    # Attributes can make git call a stranger's file modified, so an edit counts only of a file that was trusted.
    edited = names & index.modified()
    edited -= _staged_but_not_accepted(checkout, edited & foreign)
    return untracked, edited, foreign - edited


def _staged_but_not_accepted(checkout: Checkout, names: set[str]) -> set[str]:
    if not names:
        return names
    from gitproj.store.parse import parse_file

    blobs, doubtful = checkout.index.blobs(), set(names)
    staged = dict(read_objects(checkout.git, (blobs[name] for name in names & blobs.keys()), MAX_FILE_BYTES))
    for name in names & blobs.keys():
        with suppress(BadFile):
            entries = parse_file(name, staged.get(blobs[name]) or b"").entries
            doubtful -= {name} if entries and all(map(checkout.records.is_accepted, entries)) else set()
    return doubtful
