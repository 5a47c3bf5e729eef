"""Adding, closing and accepting single entries."""

from collections.abc import Iterable
from typing import NamedTuple

from gitproj import text as texts
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.revise import removal, revise
from gitproj.memory.view import Memory, find
from gitproj.store.entry import Entry, Kind, Source
from gitproj.store.render import entry_file

MAX_TEXT = 20_000


class Saved(NamedTuple):
    entry: Entry
    # False when the project already was as asked.
    changed: bool = True
    secrets: int = 0


def checked(entry: Entry) -> tuple[Entry, int]:
    if not entry.text.strip():
        raise GitprojError("the text is empty")
    if (length := max(len(entry.text), len(entry.why))) > MAX_TEXT:
        raise GitprojError(f"the text has {length:,} characters; the limit is {MAX_TEXT:,}", "shorten it")
    return entry.redacted()


def current(memory: Memory, kind: Kind) -> list[Entry]:
    """The entries of a kind that the same text would only repeat."""
    if kind == Kind.TODO:
        return memory.open_todos()
    return memory.standing_decisions() if kind == Kind.DECISION else memory.entries(kind)


def add(
    checkout: Checkout, kind: Kind, text: str, *, source: Source | None = None, pinned: bool = False, why: str = "",
    replaces: str = "",
) -> Saved:  # fmt: skip
    """Record a todo, note or decision. A text that is already there is not doubled; typed by a person, it is theirs."""
    asked, secrets = checked(Entry("", kind, "", text, why=why))
    with checkout.writing(finished=False) as memory:
        replaced = (
            find(replaces, memory.entries(Kind.DECISION), "decision", likely=current(memory, Kind.DECISION))
            if replaces
            else None
        )
        wanted = texts.key(asked.text)
        same = next((entry for entry in current(memory, kind) if texts.key(entry.text) == wanted), None)
        if same and same != replaced:
            typed = same.as_manual()._replace(
                pinned=pinned or same.pinned,
                why=asked.why or same.why,
                replaces=replaced.id if replaced else same.replaces,
            )
            if source or (typed == same and same.id not in memory.held):
                return Saved(same, False, secrets)
            return Saved(revise(checkout, memory, typed), True, secrets)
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
        todo = find(ref, memory.entries(Kind.TODO), "todo", likely=memory.open_todos())
        # A person who closes what an assistant closed makes it final: no undo reopens it.
        if not todo.done or not (source or todo.id in memory.closed_by_hand or todo.id not in memory.closed):
            change = Change()
            add_closing(change, todo, checkout.new_entry(Kind.CLOSING, "", checkout.head(), source))
            checkout.apply(change)
        return Saved(todo._replace(done=True), not todo.done)


def reopen(checkout: Checkout, ref: str) -> Saved:
    with checkout.writing() as memory:
        todos = memory.entries(Kind.TODO)
        todo = find(ref, todos, "todo", likely=[todo for todo in todos if todo.done])
        if (stored := memory.by_kind[Kind.TODO][todo.id]).done:
            revise(checkout, memory, stored._replace(done=False))
            memory = checkout.load()
        checkout.apply(removal(checkout, memory, memory.closings_of([todo.id])))
        return Saved(todo._replace(done=False), todo.done)


def lookup(memory: Memory, ref: str) -> Entry:
    """Work-log lines repeat the words of other entries in their paths, so they match last."""
    return find(ref, memory.entries(), likely=memory.entries(Kind.TODO, Kind.NOTE, Kind.DECISION))


def accept(checkout: Checkout, memory: Memory, ids: Iterable[str]) -> None:
    """Let assistants see entries that came in commits from elsewhere. No file changes."""
    wanted = set(ids)
    checkout.records.accept(entry for entry in memory.scan.entries if entry.id in wanted or entry.closes in wanted)
