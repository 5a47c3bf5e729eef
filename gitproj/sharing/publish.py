"""Publishing: putting private entries into git's index, or into a commit of their own."""

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory import revise, scrub
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory
from gitproj.sharing.folding import Folding, can_be_rewritten
from gitproj.sharing.selection import Shown, Waiting, ids_by_deleted_file, ids_in_files, unpublished, waiting_among
from gitproj.store.entry import Entry, Kind
from gitproj.store.folder import FIXED_FILES, NAME, is_entry_file
from gitproj.store.lock import COMMAND_WAIT

__all__ = ["Published", "Waiting", "commit", "counted", "stage", "unpublished"]

SUBJECT = "chore: update project memory"
_NOUNS = {
    Kind.WORKLOG: "log line",
    Kind.TODO: "todo",
    Kind.CLOSING: "closing",
    Kind.NOTE: "note",
    Kind.DECISION: "decision",
    Kind.UNDONE: "undo record",
}
# commitlint's conventional rules allow 100.
_MESSAGE_WIDTH = 72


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
        parts = counted(self.entries)
        if self.revised:
            parts.append(f"{text.count(self.revised, 'file')} edited or removed")
        return ", ".join(parts)

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"entries": len(self.entries)}


def counted(entries: list[Entry]) -> list[str]:
    kinds = Counter(entry.kind for entry in entries)
    return [text.count(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]]


def _use_hooks_index(checkout: Checkout) -> bool:
    """In a git hook, stage into the index of the commit being made.

    False if that commit is of named paths, as gitproj's own are: it must take nothing more.
    """
    repo = checkout.require_repo()
    named = os.environ.get("GIT_INDEX_FILE")
    if not named:
        return True
    path = Path(repo.top, named).resolve()
    if path.parent == Path(repo.git_dir):
        checkout.git.index_file = str(path)
    return not path.name.startswith("next-index-")


def _without_undone(checkout: Checkout, memory: Memory, tracked: set[str]) -> Memory:
    """Delete the undone entries that have come back in private files."""
    change = scrub.in_work_tree(
        checkout, memory, lambda entry: entry.id in memory.undone and entry.automatic and entry.file not in tracked
    )
    if not change.removes and not change.writes:
        return memory
    checkout.apply(change)
    return checkout.load()


def _with_fitting_names(checkout: Checkout, memory: Memory, tracked: set[str]) -> Memory:
    """Rename the files that no commit has yet, and whose names have words that a person has since edited out."""
    committed = tracked - checkout.git_index.differing_from(checkout.head().commit, "A")
    new = [entry for entry in memory.everything() if entry.file not in committed and entry.id not in memory.held]
    names = revise.fitting_names(checkout, memory, new)
    names = {old: name for old, name in names.items() if old not in memory.scan.with_secrets}
    if not names:
        return memory
    checkout.apply(revise.renaming(checkout, memory, names))
    return checkout.load()


def _unsafe_files(memory: Memory) -> dict[str, str]:
    """Why each cannot be published as it is."""
    reasons = {entry.file: "holds a personal entry" for entry in memory.scan.entries if entry.personal}
    reasons |= dict.fromkeys(memory.scan.with_secrets, "holds a secret")
    return {name: f"{NAME}/{name} {reason}" for name, reason in reasons.items()} | memory.scan.problems


def _refusals(checkout: Checkout, memory: Memory, names: set[str]) -> tuple[str, ...]:
    """A file's name, and an error in it, are words that a stranger may have chosen: an assistant gets a count."""
    reasons = sorted(why for name, why in _unsafe_files(memory).items() if name in names)
    if reasons and checkout.for_assistant:
        return (f"{text.count(len(reasons), 'file')} with a fault; `gitproj doctor` tells the user why",)
    return tuple(reasons)


def _barred_files(memory: Memory, shown: Shown) -> set[str]:
    """Those with something in them that must not be published."""
    barred = {entry.file for entry in memory.scan.entries if entry.id in memory.held or entry not in shown}
    return barred | _unsafe_files(memory).keys()


def _takeable(checkout: Checkout, memory: Memory, due: list[Entry], public: set[str], barred: set[str]) -> list[Entry]:
    """Of the entries that are due, those that can go without taking anything along that must not."""
    unsafe = _unsafe_files(memory)
    # Log lines can be taken out of their file. Other files go whole, or not at all.
    split = {name for name in barred & {e.file for e in due} if can_be_rewritten(checkout, memory, name)}
    blocked = (barred - split) | unsafe.keys()
    todos = public | {entry.id for entry in due if entry.file not in blocked}
    blocked |= {entry.file for entry in due if entry.kind == Kind.CLOSING and entry.closes not in todos}
    return [entry for entry in due if entry.file not in blocked]


def stage(
    checkout: Checkout,
    *,
    everything: bool = False,
    wait: float = COMMAND_WAIT,
    by_hook: bool = False,
    only: Collection[Entry] | None = None,
) -> Published:
    """`by_hook` leaves steps private. With `only`, no other entry and no other version of these is staged."""
    if not _use_hooks_index(checkout):
        return Published([])
    checkout.records.require_writable()
    with checkout.writing(wait) as memory:
        return _stage(checkout, memory, everything=everything, by_hook=by_hook, shown=Shown(only))


