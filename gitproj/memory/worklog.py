"""The bound on `log/`, and the lines that have left it."""

from collections.abc import Iterable
from contextlib import suppress

from gitproj.errors import GitError
from gitproj.memory import loghistory
from gitproj.memory.checkout import Change, Checkout, Drop
from gitproj.memory.rules import LOG_LINES, Memory, oldest_first
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import is_generated, log_file


def overflow(memory: Memory, lines: Iterable[Entry], among: Iterable[str]) -> dict[str, list[Entry]]:
    """Of the files `among`, those that hold none of the newest `lines`, with their own lines."""
    newest = {line.id for line in oldest_first(lines)[-LOG_LINES:]}
    if len(newest) < LOG_LINES:
        return {}
    files = {name: memory.by_file[name] for name in among if name in memory.by_file}
    return {name: in_file for name, in_file in files.items() if newest.isdisjoint(line.id for line in in_file)}


def drop_private(checkout: Checkout, memory: Memory, change: Change) -> None:
    """Add to `change` the private files that its lines push out."""
    stored = memory.by_kind[Kind.WORKLOG]
    lines = stored | {entry.id: entry for file in change.writes for entry in file.entries if entry.kind == Kind.WORKLOG}
    if len(lines) > LOG_LINES:
        with suppress(GitError):
            private = {line.file for line in stored.values()} - tracked_files(checkout) - set(change.removes)
            for name, old_lines in overflow(memory, lines.values(), private).items():
                # A file that a person touched stays: no commit would keep their comments.
                if is_generated(checkout.file(memory, name)):
                    change.drops.append(Drop(name, old_lines, private=True))


def keep_bound(checkout: Checkout) -> None:
    """Call while writing, after lines have come in by another way than a turn."""
    change = Change()
    drop_private(checkout, checkout.load(), change)
    checkout.apply(change)


def tracked_files(checkout: Checkout) -> set[str]:
    """The log files in git's index."""
    return checkout.tracked_under("log")


def refill(checkout: Checkout) -> None:
    """Bring back the private lines that undone ones had pushed out. Call while writing."""
    memory = checkout.load()
    stored = memory.by_kind[Kind.WORKLOG]
    unwanted = memory.undone | checkout.ledger.removed_ids() | stored.keys()
    dropped = [
        line for line in checkout.copies.newest_dropped_private(checkout.key, LOG_LINES) if line.id not in unwanted
    ]
    if back := [line for line in oldest_first([*stored.values(), *dropped])[-LOG_LINES:] if not line.file]:
        change = Change()
        change.writes = [log_file([line]) for line in back]
        checkout.apply(change, lambda: checkout.copies.forget_dropped(line.id for line in back))


def older_lines(checkout: Checkout, memory: Memory) -> list[Entry]:
    """The lines that are no longer in `log/`: from the state folder, and from git's history."""
    lines: dict[str, Entry] = {}
    for line in (*loghistory.deleted_lines(checkout), *checkout.copies.dropped()):
        # A stranger's line neither reaches a model, nor stands in for another with its id.
        if not line.held or not (checkout.for_assistant or line.id in lines):
            lines[line.id] = line
    if not lines:
        return []
    hidden = memory.undone | checkout.ledger.removed_ids() | memory.by_kind[Kind.WORKLOG].keys()
    return [line for line in lines.values() if line.id not in hidden]


def everything(checkout: Checkout, memory: Memory) -> list[Entry]:
    """Every entry, with closings and older lines, in no order."""
    return memory.everything() + older_lines(checkout, memory)


def whole_log(checkout: Checkout, memory: Memory) -> list[Entry]:
    return oldest_first([*older_lines(checkout, memory), *memory.by_kind[Kind.WORKLOG].values()])


def touches(line: Entry, path: str) -> bool:
    """Whether the line names this file, or one in this folder. `path` is relative to the root."""
    return path == "." or any(named == path or named.startswith(path + "/") for named in line.paths)
