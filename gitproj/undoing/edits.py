"""Editing, keeping and removing single entries."""

from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import Saved, accept, checked, lookup
from gitproj.memory.revise import removal, revise
from gitproj.store.entry import Entry, Kind


def edit(
    checkout: Checkout, ref: str, text: str | None = None, *, why: str | None = None, pinned: bool | None = None
) -> Saved:
    with checkout.writing() as memory:
        shown = lookup(memory, ref)
        old = memory.by_kind[shown.kind][shown.id]
        if (why is not None and old.kind != Kind.DECISION) or (pinned is not None and old.kind != Kind.NOTE):
            raise GitprojError(f"{old.id} is a {old.kind}; only a decision has a why, and only a note can be pinned")
        new = old._replace(
            text=old.text if text is None else text,
            why=old.why if why is None else why,
            pinned=old.pinned if pinned is None else pinned,
        )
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
