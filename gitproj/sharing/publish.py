"""Publishing: putting private entries into git's index, or into a commit of their own."""

import os
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.git.repo import Head
from gitproj.memory import scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry, Kind
from gitproj.store.folder import FIXED_FILES, NAME, is_entry_file
from gitproj.store.lock import COMMAND_WAIT
from gitproj.store.render import is_generated

_NOUNS = {
    Kind.WORKLOG: "log line",
    Kind.TODO: "todo",
    Kind.CLOSING: "closing",
    Kind.NOTE: "note",
    Kind.DECISION: "decision",
    Kind.UNDONE: "undo record",
}


class Waiting(NamedTuple):
    """The private entries that would be published."""

    due: list[Entry]
    # Recorded on other branches; only `--all` takes them.
    elsewhere: list[Entry]

    @property
    def with_next_commit(self) -> list[Entry]:
        """What the pre-commit hook takes under `share on`."""
        return [entry for entry in self.due if not entry.is_step]

    @property
    def typed_only(self) -> list[Entry]:
        """What only `stage` or `commit` takes, typed by a person."""
        return [entry for entry in self.due if entry.is_step]


class Published(NamedTuple):
    entries: list[Entry]
    # Published files that were edited or removed.
    revised: int = 0
    elsewhere: int = 0
    # Why each file that was left out was.
    refused: tuple[str, ...] = ()
    commit: str | None = None

    def summary(self) -> str:
        """Counts, never text: this goes into commit messages."""
        return ", ".join(
            counted(self.entries) + [f"{text.count(self.revised, 'file')} edited or removed"] * bool(self.revised)
        )

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"entries": len(self.entries)}


def counted(entries: list[Entry]) -> list[str]:
    kinds = Counter(entry.kind for entry in entries)
    return [text.count(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]]


def _is_due(entry: Entry, head: Head) -> bool:
    if entry.commit and head.commit.startswith(entry.commit):
        return True
    # An entry that was written by hand or imported names neither.
    return entry.branch == head.branch or not (entry.branch or entry.commit)


def waiting(memory: Memory, tracked: set[str], head: Head) -> Waiting:
    public = {entry.id for entry in memory.scan.entries if entry.file in tracked}
    private = [e for e in (*memory.everything(), *memory.by_kind[Kind.UNDONE].values()) if e.id not in public]
    found = Waiting([], [])
    for entry in private:
        todo = memory.by_kind[Kind.TODO].get(entry.closes if entry.kind == Kind.CLOSING else entry.id)
        if entry.kind == Kind.CLOSING and not todo:
            continue
        # A private todo and its closings travel together. If it was automatic, it is of no use to anyone now.
        leader = todo if entry.kind in (Kind.TODO, Kind.CLOSING) and todo and todo.id not in public else entry
        if not (leader.kind == Kind.TODO and leader.automatic and leader.id in memory.closed):
            (found.due if _is_due(leader, head) else found.elsewhere).append(entry)
    return found


def unpublished(checkout: Checkout, memory: Memory) -> Waiting:
    return waiting(memory, checkout.index.tracked() if checkout.repo else set(), checkout.head())


def _use_hooks_index(checkout: Checkout) -> bool:
    """In a git hook, stage into the index of the commit being made. False if that one is about to be thrown away."""
    repo, named = checkout.require_repo(), os.environ.get("GIT_INDEX_FILE")
    if named and os.path.dirname(path := os.path.realpath(os.path.join(repo.top, named))) == repo.git_dir:
        checkout.git.index_file = path
    return not os.path.basename(named or "").startswith("next-index-")


