"""Editing, keeping and removing single entries."""

from enum import Enum, auto
from functools import partial
from typing import Any

from gitproj.errors import GitprojError
from gitproj.git.history import UNPUSHED
from gitproj.memory import scrub, taken_back, worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import Saved, accept, allow_verbatim, checked, lookup
from gitproj.memory.index import turn_words
from gitproj.memory.revise import removal, revise
from gitproj.memory.rules import Memory, find
from gitproj.store.entry import Entry, Kind


class Unchanged(Enum):
    """The default of an argument for which None means "clear it"."""

    UNCHANGED = auto()


UNCHANGED = Unchanged.UNCHANGED
# The kinds that have each field, and how to say so.
_FIELDS = {
    "why": ((Kind.DECISION,), "only a decision has a why"),
    "pinned": ((Kind.NOTE, Kind.DECISION), "only a note or a decision can be pinned"),
    "paths": ((Kind.NOTE, Kind.DECISION, Kind.TODO), "only a note, a decision or a todo can belong to files"),
    "priority": ((Kind.TODO,), "only a todo has a priority"),
    "in_progress": ((Kind.TODO,), "only a todo can be in progress"),
}


def edit(
    checkout: Checkout,
    ref: str,
    text: str | None = None,
    *,
    why: str | None = None,
    pinned: bool | None = None,
    paths: tuple[str, ...] | None = None,
    priority: int | Unchanged | None = UNCHANGED,
    in_progress: bool | None = None,
    verbatim: bool = False,
) -> Saved:
    """Change the fields that are given. `priority=None` and `paths=()` clear those.

    With `verbatim`, the person insists that the text and the why hold no secret.
    """
    if verbatim:
        allow_verbatim(checkout)
    given = {"text": text, "why": why, "pinned": pinned, "paths": paths, "in_progress": in_progress}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if priority is not UNCHANGED:
        changes["priority"] = priority
    with checkout.writing() as memory:
        shown = _lookup(checkout, memory, ref)
        old = memory.by_kind[shown.kind][shown.id]
        for name, (kinds, rule) in _FIELDS.items():
            if name in changes and old.kind not in kinds:
                raise GitprojError(f"{old.id} is a {old.kind}; {rule}")
        new = old._replace(**changes)
        if new == old:
            return Saved(shown, False)
        secrets = 0
        if verbatim and old.kind != Kind.WORKLOG:
            new = new._replace(verbatim=True)
        elif old.verbatim:
            new, secrets = _newly_redacted(old, new)
        new, more_secrets = checked(new.as_manual())
        return Saved(memory.with_state(revise(checkout, memory, new)), True, secrets + more_secrets)


def _newly_redacted(old: Entry, new: Entry) -> tuple[Entry, int]:
    """A person insisted on the old words, not on new ones. The flag stays only while old words need it."""
    clean, secrets = Entry(new.id, new.kind, "", new.text, why=new.why).redacted()
    text = old.text if new.text == old.text else clean.text
    why = old.why if new.why == old.why else clean.why
    changed = (text, why) != (new.text, new.why)
    return new._replace(text=text, why=why, verbatim=(text, why) != (clean.text, clean.why)), secrets if changed else 0


def _lookup(checkout: Checkout, memory: Memory, ref: str) -> Entry:
    return lookup(checkout.visible(memory), ref)


def keep(checkout: Checkout, ref: str) -> Saved:
    """Accept an entry that is held back, or else make an automatic entry the person's own, which no undo takes."""
    with checkout.writing() as memory:
        shown = _lookup(checkout, memory, ref)
        stored = memory.by_kind[shown.kind][shown.id]
        if shown.id in memory.held:
            accept(checkout, memory, [shown.id])
        elif shown.automatic:
            return Saved(memory.with_state(revise(checkout, memory, stored.as_manual())))
        return Saved(shown, shown.id in memory.held)


def remove(checkout: Checkout, ref: str) -> Entry:
    """Remove an entry from the work tree and the index: a todo with its closings, a log line with what was said."""
    with checkout.writing() as memory:
        try:
            entry = _lookup(checkout, memory, ref)
        except GitprojError:
            # A line that has left `log/` is named by its id. Nobody has vouched for one in git's history.
            older = [] if checkout.for_assistant else worklog.older_lines(checkout, memory)
            if not (lines := [line for line in older if ref and line.id.startswith(ref)]):
                raise
            entry = find(ref, lines)
        _remove(checkout, memory, [entry, *memory.closings_of([entry.id])])
        if entry.kind == Kind.WORKLOG:
            _erase_turn(checkout, entry.session, entry.turn)
        return entry


def remove_turn(checkout: Checkout, session: str, turn: str) -> None:
    """Erase what was asked and answered in a turn, and remove its log line if it has one."""
    with checkout.writing() as memory:
        lines = worklog.whole_log(checkout, checkout.visible(memory))
        _remove(checkout, memory, [line for line in lines if (line.session, line.turn) == (session, turn)])
        _erase_turn(checkout, session, turn)


def remove_shown(checkout: Checkout, entry: Entry) -> Entry:
    """Remove whatever a view or a search shows, wherever it is kept."""
    if entry.kind == Kind.TURN or (not entry.file and checkout.turns.get(entry.session, entry.turn)):
        remove_turn(checkout, entry.session, entry.turn)
        return entry
    return remove(checkout.owner_of(entry), entry.id)


def _erase_turn(checkout: Checkout, session: str, turn: str) -> None:
    checkout.turns.remove(session, turn)
    turn_words.erase_hidden(checkout)


def _remove(checkout: Checkout, memory: Memory, entries: list[Entry]) -> None:
    ids = {entry.id for entry in entries}
    change = removal(checkout, memory, entries)
    scrub.from_index(checkout, memory.files_holding(ids), ids, lambda entry: entry.id in ids)
    lines = {entry.id for entry in entries if entry.kind == Kind.WORKLOG}
    # Without a record, `log --all` would find the line in git's history.
    committed = scrub.in_commits(checkout, ["HEAD"], lines, lambda entry: entry.id in lines)
    notices = [scrub.undone_record(checkout, lines)] if committed else []
    change.writes += notices
    checkout.apply(change, partial(checkout.copies.forget_dropped, lines))
    taken_back.note_removed(checkout, entries)
    if notices:
        checkout.git_index.stage(notice.name for notice in notices)


def is_in_unpushed_commits(checkout: Checkout, entry_id: str) -> bool:
    """Whether a commit that no tracking ref reaches holds what `edit` or `remove` has taken from this entry."""
    found = scrub.in_commits(checkout, UNPUSHED, {entry_id}, lambda entry: entry.id == entry_id)
    if not found:
        return False
    gone = taken_back.TakenBack(checkout, checkout.load())
    return any(gone.fate(entry) for _, file in found for entry in file.entries if entry.id == entry_id)
