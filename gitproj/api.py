"""The Python API: the commands' verbs, on the same rules."""

import os
from collections.abc import Iterable, Mapping

from gitproj.errors import GitprojError
from gitproj.memory import entries, worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, detect
from gitproj.memory.turn import TurnResult
from gitproj.recall import brief, search
from gitproj.serve.given_turn import maintain
from gitproj.setup import projects
from gitproj.sharing import publish
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Entry, Kind, Source
from gitproj.undoing import edits
from gitproj.undoing import undo as undoing
from gitproj.undoing.plan import Undone

__all__ = [
    "Detection", "Entry", "GitprojError", "Project", "Source", "TurnResult", "Undone",
    "detect_project", "maintain_turn", "undo",
]  # fmt: skip

Path = str | os.PathLike[str]


def _folder(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def detect_project(cwd: Path | None = None, *, project: str | None = None) -> Detection:
    """Which project `cwd` (by default the working folder) belongs to, and why."""
    return detect(_folder(cwd), project)


def maintain_turn(
    session: str, turn: str, *, files: Iterable[Path] = (), checklist: Iterable[Mapping[str, str]] = (),
    outcome: str = "done", prompt: str = "", reply: str = "", journal: str = "", assistant: str = "",
    cwd: Path | None = None, project: str | None = None,
) -> TurnResult:  # fmt: skip
    """Record one turn of an assistant. Never raises: a failure is in the result's `error`."""
    data = {
        "session": session, "turn": turn, "files": files, "checklist": checklist, "outcome": outcome,
        "prompt": prompt, "reply": reply, "journal": journal, "assistant": assistant,
    }  # fmt: skip
    return maintain(data, _folder(cwd), project)


def undo(
    session: str | None = None, turn: str | None = None, *, dry_run: bool = False, rewrite: bool = False,
    cwd: Path | None = None, project: str | None = None,
) -> Undone:  # fmt: skip
    """Take back what a session wrote on its own; by default the latest that wrote from this checkout."""
    return Project(cwd, name=project).undo(session, turn, dry_run=dry_run, rewrite=rewrite)


class Project:
    """The project of a folder, or the one with this name. Methods raise `GitprojError`, or `OSError` from the disk.

    A `ref` is an id, a unique prefix of one, or a unique piece of the text. Without a `source`, an entry is manual.
    """

    def __init__(self, cwd: Path | None = None, *, name: str | None = None) -> None:
        self._checkout: Checkout = detect(_folder(cwd), name).checkout()
        self.id, self.name, self.root = self._checkout.project.id, self._checkout.project.name, self._checkout.root

    def __repr__(self) -> str:
        return f"Project({self.root!r})"

    @classmethod
    def track(cls, path: Path, *, name: str | None = None) -> Project:
        return cls(projects.track(os.fspath(path), name).checkout.root)

    def add_note(self, text: str, *, pin: bool = False, source: Source | None = None) -> Entry:
        return entries.add(self._checkout, Kind.NOTE, text, pinned=pin, source=source).entry

    def add_decision(self, text: str, *, why: str = "", replaces: str = "", source: Source | None = None) -> Entry:
        return entries.add(self._checkout, Kind.DECISION, text, why=why, replaces=replaces, source=source).entry

    def add_todo(self, text: str, *, source: Source | None = None) -> Entry:
        return entries.add(self._checkout, Kind.TODO, text, source=source).entry

    def close_todo(self, ref: str, *, source: Source | None = None) -> Entry:
        return entries.close(self._checkout, ref, source).entry

    def reopen_todo(self, ref: str) -> Entry:
        return entries.reopen(self._checkout, ref).entry

    def show(self, ref: str) -> Entry:
        return entries.lookup(self._checkout.load(), ref)

    def edit(self, ref: str, text: str | None = None, *, why: str | None = None, pin: bool | None = None) -> Entry:
        return edits.edit(self._checkout, ref, text, why=why, pinned=pin).entry

    def keep(self, ref: str) -> Entry:
        return edits.keep(self._checkout, ref).entry

    def remove(self, ref: str) -> Entry:
        return edits.remove(self._checkout, ref)

    def notes(self) -> list[Entry]:
        return self._checkout.load().entries(Kind.NOTE)

    def decisions(self, *, all: bool = False) -> list[Entry]:
        memory = self._checkout.load()
        return memory.entries(Kind.DECISION) if all else memory.standing_decisions()

    def todos(self, *, all: bool = False) -> list[Entry]:
        memory = self._checkout.load()
        return memory.entries(Kind.TODO) if all else memory.open_todos()

    def log(self, *, all: bool = False) -> list[Entry]:
        memory = self._checkout.load()
        return worklog.whole_log(self._checkout, memory) if all else memory.log()

    def search(self, query: str) -> list[Entry]:
        return search.search(search.searchable(self._checkout, self._checkout.load()), query)

    def context(self) -> str:
        return brief.compose(Sessions(), self._checkout, self._checkout.load())

    def undo(
        self, session: str | None = None, turn: str | None = None, *, dry_run: bool = False, rewrite: bool = False
    ) -> Undone:
        return undoing.undo(self._checkout, session, turn, dry_run=dry_run, rewrite=rewrite)

    def redo(self) -> Undone:
        from gitproj.undoing.redo import redo

        return redo(self._checkout)

    def stage(self, *, all: bool = False) -> list[Entry]:
        return publish.stage(self._checkout, everything=all).entries

    def commit(self, *, all: bool = False) -> str | None:
        """The new commit's id, or None if there was nothing to publish."""
        return publish.commit(self._checkout, everything=all).commit
