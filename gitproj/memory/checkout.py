"""A project as one folder holds it: reading it, and the one path by which its files change."""

import json
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from gitproj import clock, text
from gitproj.errors import GitError, GitprojError, StateError
from gitproj.git import worktrees
from gitproj.git.repo import Head
from gitproj.light_typing import NamedTuple
from gitproj.memory import intake
from gitproj.memory.index import rows
from gitproj.memory.index.indexer import Indexer
from gitproj.memory.location import Location
from gitproj.memory.rules import Memory, Scan
from gitproj.memory.trust import proof_of, reconsider
from gitproj.memory.view import View
from gitproj.state.database import AMONG
from gitproj.state.index import Origin
from gitproj.state.registry import Registered
from gitproj.store import folder
from gitproj.store.entry import Entry, Kind, Source, new_id
from gitproj.store.lock import COMMAND_WAIT
from gitproj.store.render import File

# An assistant is waiting during these. What is not done by then is left for later.
HURRIED_GIT_SECONDS = 2.0
GLANCE_SECONDS = 0.6
# SQLite uses the partial index on these only for a query that repeats its condition.
_OWN_FAULTY_FILES = "files WHERE place = '' AND (problem != '' OR secrets)"


class Drop(NamedTuple):
    """A log file that leaves `log/`."""

    name: str
    lines: list[Entry]
    private: bool


class Change:
    """What one step writes and removes."""

    def __init__(self) -> None:
        self.writes: list[File] = []
        self.removes: list[str] = []
        # Entries that are made in this checkout by this step.
        self.made: list[Entry] = []
        self.drops: list[Drop] = []

    def add(self, file: File) -> Entry:
        self.writes.append(file)
        self.made += file.entries
        return file.entries[0]

    def replace(self, name: str, file: File | None) -> None:
        if file:
            self.writes.append(file)
        if not file or file.name != name:
            self.removes.append(name)


