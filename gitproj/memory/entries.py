"""Adding, closing and accepting single entries."""

import os
from collections.abc import Iterable

from gitproj import paths
from gitproj import text as texts
from gitproj.errors import GitprojError
from gitproj.light_typing import NamedTuple
from gitproj.memory import intake
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.revise import removal, revise
from gitproj.memory.rules import Memory, find
from gitproj.memory.view import View
from gitproj.store.entry import PRIORITIES, Entry, Kind, Source
from gitproj.store.render import entry_file

MAX_TEXT = 20_000
MAX_PATHS = 50
MAX_PATH = 1_024


class Saved(NamedTuple):
    entry: Entry
    # False when the project already was as asked.
    changed: bool = True
    secrets: int = 0


def checked(entry: Entry) -> tuple[Entry, int]:
    """The entry as it may be stored, and how many secrets that took out."""
    if not entry.text.strip():
        raise GitprojError("the text is empty")
    if (length := max(len(entry.text), len(entry.why))) > MAX_TEXT:
        raise GitprojError(f"the text has {length:,} characters; the limit is {MAX_TEXT:,}", "shorten it")
    if entry.priority is not None and entry.priority not in PRIORITIES:
        raise GitprojError(f"a priority is from {min(PRIORITIES)} to {max(PRIORITIES)}, not {entry.priority}")
    return entry.redacted()


def allow_verbatim(checkout: Checkout, source: Source | None = None) -> None:
    if source or checkout.for_assistant:
        raise GitprojError("only a person can insist that a text holds no secret", "run this in your own terminal")


def in_project(checkout: Checkout, path: str, start: str = "") -> str:
    """A path as someone gave it, relative to the root. A relative one begins at `start`, if that is in the project."""
    if not path.strip() or len(path) > MAX_PATH:
        raise GitprojError(f"a path has 1 to {MAX_PATH:,} characters")
    start = start if start and paths.inside(checkout.root, start) else ""
    if (relative := paths.inside(checkout.root, os.path.expanduser(path), start)) is None:
        raise GitprojError(f"{path} is outside the project's root, {checkout.root}")
    return relative


def own_paths(checkout: Checkout, given: Iterable[str], start: str = "") -> tuple[str, ...]:
    """The files, folders and globs that an entry is to belong to."""
    found = tuple(dict.fromkeys(in_project(checkout, path, start) for path in given))
    if len(found) > MAX_PATHS:
        raise GitprojError(
            f"an entry belongs to at most {MAX_PATHS} paths", "name their folder, or put a glob in quotes"
        )
    return found


def add(checkout: Checkout, draft: Entry, *, source: Source | None = None, replaces: Iterable[str] = ()) -> Saved:
    """Record a todo, note or decision. `replaces` are REFs.

    A text that is already there is not doubled. Typed by a person, it becomes theirs.
    """
    if draft.verbatim:
        allow_verbatim(checkout, source)
    asked, secrets = checked(draft)
    refs = list(replaces)
    with checkout.locked():
        # Assistants wait for this in the middle of a turn, so only a REF has every file checked.
        view = checkout.view(thorough=bool(refs))
        replaced = tuple(dict.fromkeys(view.find(ref, Kind.DECISION).id for ref in refs))
        same = _same(checkout, view, asked)
        if not same or same.id in replaced:
            new = checkout.new_entry(asked.kind, asked.text, checkout.head(), source)
            return Saved(_write_new(checkout, _merged(new, asked, replaced)), True, secrets)
    # An assistant may add to what it recorded itself, but never to a person's entry.
    if source and not set(replaced) <= set(same.replaced_ids) and same.source != source:
        return _add_beside(checkout, same, asked, replaced, source)._replace(secrets=secrets)
    if source and (not same.automatic or same.session != source.session):
        return Saved(same, False, secrets)
    return _add_to(checkout.owner_of(same), same, asked, replaced, by_person=not source)._replace(secrets=secrets)


def _write_new(checkout: Checkout, entry: Entry) -> Entry:
    """Call under the lock. Returns the entry with its file's name."""
    change = Change()
    stored = change.add(entry_file(entry))
    checkout.apply(change)
    return stored


def _same(checkout: Checkout, view: View, asked: Entry) -> Entry | None:
    wanted = texts.key(asked.text)
    found = [entry for entry in view.with_text(asked.kind, asked.text) if texts.key(entry.text) == wanted]
    if view.is_stale(found):
        return _same(checkout, view, asked)
    if any(entry.is_step for entry in found):
        branch = checkout.branch()
        found = [entry for entry in found if not entry.is_step or branch.has(entry)]
    return next(iter(found), None)


