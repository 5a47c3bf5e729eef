"""Bringing back entries that were deleted before they reached a commit."""

import os
from contextlib import suppress

from gitproj.errors import BadFile
from gitproj.git.history import after, versions
from gitproj.memory import scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry
from gitproj.store.render import File


def _missing_copies(checkout: Checkout, memory: Memory) -> list[tuple[str, str]]:
    """Copies whose file is gone from this checkout, or whose worktree is gone, and that no commit has."""
    copies = checkout.copies.names()
    gone = {key for key in {key for key, _ in copies} if key and not os.path.isdir(key)}
    missing = [
        (key, name)
        for key, name in copies
        if (key == checkout.key or key in gone) and name not in memory.by_file and name not in memory.scan.problems
    ]
    if missing and checkout.repo:
        since_tracking = [*after(checkout.project.anchor), "--all"]
        committed = {version.name for version in versions(checkout.git, checkout.index.prefix, since_tracking)}
        missing = [(key, name) for key, name in missing if name not in committed]
    return missing


def _lost_files(checkout: Checkout, memory: Memory, missing: list[tuple[str, str]]) -> list[File]:
    files, present = [], {entry.id for entry in memory.scan.entries}

    def not_lost(entry: Entry) -> bool:
        return entry.id in present or (entry.automatic and entry.id in memory.undone)

    for key, name in missing:
        from gitproj.store.parse import parse_file

        with suppress(BadFile):
            file: File | None = parse_file(name, checkout.copies.data(key, name))
            if file and any(map(not_lost, file.entries)):
                file = scrub.scrubbed(file, not_lost)
            # A file that a person emptied of entries, but not of everything, is theirs.
            if file and not (checkout.store.read_bytes(file.name) or b"").strip():
                files.append(file)
                present.update(entry.id for entry in file.entries)
    return files


def lost(checkout: Checkout, memory: Memory) -> list[Entry]:
    files = _lost_files(checkout, memory, _missing_copies(checkout, memory))
    return [entry for file in files for entry in file.entries]


def restore(checkout: Checkout, *, forget: bool = False) -> list[Entry]:
    """Put the lost entries back, as private ones. With `forget`, give them up instead."""
    checkout.records.require_writable()
    with checkout.writing() as memory:
        missing, change = _missing_copies(checkout, memory), Change()
        files = _lost_files(checkout, memory, missing)
        change.writes = [] if forget else files
        change.made = [entry for file in change.writes for entry in file.entries if entry.automatic]
        kept = {(checkout.key, file.name) for file in change.writes}

        def forget_copies() -> None:
            for key, name in set(missing) - kept:
                checkout.copies.forget(key, [name])

        checkout.apply(change, forget_copies)
        worklog.keep_bound(checkout)
        return [entry for file in files for entry in file.entries]
