"""Adding, closing, editing, keeping and removing single entries."""

from collections.abc import Iterable
from typing import NamedTuple

from gitproj import text as texts
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory, find
from gitproj.store.entry import CLOSING, DECISION, NOTE, TODO, WORKLOG, Entry, Source
from gitproj.store.render import entry_file

MAX_TEXT = 20_000


class Saved(NamedTuple):
    entry: Entry
    # False when the project already was as asked.
    changed: bool = True
    secrets: int = 0


def _checked(entry: Entry) -> tuple[Entry, int]:
    if not entry.text.strip():
        raise GitprojError("the text is empty")
    if (length := max(len(entry.text), len(entry.why))) > MAX_TEXT:
        raise GitprojError(f"the text has {length:,} characters; the limit is {MAX_TEXT:,}", "shorten it")
    return entry.redacted()


def current(memory: Memory, kind: str) -> list[Entry]:
    """The entries of a kind that the same text would only repeat."""
    if kind == TODO:
        return memory.open_todos()
    return memory.standing_decisions() if kind == DECISION else memory.entries(kind)


def add(
    checkout: Checkout, kind: str, text: str, *, source: Source | None = None, pinned: bool = False, why: str = "",
    replaces: str = "",
) -> Saved:  # fmt: skip
    """Record a todo, note or decision. A text that is already there is not doubled; typed by a person, it is theirs."""
    asked, secrets = _checked(Entry("", kind, "", text, why=why))
    with checkout.writing(finished=False) as memory:
        replaced = (
            find(replaces, memory.entries(DECISION), "decision", likely=current(memory, DECISION)) if replaces else None
        )
        wanted = texts.key(asked.text)
        same = next((entry for entry in current(memory, kind) if texts.key(entry.text) == wanted), None)
        if same and same != replaced:
            typed = _manual(same)._replace(
                pinned=pinned or same.pinned,
                why=asked.why or same.why,
                replaces=replaced.id if replaced else same.replaces,
            )
            if source or (typed == same and same.id not in memory.held):
                return Saved(same, False, secrets)
            return Saved(_revise(checkout, memory, typed), True, secrets)
        entry = checkout.new_entry(kind, asked.text, checkout.head(), source)
        entry = entry._replace(pinned=pinned, why=asked.why, replaces=replaced.id if replaced else "")
        change = Change()
        entry = change.add(entry_file(entry))
        checkout.apply(change)
        return Saved(entry, True, secrets)


def add_closing(change: Change, todo: Entry, closing: Entry) -> None:
    change.add(entry_file(closing._replace(closes=todo.id), todo=todo))


def close(checkout: Checkout, ref: str, source: Source | None = None) -> Saved:
    with checkout.writing() as memory:
        todo = find(ref, memory.entries(TODO), "todo", likely=memory.open_todos())
        # A person who closes what an assistant closed makes it final: no undo reopens it.
        if not todo.done or not (source or todo.id in memory.closed_by_hand or todo.id not in memory.closed):
            change = Change()
            add_closing(change, todo, checkout.new_entry(CLOSING, "", checkout.head(), source))
            checkout.apply(change)
        return Saved(todo._replace(done=True), not todo.done)


def reopen(checkout: Checkout, ref: str) -> Saved:
    with checkout.writing() as memory:
        todos = memory.entries(TODO)
        todo = find(ref, todos, "todo", likely=[todo for todo in todos if todo.done])
        if (stored := memory.by_kind[TODO][todo.id]).done:
            _revise(checkout, memory, stored._replace(done=False))
            memory = checkout.load()
        checkout.apply(removal(checkout, memory, memory.closings_of([todo.id])))
        return Saved(todo._replace(done=False), todo.done)


def lookup(memory: Memory, ref: str) -> Entry:
    """Work-log lines repeat the words of other entries in their paths, so they match last."""
    return find(ref, memory.entries(), likely=memory.entries(TODO, NOTE, DECISION))


def edit(
    checkout: Checkout, ref: str, text: str | None = None, *, why: str | None = None, pinned: bool | None = None
) -> Saved:
    with checkout.writing() as memory:
        shown = lookup(memory, ref)
        old = memory.by_kind[shown.kind][shown.id]
        if (why is not None and old.kind != DECISION) or (pinned is not None and old.kind != NOTE):
            raise GitprojError(f"{old.id} is a {old.kind}; only a decision has a why, and only a note can be pinned")
        new = old._replace(
            text=old.text if text is None else text,
            why=old.why if why is None else why,
            pinned=old.pinned if pinned is None else pinned,
        )
        if new == old:
            return Saved(shown, False)
        new, secrets = _checked(_manual(new))
        return Saved(memory.with_state(_revise(checkout, memory, new)), True, secrets)


def keep(checkout: Checkout, ref: str) -> Saved:
    """Accept an entry that is held back, or else make an automatic entry the person's own, which no undo takes."""
    with checkout.writing() as memory:
        shown = lookup(memory, ref)
        stored = memory.by_kind[shown.kind][shown.id]
        if shown.id in memory.held:
            accept(checkout, memory, [shown.id])
        elif shown.automatic:
            return Saved(memory.with_state(_revise(checkout, memory, _manual(stored))))
        return Saved(shown, shown.id in memory.held)


def accept(checkout: Checkout, memory: Memory, ids: Iterable[str]) -> None:
    """Let assistants see entries that came in commits from elsewhere. No file changes."""
    wanted = set(ids)
    checkout.records.accept(entry for entry in memory.scan.entries if entry.id in wanted or entry.closes in wanted)


def remove(checkout: Checkout, ref: str) -> Entry:
    with checkout.writing() as memory:
        entry = lookup(memory, ref)
        change = removal(checkout, memory, [entry, *memory.closings_of([entry.id] * (entry.kind == TODO))])
        if entry.kind == WORKLOG and checkout.repo and entry.file in checkout.index.tracked("log"):
            from gitproj.memory.scrub import undone_record

            # Otherwise `log --all` would find the line in git's history.
            change.writes.append(undone_record(checkout, [entry.id]))
        checkout.apply(change, lambda: checkout.records.note_removed(entry))
        return entry


def removal(checkout: Checkout, memory: Memory, entries: list[Entry]) -> Change:
    from gitproj.store.revise import without

    change = Change()
    going = {(entry.kind, entry.id) for entry in entries}
    for name in sorted({entry.file for entry in memory.scan.entries if (entry.kind, entry.id) in going}):
        ids = {entry.id for entry in memory.by_file[name] if (entry.kind, entry.id) in going}
        change.replace(name, without(checkout.file(memory, name), ids))
    return change


def _manual(entry: Entry) -> Entry:
    return entry._replace(source_kind="") if entry.automatic else entry


def _revise(checkout: Checkout, memory: Memory, entry: Entry) -> Entry:
    from gitproj.store.revise import with_entry

    change = Change()
    for name in sorted({old.file for old in memory.scan.entries if (old.kind, old.id) == (entry.kind, entry.id)}):
        change.replace(name, with_entry(checkout.file(memory, name), entry._replace(file=name)))
    checkout.apply(change, lambda: checkout.records.accept([entry]))
    return entry
