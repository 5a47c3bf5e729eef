"""The Python API: the commands' verbs, on the same rules."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from gitproj.errors import GitprojError
from gitproj.memory import entries, steps
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, detect
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import oldest_first
from gitproj.memory.turns.turn import TurnResult
from gitproj.recall import context, search, why
from gitproj.recall.why import Why
from gitproj.serve.given_turn import maintain
from gitproj.setup import tracking
from gitproj.sharing import publish
from gitproj.state.database import closing_databases
from gitproj.store.entry import Entry, Kind, Source
from gitproj.undoing import edits, redo
from gitproj.undoing import undo as undoing
from gitproj.undoing.edits import UNCHANGED, Unchanged, remove_shown
from gitproj.undoing.plan import Undone

__all__ = [
    "Detection",
    "Entry",
    "GitprojError",
    "Project",
    "Source",
    "TurnResult",
    "Undone",
    "Why",
    "detect_project",
    "maintain_turn",
    "undo",
]

type Path = str | os.PathLike[str]
type Paths = Path | Iterable[Path]


def _folder(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def _own_paths(checkout: Checkout, on: Paths) -> tuple[str, ...]:
    return entries.own_paths(checkout, map(str, [on] if isinstance(on, str | os.PathLike) else on))


@closing_databases()
def detect_project(cwd: Path | None = None, *, project: str | None = None) -> Detection:
    """Which project `cwd` (by default the working folder) belongs to, and why."""
    return detect(_folder(cwd), project)


@closing_databases()
def maintain_turn(
    session: str,
    turn: str,
    *,
    files: Iterable[Path] = (),
    checklist: Iterable[Mapping[str, str]] = (),
    outcome: str = "done",
    prompt: str = "",
    reply: str = "",
    journal: str = "",
    assistant: str = "",
    cwd: Path | None = None,
    project: str | None = None,
) -> TurnResult:
    """Record one turn of an assistant. Never raises: a failure is in the result's `error`."""
    work = {"files": files, "checklist": checklist, "outcome": outcome}
    said = {"prompt": prompt, "reply": reply, "journal": journal, "assistant": assistant}
    return maintain({"session": session, "turn": turn, **work, **said}, _folder(cwd), project)


def undo(
    session: str | None = None,
    turn: str | None = None,
    *,
    dry_run: bool = False,
    rewrite: bool = False,
    cwd: Path | None = None,
    project: str | None = None,
) -> Undone:
    """Take back what a session wrote on its own; by default the latest that wrote from this checkout."""
    return Project(cwd, name=project).undo(session, turn, dry_run=dry_run, rewrite=rewrite)


