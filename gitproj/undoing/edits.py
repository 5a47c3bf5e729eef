"""Editing, keeping and removing single entries."""

from enum import Enum, auto
from typing import Any

from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import Saved, accept, checked, lookup
from gitproj.memory.revise import removal, revise
from gitproj.store.entry import PRIORITIES, Entry, Kind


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
    given = {"text": text, "why": why, "pinned": pinned, "paths": paths, "in_progress": in_progress}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if priority is not UNCHANGED:
        if priority is not None and priority not in PRIORITIES:
            raise GitprojError(f"a priority is from {PRIORITIES[0]} to {PRIORITIES[-1]}, not {priority}")
        changes["priority"] = priority
    with checkout.writing() as memory:
        shown = lookup(memory, ref)
        old = memory.by_kind[shown.kind][shown.id]
        for name, (kinds, rule) in _FIELDS.items():
            if name in changes and old.kind not in kinds:
                raise GitprojError(f"{old.id} is a {old.kind}; {rule}")
        new = old._replace(**changes)
        if (new.text, new.why) != (old.text, old.why):
            new = new._replace(verbatim=verbatim and old.kind != Kind.WORKLOG)
        if new == old:
            return Saved(shown, False)
        new, secrets = checked(new.as_manual())
        return Saved(memory.with_state(revise(checkout, memory, new)), True, secrets)


def keep(checkout: Checkout, ref: str) -> Saved:
    """Accept an entry that is held back, or else make an automatic entry the person's own, which no undo takes."""
    with checkout.writing() as memory:
        shown = lookup(memory, ref)
        stored = memory.by_kind[shown.kind][shown.id]
        if shown.id in memory.held:
            accept(checkout, memory, [shown.id])
        elif shown.automatic:
            return Saved(memory.with_state(revise(checkout, memory, stored.as_manual())))
        return Saved(shown, shown.id in memory.held)


def remove(checkout: Checkout, ref: str) -> Entry:
    with checkout.writing() as memory:
        entry = lookup(memory, ref)
        change = removal(checkout, memory, [entry, *memory.closings_of([entry.id] * (entry.kind == Kind.TODO))])
        if entry.kind == Kind.WORKLOG and checkout.repo and entry.file in checkout.index.tracked("log"):
            from gitproj.memory.scrub import undone_record

            # Otherwise `log --all` would find the line in git's history.
            change.writes.append(undone_record(checkout, [entry.id]))
        checkout.apply(change, lambda: checkout.ledger.note_removed([entry]))
        return entry
