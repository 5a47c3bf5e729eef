"""The bound on `log/`, and the lines that have left it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from gitproj.errors import BadFile, GitError, StateError
from gitproj.git import history
from gitproj.git.repo import has_commit
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import LOG_LINES, Memory, oldest_first
from gitproj.store.entry import Entry, Kind, pack, unpack
from gitproj.store.render import MAX_FILE_BYTES, File, is_generated, log_file

# Of lines, without filler. A folded file must stay well under the size that a reader refuses.
_FOLD_BYTES = 200_000


def overflow(memory: Memory, lines: Iterable[Entry], among: Iterable[str]) -> list[list[Entry]]:
    """Of the files `among`, those that hold none of the newest `lines`."""
    newest = {line.id for line in oldest_first(lines)[-LOG_LINES:]}
    if len(newest) < LOG_LINES:
        return []
    files = (memory.by_file[name] for name in among if name in memory.by_file)
    return [held for held in files if newest.isdisjoint(line.id for line in held)]


def drop_private(checkout: Checkout, memory: Memory, change: Change) -> None:
    """Add to `change` the private files that its lines push out."""
    stored = memory.by_kind[Kind.WORKLOG]
    lines = stored | {entry.id: entry for file in change.writes for entry in file.entries if entry.kind == Kind.WORKLOG}
    if len(lines) > LOG_LINES:
        with suppress(GitError):
            private = {line.file for line in stored.values()} - tracked_files(checkout) - set(change.removes)
            # A file that a person touched stays: no commit would keep their comments.
            old = overflow(memory, lines.values(), private)
            change.drops += [(held, True) for held in old if is_generated(checkout.file(memory, held[0].file))]


def keep_bound(checkout: Checkout) -> None:
    """Call while writing, after lines have come in by another way than a turn."""
    drop_private(checkout, checkout.load(), change := Change())
    checkout.apply(change)


def tracked_files(checkout: Checkout) -> set[str]:
    """The log files in git's index. Reading a large index is slow, so the answer is kept until the index changes."""
    if not checkout.repo:
        return set()
    index, name = checkout.index, f"tracked {checkout.key}"
    stamp, memo = index.stamp(), checkout.records.memo(name)
    if not memo or memo[0] != stamp:
        memo = [stamp, sorted(index.tracked("log"))]
        with suppress(StateError):
            checkout.records.save_memo(name, memo)
    return set(memo[1])


def refill(checkout: Checkout) -> None:
    """Bring back the private lines that undone ones had pushed out. Call while writing."""
    memory = checkout.load()
    stored = memory.by_kind[Kind.WORKLOG]
    dropped = [
        line for line in checkout.copies.newest_dropped_private(checkout.key, LOG_LINES) if line.id not in stored
    ]
    if back := [line for line in oldest_first([*stored.values(), *dropped])[-LOG_LINES:] if not line.file]:
        change = Change()
        change.writes = [log_file([line]) for line in back]
        checkout.apply(change, lambda: checkout.copies.forget_dropped(line.id for line in back))


def fold(lines: Iterable[Entry]) -> list[File]:
    """These lines in one file, or in as few as their size allows."""
    groups: list[list[Entry]] = []
    room = 0
    for line in oldest_first(lines):
        size = len(json.dumps(line, ensure_ascii=False).encode()) + 300
        if (room := room - size) < 0:
            groups.append([])
            room = _FOLD_BYTES - size
        groups[-1].append(line)
    return [log_file(group) for group in groups]


def older_lines(checkout: Checkout, memory: Memory) -> list[Entry]:
    """The lines that are no longer in `log/`: from the state folder, and from git's history."""
    lines = {line.id: line for line in (*_from_history(checkout), *checkout.copies.dropped())}
    return [
        line for line in lines.values() if line.id not in memory.undone and line.id not in memory.by_kind[Kind.WORKLOG]
    ]


def everything(checkout: Checkout, memory: Memory) -> list[Entry]:
    """Every entry, with closings and older lines, in no order."""
    return memory.everything() + older_lines(checkout, memory)


def whole_log(checkout: Checkout, memory: Memory) -> list[Entry]:
    return oldest_first([*older_lines(checkout, memory), *memory.by_kind[Kind.WORKLOG].values()])


def _from_history(checkout: Checkout) -> list[Entry]:
    """What publishing took out of `log/`. Only the commits that HEAD has gained or lost since last time are read."""
    name, commit, git = f"history {checkout.key}", checkout.head().commit, checkout.git
    deleted: dict[str, list[Any]]
    read, deleted = checkout.records.memo(name) or ("", {})
    if read != commit:
        if not (commit and checkout.index.tracked("format.yaml")):
            return []
        read, deleted = (read, deleted) if has_commit(git, read) else ("", {})
        for lost in git.text("rev-list", read, f"^{commit}").split() if read else ():
            deleted.pop(lost, None)
        deleted |= _deleted_lines(checkout, [*history.after(read), commit])
        with suppress(StateError):
            checkout.records.save_memo(name, (commit, deleted))
    return [unpack(line) for lines in deleted.values() for line in lines]


def _deleted_lines(checkout: Checkout, revisions: list[str]) -> dict[str, list[object]]:
    """By the commit that deleted them, oldest first. The walk ends where the store began."""
    options = ["--remove-empty", "--invert-grep", '--grep=^Revert "']
    deleted = history.versions(checkout.git, checkout.index.prefix, [*options, *revisions], deleted=True)
    deleted = [version for version in reversed(deleted) if version.name.startswith("log/")]
    by_blob: dict[str, list[object]] = {}
    for blob, data in history.read_objects(checkout.git, (version.blob for version in deleted), MAX_FILE_BYTES):
        from gitproj.store.parse import parse_file

        with suppress(BadFile):
            by_blob[blob] = [pack(line._replace(file="")) for line in parse_file("log/", data or b"").entries]
    by_commit: dict[str, list[object]] = {}
    for version in deleted:
        by_commit.setdefault(version.commit, []).extend(by_blob.get(version.blob, ()))
    return by_commit


def touches(line: Entry, path: str) -> bool:
    """Whether the line names this file, or one in this folder. `path` is relative to the root."""
    return path == "." or any(named == path or named.startswith(path + "/") for named in line.paths)