class Project:
    """The project of a folder, or the one with this name. Methods raise `GitprojError`, or `OSError` from the disk.

    A `ref` is an id, a unique prefix of one, or a unique piece of the text. Without a `source`, an entry is manual.
    Paths are absolute, or relative to the root. No file stays open between calls.
    """

    def __init__(self, cwd: Path | None = None, *, name: str | None = None) -> None:
        checkout = detect_project(cwd, project=name).checkout()
        self._project = checkout.project
        self.id = checkout.project.id
        self.name = checkout.project.name
        self.root = checkout.root

    def __repr__(self) -> str:
        return f"Project({self.root!r})"

    @classmethod
    def track(cls, path: Path, *, name: str | None = None) -> Project:
        with closing_databases():
            checkout = tracking.track(os.fspath(path), name).checkout
            return cls(checkout.root, name=checkout.project.id)

    @contextmanager
    def _opened(self) -> Iterator[Checkout]:
        with closing_databases():
            checkout = Checkout(self._project, self.root)
            yield checkout
            checkout.take_in()

    def _add(self, draft: Entry, on: Paths, source: Source | None, replaces: str | Iterable[str] = ()) -> Entry:
        replaced = [replaces] if isinstance(replaces, str) else replaces
        with self._opened() as checkout:
            draft = draft._replace(paths=_own_paths(checkout, on))
            return entries.add(checkout, draft, source=source, replaces=filter(None, replaced)).entry

    def add_note(
        self, text: str, *, pin: bool = False, on: Paths = (), verbatim: bool = False, source: Source | None = None
    ) -> Entry:
        return self._add(Entry("", Kind.NOTE, "", text, pinned=pin, verbatim=verbatim), on, source)

    def add_decision(
        self,
        text: str,
        *,
        why: str = "",
        replaces: str | Iterable[str] = "",
        pin: bool = False,
        on: Paths = (),
        verbatim: bool = False,
        source: Source | None = None,
    ) -> Entry:
        return self._add(
            Entry("", Kind.DECISION, "", text, why=why, pinned=pin, verbatim=verbatim), on, source, replaces
        )

    def add_todo(
        self,
        text: str,
        *,
        priority: int | None = None,
        in_progress: bool = False,
        on: Paths = (),
        verbatim: bool = False,
        source: Source | None = None,
    ) -> Entry:
        draft = Entry("", Kind.TODO, "", text, priority=priority, in_progress=in_progress, verbatim=verbatim)
        return self._add(draft, on, source)

    def close_todo(self, ref: str, *, source: Source | None = None) -> Entry:
        with self._opened() as checkout:
            return entries.close(checkout, ref, source).entry

    def reopen_todo(self, ref: str) -> Entry:
        with self._opened() as checkout:
            return entries.reopen(checkout, ref).entry

    def show(self, ref: str) -> Entry:
        with self._opened() as checkout:
            return search.lookup(checkout, ref)

    def edit(
        self,
        ref: str,
        text: str | None = None,
        *,
        why: str | None = None,
        pin: bool | None = None,
        on: Paths | None = None,
        priority: int | Unchanged | None = UNCHANGED,
        in_progress: bool | None = None,
        verbatim: bool = False,
    ) -> Entry:
        """Change what is given. `on=[]` and `priority=None` clear those."""
        with self._opened() as checkout:
            entry = checkout.view().find(ref)
            return edits.edit(
                checkout.owner_of(entry),
                entry.id,
                text,
                why=why,
                pinned=pin,
                paths=None if on is None else _own_paths(checkout, on),
                priority=priority,
                in_progress=in_progress,
                verbatim=verbatim,
            ).entry

    def keep(self, ref: str) -> Entry:
        with self._opened() as checkout:
            entry = checkout.view().find(ref)
            return edits.keep(checkout.owner_of(entry), entry.id).entry

    def remove(self, ref: str) -> Entry:
        with self._opened() as checkout:
            entry = search.lookup(checkout, ref)
            return remove_shown(checkout, entry)

    def notes(self) -> list[Entry]:
        with self._opened() as checkout:
            return checkout.view().standing(Kind.NOTE)

    def decisions(self, *, all: bool = False) -> list[Entry]:
        with self._opened() as checkout:
            view = checkout.view()
            return view.entries(Kind.DECISION) if all else view.standing(Kind.DECISION)

    def todos(self, *, all: bool = False) -> list[Entry]:
        """With `all`, also those that are done, and the steps of other branches."""
        with self._opened() as checkout:
            view = checkout.view()
            return view.entries(Kind.TODO) if all else steps.sort_out(checkout, view.standing(Kind.TODO)).listed()

    def log(self, *, all: bool = False) -> list[Entry]:
        with self._opened() as checkout:
            view = checkout.view()
            return with_requests(checkout, oldest_first(search.all_lines(checkout, view)) if all else view.log())

    def search(self, query: str) -> list[Entry]:
        with self._opened() as checkout:
            return search.search(checkout, query)

    def why(self, path: Path) -> Why:
        """The entries that belong to a file or folder, and the turns that changed it."""
        with self._opened() as checkout:
            return why.why(checkout, entries.in_project(checkout, os.fspath(path)))

    def context(self, prompt: str | None = None) -> str:
        """The brief; or what an assistant would be given with this prompt, which may be nothing."""
        with self._opened() as checkout:
            return context.context(checkout, prompt).text

    def undo(
        self, session: str | None = None, turn: str | None = None, *, dry_run: bool = False, rewrite: bool = False
    ) -> Undone:
        with self._opened() as checkout:
            return undoing.undo(checkout, session, turn, dry_run=dry_run, rewrite=rewrite)

    def redo(self) -> Undone:
        with self._opened() as checkout:
            return redo.redo(checkout)

    def stage(self, *, all: bool = False) -> list[Entry]:
        with self._opened() as checkout:
            return publish.stage(checkout, everything=all).entries

    def commit(self, *, all: bool = False, message: str | None = None) -> str | None:
        """The new commit's id, or None if there was nothing to publish."""
        with self._opened() as checkout:
            return publish.commit(checkout, everything=all, message=message).commit