def _merged(entry: Entry, asked: Entry, replaced: tuple[str, ...]) -> Entry:
    """The entry with all that was asked for, and all that it had."""
    return entry.replacing(replaced)._replace(
        why=asked.why or entry.why,
        pinned=asked.pinned or entry.pinned,
        paths=tuple(dict.fromkeys([*entry.paths, *asked.paths])),
        priority=entry.priority if asked.priority is None else asked.priority,
        in_progress=asked.in_progress or entry.in_progress,
        verbatim=asked.verbatim or (entry.verbatim and not asked.why),
    )


def _add_to(owner: Checkout, same: Entry, asked: Entry, replaced: tuple[str, ...], *, by_person: bool) -> Saved:
    with owner.writing() as memory:
        stored = memory.by_kind[same.kind].get(same.id)
        if not stored:
            raise GitprojError(f"{same.id} was removed just now", "run the command again")
        new = _merged(stored.as_manual() if by_person else stored, asked, replaced)
        if new == stored and not stored.held:
            return Saved(same, False)
        return Saved(revise(owner, memory, new)._replace(held=False))


def _add_beside(checkout: Checkout, same: Entry, asked: Entry, replaced: tuple[str, ...], source: Source) -> Saved:
    """That a decision replaces one more is then this turn's own entry, which its undo takes back."""
    with checkout.locked():
        new = checkout.new_entry(same.kind, same.text, checkout.head(), source)
        merged = _merged(_merged(new, same, (same.id,)), asked, replaced)
        entry, _ = merged._replace(verbatim=False).redacted()
        return Saved(_write_new(checkout, entry))


def add_closing(change: Change, todo: Entry, closing: Entry) -> None:
    change.add(entry_file(closing._replace(closes=todo.id), todo=todo))


def close(checkout: Checkout, ref: str, source: Source | None = None) -> Saved:
    [saved] = close_all(checkout, [checkout.view().find(ref, Kind.TODO)], source)
    return saved


def close_all(checkout: Checkout, todos: list[Entry], source: Source | None) -> list[Saved]:
    """`todos` are as a view has just shown them. A closing goes beside its todo, to be published with it."""
    view = checkout.as_indexed(safe=checkout.for_assistant)

    def makes_final(todo: Entry) -> bool:
        """A person who closes what an assistant closed makes it final: no undo reopens it."""
        closings = view.closers_of(todo)
        return not source and bool(closings) and all(closing.automatic or closing.held for closing in closings)

    closing = [todo for todo in todos if not todo.done or makes_final(todo)]
    for place in dict.fromkeys(todo.worktree for todo in closing):
        owner = checkout.sibling(place or checkout.root)
        with owner.locked():
            change = Change()
            head = owner.head()
            for todo in closing:
                if todo.worktree == place:
                    add_closing(change, todo, owner.new_entry(Kind.CLOSING, "", head, source))
            owner.apply(change)
    return [Saved(todo._replace(done=True), not todo.done) for todo in todos]


def reopen(checkout: Checkout, ref: str) -> Saved:
    from gitproj.memory import taken_back

    view = checkout.view()
    todo = view.find(ref, Kind.TODO, closed=True)
    for place in dict.fromkeys(entry.worktree for entry in (todo, *view.closers_of(todo))):
        owner = checkout.sibling(place or checkout.root)
        with owner.writing() as memory:
            if (stored := memory.by_kind[Kind.TODO].get(todo.id)) and stored.done:
                revise(owner, memory, stored._replace(done=False))
                memory = owner.load()
            closings = memory.closings_of([todo.id])
            owner.apply(removal(owner, memory, closings))
            taken_back.note_removed(owner, closings)
    return Saved(todo._replace(done=False), todo.done)


def lookup(memory: Memory, ref: str) -> Entry:
    """Among one checkout's own entries. Log lines repeat the words of others in their paths, so they match last."""
    return find(ref, memory.entries(), likely=memory.entries(Kind.TODO, Kind.NOTE, Kind.DECISION))


def accept(checkout: Checkout, memory: Memory, ids: Iterable[str]) -> None:
    """Let assistants see entries that came from elsewhere. No file changes."""
    wanted = set(ids)
    intake.accept(checkout, [entry for entry in memory.scan.entries if entry.id in wanted or entry.closes in wanted])