def _stage(checkout: Checkout, memory: Memory, *, everything: bool, by_hook: bool, shown: Shown) -> Published:
    index = checkout.git_index
    tracked = index.tracked()
    memory = _without_undone(checkout, memory, tracked)
    memory = _with_fitting_names(checkout, memory, tracked)
    public = ids_in_files(memory, tracked)
    deleted = ids_by_deleted_file(checkout)
    moved = {entry_id for ids in deleted.values() for entry_id in ids}

    waiting = waiting_among(checkout, memory, tracked=tracked, moved=moved)
    if everything:
        waiting = Waiting(waiting.due + waiting.elsewhere, [])
    wanted = [entry for entry in (waiting.with_next_commit if by_hook else waiting.due) if entry in shown]
    barred = _barred_files(memory, shown)
    due = _takeable(checkout, memory, wanted, public, barred)

    edited = {name for name in index.modified() if is_entry_file(name)}
    # A file's deletion waits for its entries' new file, or the team would lose them.
    staying_private = {entry.id for entry in memory.scan.entries if not entry.personal} - public
    staying_private -= {entry.id for entry in due}
    revised = edited - barred - {name for name, ids in deleted.items() if ids & staying_private}

    # What was taken back has returned through a merge. Others can know that only from a record.
    hidden = memory.undone | checkout.ledger.removed_ids().intersection(memory.by_kind[Kind.WORKLOG])
    returned = (public & hidden) - memory.undone_for_all
    records = [scrub.undone_record(checkout, returned)] if returned else []

    # Lines that are committed already need not have been shown again to be folded anew.
    unshown_staged = barred & index.differing_from(checkout.head().commit)
    settled = tracked - edited - unshown_staged - _barred_files(memory, Shown(None))
    folding = Folding(checkout, memory, tracked, settled)
    lines = [entry for entry in due if entry.kind == Kind.WORKLOG]
    change = folding.fold(lines, hidden)
    change.drops = folding.past_the_bound(lines)
    change.writes += records
    added = ({entry.file for entry in due} - set(change.removes)) | {file.name for file in change.writes}
    change.writes += folding.left_private
    checkout.apply(change)

    if added:
        checkout.store.add_fixed_files()
        added |= FIXED_FILES.keys() - tracked
    removed = tracked.intersection(change.removes) | {drop.name for drop in change.drops}
    index.stage(sorted(added | revised | removed))

    asked_for = {entry.file for entry in wanted} | edited
    asked_for |= (memory.scan.with_secrets | memory.scan.problems.keys()) - tracked
    return Published(
        entries=[entry for entry in due if entry.id not in moved] + [e for file in records for e in file.entries],
        revised=len(revised) + len(change.drops),
        elsewhere=len(waiting.elsewhere),
        refused=_refusals(checkout, memory, asked_for),
    )


def commit(
    checkout: Checkout, *, everything: bool = False, message: str | None = None, only: Collection[Entry] | None = None
) -> Published:
    """With `only`, no other entry and no other version of these is committed, even if it is staged."""
    if message is not None and not message.strip():
        raise GitprojError("the commit message is empty, so nothing was committed")
    if operation := checkout.require_repo().operation(checkout.git):
        raise GitprojError(f"a {operation} is in progress, so nothing was committed", "finish or abort it first")
    index = checkout.git_index
    before = index.blobs()
    present = {name for name in before if checkout.store.exists(name)}
    published = stage(checkout, everything=everything, only=only)
    after = index.blobs()

    memory = checkout.load()
    head = checkout.head().commit
    deleted = ids_by_deleted_file(checkout)
    staged = index.differing_from(head)
    leave_out = _left_out(checkout, memory, staged, deleted, Shown(only))
    staged -= leave_out
    if not staged:
        return published

    added = index.differing_from(head, "A") & staged
    moved = {entry_id for ids in deleted.values() for entry_id in ids}
    kept = ids_in_files(memory, added)
    folded = {name for name, ids in deleted.items() if name.startswith("log/") and ids and ids <= kept}
    new = {entry.id: entry for entry in memory.scan.entries if entry.file in added and entry.id not in moved}
    published = published._replace(entries=list(new.values()), revised=len(staged - added - folded))
    try:
        index.commit(message or _message(published), leave_out)
    except GitprojError:
        index.put({name: before.get(name) for name in before | after if before.get(name) != after.get(name)})
        index.check_out(present - after.keys())
        raise
    return published._replace(commit=checkout.head().commit)


def _left_out(
    checkout: Checkout, memory: Memory, staged: set[str], deleted: dict[str, set[str]], shown: Shown
) -> set[str]:
    """The files that a commit must leave as HEAD has them."""
    moved = {entry_id for name, ids in deleted.items() if name.startswith("log/") for entry_id in ids}
    # `git commit PATH` takes files as they are in the work tree, also those that `stage` refused.
    leave_out = checkout.git_index.modified()
    for entry in memory.scan.entries:
        is_refolded = entry.automatic and entry.id in moved
        is_unshown = not is_refolded and entry not in shown
        if entry.file in staged and (entry.personal or entry.id in memory.held or is_unshown):
            leave_out.add(entry.file)
    public = ids_in_files(memory, checkout.git_index.tracked() - (leave_out & staged))
    leave_out |= {e.file for e in memory.scan.entries if e.file in staged and e.closes and e.closes not in public}
    waiting = {entry.id for entry in memory.scan.entries if not entry.personal} - public
    return leave_out | {name for name, ids in deleted.items() if ids & waiting}


def _message(published: Published) -> str:
    return f"{SUBJECT}\n\n{fill(published.summary() or 'No entries', _MESSAGE_WIDTH)}."