class Checkout(Location):
    """Reading changes nothing but the index."""

    def __init__(self, project: Registered, root: str | None = None) -> None:
        super().__init__(project, root)
        # Whether what is read here reaches a model.
        self.for_assistant = False
        self._last_stamp = ""

    def hurry(self) -> Checkout:
        """From now on, give git no longer than a hook may."""
        self.git.deadline = self.git.deadline or time.monotonic() + HURRIED_GIT_SECONDS
        return self

    def sibling(self, key: str) -> Checkout:
        """The project in another worktree, by that checkout's key or root."""
        if key in (self.key, self.root):
            return self
        other = Checkout(self.project, key)
        other.for_assistant = self.for_assistant
        other.git.deadline = self.git.deadline
        return other

    def siblings(self, keys: Iterable[str]) -> list[Checkout]:
        """The other checkouts among `keys` that still have a `.ankita/`, and still belong to this repository."""
        found = []
        for key in sorted(set(keys) - {self.key}):
            other = self.sibling(key)
            same_clone = self.repo and other.repo and other.repo.common_dir == self.repo.common_dir
            if same_clone and os.path.isdir(other.store.path):
                found.append(other)
        return found

    def owner_of(self, entry: Entry) -> Checkout:
        """The checkout whose files hold an entry of this one's view."""
        return self.sibling(entry.worktree) if entry.worktree else self

    @cached_property
    def indexer(self) -> Indexer:
        return Indexer(self)

    def _refresh(self, *, thorough: bool, seconds: float = math.inf) -> bool:
        with suppress(GitError):  # it is tried again at the next reading
            try:
                reconsider(self)
            except StateError as error:
                self.memory_index.work_in_memory(error)
                reconsider(self)
        return self.indexer.refresh(thorough=thorough, seconds=seconds)

    def view(self, *, safe: bool = False, thorough: bool = True) -> View:
        """The memory as it is shown here. For an assistant it is always `safe`.

        Unless it is `thorough`, an old file that was edited in place may be as it was: ask `View.is_stale`.
        """
        self._refresh(thorough=thorough)
        return self.as_indexed(safe=safe or self.for_assistant)

    def as_indexed(self, *, safe: bool) -> View:
        """For a caller that has just read the memory."""
        return View(self, self.indexer, safe=safe)

    def glance(self) -> View:
        """An assistant's view, in a time that does not grow with the store. It may be incomplete."""
        complete = self._refresh(thorough=False, seconds=GLANCE_SECONDS)
        return View(self, self.indexer, safe=True, complete=complete)

    def load(self) -> Memory:
        """All that this checkout's own files hold."""
        self._refresh(thorough=True)
        return self.indexed(folder.ALL_FOLDERS)

    def visible(self, memory: Memory) -> Memory:
        """What of `memory` whoever asks may be shown: for an assistant, nothing that is held back."""
        return memory.without_held() if self.for_assistant else memory

    def tracked_under(self, path: str) -> set[str]:
        """As `index.tracked`. Reading a large index is slow, so the answer is kept until git's index changes."""
        if not self.repo:
            return set()
        memo = f"tracked {path} {self.key}"
        stamp = self.git_index.stamp()
        last_stamp, names = self.records.memo(memo) or (None, [])
        if last_stamp != stamp:
            names = sorted(self.git_index.tracked(path))
            with suppress(StateError):
                self.records.save_memo(memo, (stamp, names))
        return set(names)

    def indexed(self, folders: Iterable[str]) -> Memory:
        """What these folders held when the index last looked."""
        index = self.memory_index
        condition = "place = '' AND file > ?1 || '/' AND file < ?1 || '0' ORDER BY file, key"
        scan = Scan([entry for name in folders for entry in rows.select(index, condition, name).values()])
        scan.problems = self.problems()
        scan.with_secrets = set(index.column(f"SELECT name FROM {_OWN_FAULTY_FILES} AND secrets"))
        return Memory(scan, self.undone_ids())

    def problems(self) -> dict[str, str]:
        """Why each file or folder that cannot be read cannot, by name."""
        sql = f"SELECT name, problem FROM {_OWN_FAULTY_FILES} AND problem != ''"
        return self.indexer.own.problems | dict(self.memory_index.rows(sql))

    def described_problems(self) -> list[str]:
        """A file's name, and an error in it, are words that a stranger may have chosen: an assistant gets a count."""
        problems = list(self.problems().values())
        if problems and self.for_assistant:
            return [f"{text.count(len(problems), 'file')} that cannot be read; `gitproj doctor` tells the user why"]
        return problems

    @property
    def was_read(self) -> bool:
        return "indexer" in self.__dict__

    def file(self, memory: Memory, name: str) -> File:
        return File(name, self.store.read_bytes(name) or b"", tuple(memory.by_file.get(name, ())))

    def take_in(self) -> None:
        """After reading: put on record what people typed into the files, so that it can be restored. Never fails."""
        with suppress(GitprojError, OSError):
            intake.join_ledger(self)
        with suppress(GitprojError, OSError):
            intake.take_in(self)

    def prepare(self) -> None:
        """Make `.ankita/`, or repair the file that hides it from git; but never so that `git stash pop` would fail."""
        was_emptied = not self.store.exists(".gitignore") and not self.store.exists(".lock")
        if was_emptied and self.repo and not folder.tokens_at(self.root):
            was_used = not self.key or self.key in self.records.checkouts_active_since("")
            if was_used and worktrees.is_stashed(self.git, self.git_index.prefix + ".gitignore"):
                hint = "run `git stash pop`; or `git stash drop`, if you no longer want that stash"
                raise GitprojError(
                    f"{self.store.path} is in a stash, which writing here would keep from coming back", hint
                )
        self.store.prepare()

    @contextmanager
    def locked(self, wait: float = COMMAND_WAIT) -> Iterator[None]:
        """No other gitproj process changes the files until the block ends."""
        self.prepare()
        with self.store.locked(wait):
            self._last_stamp = ""
            yield
            for name in self.indexer.own.leftovers:
                self.store.remove(name)

    @contextmanager
    def writing(self, wait: float = COMMAND_WAIT) -> Iterator[Memory]:
        with self.locked(wait):
            memory = self.load()
            self.take_in()
            yield memory

    def new_entry(self, kind: Kind, text: str, head: Head, source: Source | None = None) -> Entry:
        self._last_stamp = clock.after(self._last_stamp or self.records.last_stamp())
        return Entry(new_id(), kind, self._last_stamp, text, head.branch, head.commit[:12]).tagged(source)

    def apply(self, change: Change, also_record: Callable[[], None] | None = None) -> None:
        """Call under the lock, after reading. Where the state folder cannot be written, the files still are.

        New files come first and removals last, so a kill may leave an entry in two files, but never in none.
        """
        written = {file.name for file in change.writes}
        removes = [name for name in change.removes if name not in written]
        dropped = [drop.name for drop in change.drops]
        entries = [entry for file in change.writes for entry in file.entries]
        # Rewriting a stranger's file does not make its entries this user's.
        held = {entry.id for entry in entries if self._is_held(entry)}
        own = [entry for entry in entries if entry.id not in held]
        current = self.indexer.own.current_folders({os.path.dirname(name) for name in (*written, *removes, *dropped)})
        # First, or a kill would leave files that look like a stranger's.
        with suppress(StateError), self.ledger.change():
            self.ledger.note_written(own)
            self.ledger.note_strangers(entry for entry in entries if entry.id in held)
        with suppress(StateError):
            self._spare_copies([*written, *removes], change.writes)
        self._write_all(change.writes)
        try:
            with self.records.change():
                copied = [file for file in change.writes if held.isdisjoint(entry.id for entry in file.entries)]
                self.copies.keep(self.key, map(intake.without_secrets, copied))
                self.copies.forget(self.key, removes + dropped)
                self.records.accept(own)
                self.records.note_activity(self.key, change.made)
                for drop in change.drops:
                    self.copies.drop(self.key, drop.lines, drop.private)
                if also_record:
                    also_record()
        except StateError:
            recorded = False
            for entry in own:
                self.store.add_proof(proof_of(self.project.token, entry))
        else:
            recorded = True
            removes += dropped  # old log files go only once their lines are saved
        for name in removes:
            self.store.remove(name)
        self.indexer.note_written(change.writes, removes, current, settled=recorded and not held)

    def _spare_copies(self, names: list[str], writes: list[File]) -> None:
        # Not the files that a person has just typed over.
        sql = f"SELECT name FROM files WHERE place = '' AND name IN {AMONG} AND folder != 'log' AND origin != ?"
        for name in self.memory_index.column(sql, json.dumps(names), Origin.MADE_HERE):
            from gitproj.memory import namesakes

            namesakes.before_changing(self, name, writes)

    def _is_held(self, entry: Entry) -> bool:
        return bool(self.memory_index.value("SELECT min(held) FROM entries WHERE id = ?", entry.id))

    def _write_all(self, files: list[File]) -> None:
        created = []
        try:
            for file in files:
                replacing = self.store.exists(file.name)
                # A new file need not wait for the disk: its copy in the state folder does.
                self.store.write(file, durable=replacing)
                if not replacing:
                    created.append(file.name)
        except BaseException:
            for name in created:
                self.store.remove(name)
            raise