def stage(
    checkout: Checkout,
    *,
    everything: bool = False,
    wait: float = COMMAND_WAIT,
    by_hook: bool = False,
    only: Collection[Entry] | None = None,
) -> Published:
    index = checkout.index
    if not _use_hooks_index(checkout):
        return Published([])
    checkout.records.require_writable()
    with checkout.writing(wait) as memory:
        tracked, head = index.tracked(), checkout.head()
        memory = _without_undone(checkout, memory, tracked)
        unsafe = {name: f"{NAME}/{name} holds a secret" for name in memory.scan.with_secrets} | memory.scan.problems
        due, elsewhere = waiting(memory, tracked, head)
        due, elsewhere = (due + elsewhere, []) if everything else (due, elsewhere)
        if by_hook:
            due = Waiting(due, []).with_next_commit
        if only is not None:
            shown = {entry.id for entry in only}
            due = [entry for entry in due if entry.id in shown]
        revised = {name for name in index.modified() if is_entry_file(name)}
        chosen = {entry.file for entry in due} | revised
        refused = sorted(unsafe[name] for name in unsafe if name in chosen or name not in tracked)
        due = [entry for entry in due if entry.file not in unsafe]
        revised -= unsafe.keys()
        change = _fold(checkout, memory, due, tracked)
        # An undone entry has come back through a merge. Others can only know that from a record.
        unknown_to_others = memory.undone - memory.undone_for_all
        if back := {entry.id for entry in memory.scan.entries if entry.file in tracked} & unknown_to_others:
            change.writes.append(record := scrub.undone_record(checkout, back))
            due += record.entries
        old = _past_the_bound(memory, due, tracked, tracked - index.differing_from(head.commit) - revised)
        change.drops = [(old_lines, False) for old_lines in old]
        checkout.apply(change)
        names = {entry.file for entry in due} - set(change.removes) | {file.name for file in change.writes}
        if names:
            checkout.store.add_fixed_files()
            names |= FIXED_FILES.keys() - tracked
        index.stage(sorted(names | revised | {old_lines[0].file for old_lines in old}))
        return Published(due, len(revised) + len(old), len(elsewhere), tuple(refused))


def _past_the_bound(memory: Memory, due: list[Entry], tracked: set[str], committed: set[str]) -> list[list[Entry]]:
    """Only published lines push published ones out, and a file leaves only once a commit has it."""
    lines = [line for line in memory.by_kind[Kind.WORKLOG].values() if line.file in tracked]
    lines += [entry for entry in due if entry.kind == Kind.WORKLOG]
    return worklog.overflow(memory, lines, (name for name in committed if name.startswith("log/")))


def _without_undone(checkout: Checkout, memory: Memory, tracked: set[str]) -> Memory:
    change = scrub.in_work_tree(
        checkout, memory, lambda e: e.id in memory.undone and e.automatic and e.file not in tracked
    )
    if not change.removes and not change.writes:
        return memory
    checkout.apply(change)
    return checkout.load()


def _fold(checkout: Checkout, memory: Memory, due: list[Entry], tracked: set[str]) -> Change:
    """One file for all the lines that are due, in place of each private file that holds nothing else."""
    change = Change()
    lines = {entry.id: entry for entry in due if entry.kind == Kind.WORKLOG}
    placed = lines.keys() | {line.id for line in memory.scan.entries if line.file in tracked}
    for name, entries in memory.by_file.items():
        replaceable = name.startswith("log/") and name not in tracked and all(line.id in placed for line in entries)
        if replaceable and is_generated(checkout.file(memory, name)):
            change.removes.append(name)
    folded = set(change.removes)
    change.writes = worklog.fold(line for line in lines.values() if line.file in folded)
    return change


def commit(
    checkout: Checkout, *, everything: bool = False, message: str | None = None, only: Collection[Entry] | None = None
) -> Published:
    if operation := checkout.require_repo().operation(checkout.git):
        raise GitprojError(f"a {operation} is in progress, so nothing was committed", "finish or abort it first")
    index = checkout.index
    before = index.blobs()
    published = stage(checkout, everything=everything, only=only)
    after = index.blobs()
    # `git commit PATH` takes files as they are in the work tree, also those that `stage` refused.
    leave_out = index.modified()
    if not (staged := index.differing_from(tip := checkout.head().commit) - leave_out):
        return published
    added = index.differing_from(tip, "A") & staged
    entries = [entry for entry in checkout.load().scan.entries if entry.file in added]
    published = published._replace(entries=entries, revised=len(staged - added))
    try:
        index.commit(message or f"Update project memory\n\n{published.summary() or 'No entries'}.", leave_out)
    except GitprojError:
        index.put({name: before.get(name) for name in {*before, *after} if before.get(name) != after.get(name)})
        raise
    return published._replace(commit=checkout.head().commit)
