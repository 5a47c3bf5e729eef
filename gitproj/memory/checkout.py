"""A project as one folder holds it, and the one path by which its files change."""

import math
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from gitproj import clock
from gitproj.errors import GitError, GitprojError, StateError
from gitproj.git.index import Index
from gitproj.git.repo import Head, Repo, find_repo
from gitproj.git.run import Git
from gitproj.memory.branches import Branch
from gitproj.memory.view import Memory
from gitproj.state.copies import Copies
from gitproj.state.homes import state_path
from gitproj.state.ledger import Ledger, ledger_path
from gitproj.state.records import Records
from gitproj.state.registry import Registered
from gitproj.state.turns import Turns
from gitproj.state.undos import Undos
from gitproj.store import folder
from gitproj.store.entry import Entry, Kind, Source, new_id
from gitproj.store.lock import COMMAND_WAIT
from gitproj.store.render import File

# An assistant is waiting during these. What is not done by then is left for later.
HURRIED_GIT_SECONDS = 2.0
HURRIED_READ_SECONDS = 2.0


class Change:
    """What one step writes and removes."""

    def __init__(self) -> None:
        self.writes: list[File] = []
        self.removes: list[str] = []
        # Entries that are made in this checkout by this step.
        self.made: list[Entry] = []
        # Log files that leave `log/`, with their lines and whether they were private.
        self.drops: list[tuple[list[Entry], bool]] = []

    def add(self, file: File) -> Entry:
        self.writes.append(file)
        self.made += file.entries
        return file.entries[0]

    def replace(self, name: str, file: File | None) -> None:
        if file:
            self.writes.append(file)
        if not file or file.name != name:
            self.removes.append(name)


class Checkout:
    def __init__(self, project: Registered, root: str | None = None) -> None:
        self.project = project
        self.root = root or project.root
        self.key = "" if self.root == project.root else self.root
        cache = state_path("projects", project.id, "cache", format(zlib.crc32(ascii(self.key).encode()), "08x"))
        self.store = folder.Store(self.root, cache)
        self.git = Git(self.root)
        # Whether what is read here reaches a model.
        self.for_assistant = False
        # Files that could not be read, by name, as of the latest load.
        self.problems: dict[str, str] = {}
        self._held: set[str] = set()
        self._last_stamp = ""

    def hurry(self) -> Checkout:
        """From now on, keep to the deadlines of a hook."""
        self.git.deadline = self.git.deadline or time.monotonic() + HURRIED_GIT_SECONDS
        return self

    def sibling(self, key: str) -> Checkout:
        return self if key == self.key else Checkout(self.project, key)

    @cached_property
    def records(self) -> Records:
        return Records(self.project.id)

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.records)

    @cached_property
    def undos(self) -> Undos:
        return Undos(self.records)

    @cached_property
    def turns(self) -> Turns:
        return Turns(self.project.id)

    @cached_property
    def ledger(self) -> Ledger:
        if self.repo:
            return Ledger(ledger_path(self.repo.common_dir))
        return Ledger(state_path("projects", self.project.id, "ledger.db"))

    def branch(self) -> Branch:
        return Branch(self.git, self.repo, self.head().branch)

    def undone_ids(self) -> set[str]:
        """What was undone in this clone, by any user."""
        return self.undos.undone_ids() | self.ledger.undone_ids()

    @cached_property
    def repo(self) -> Repo | None:
        return find_repo(self.root)

    def require_repo(self) -> Repo:
        if not self.repo:
            raise GitprojError(f"{self.root} is not in a git repository", "run `git init` there first")
        return self.repo

    @property
    def index(self) -> Index:
        return Index(self.git, self.require_repo(), folder.NAME)

    def head(self) -> Head:
        with suppress(GitError):
            if self.repo:
                return self.repo.head(self.git)
        return Head()

    def load(self, folders: Iterable[str] = folder.ALL_FOLDERS, *, finished: bool = True) -> Memory:
        """Who needs no `finished` todos is spared the time to load them."""
        deadline = math.inf if self.git.deadline is None else time.monotonic() + HURRIED_READ_SECONDS
        scan = self.store.scan(folders, deadline, finished=finished)
        self.problems = scan.problems
        memory = Memory(scan, self.undone_ids(), set())
        # An undone closing opens its todo again, and so would a second file of a todo whose closing is left out.
        if scan.left_out and not memory.undone.union(memory.by_kind[Kind.TODO]).isdisjoint(scan.left_out):
            return self.load(folders)
        if scan.unsettled:
            from gitproj.memory.trust import settle

            memory.held = settle(self, memory)
        self._held = memory.held
        self.store.save_cache()
        return memory

    @contextmanager
    def writing(self, wait: float = COMMAND_WAIT, *, finished: bool = True) -> Iterator[Memory]:
        """The memory, which no other gitproj process changes until the block ends."""
        with self.store.locked(wait):
            self._last_stamp = ""
            memory = self.load(finished=finished)
            self.store.sweep()
            yield memory

    def file(self, memory: Memory, name: str) -> File:
        return File(name, self.store.read_bytes(name) or b"", tuple(memory.by_file.get(name, ())))

    def new_entry(self, kind: Kind, text: str, head: Head, source: Source | None = None) -> Entry:
        self._last_stamp = clock.after(self._last_stamp or self.records.last_stamp())
        return Entry(new_id(), kind, self._last_stamp, text, head.branch, head.commit[:12]).tagged(source)

    def apply(self, change: Change, also_record: Callable[[], None] | None = None) -> None:
        """Call while `writing`. Where the state folder cannot be written, the files still are.

        New files come first and removals last, so a kill may leave an entry in two files, but never in none.
        """
        from gitproj.memory.trust import without_secrets

        store, records = self.store, self.records
        self._write_all(change.writes)
        written = {file.name for file in change.writes}
        removes = [name for name in change.removes if name not in written]
        dropped = [lines[0].file for lines, _ in change.drops]
        recorded = False
        with suppress(StateError):
            with records.change():
                self.copies.keep(self.key, map(without_secrets, change.writes))
                self.copies.forget(self.key, removes + dropped)
                records.accept(entry for file in change.writes for entry in file.entries if entry.id not in self._held)
                records.note_activity(self.key, change.made)
                for lines, private in change.drops:
                    self.copies.drop(self.key, lines, private)
                if also_record:
                    also_record()
            recorded = True
        for file in change.writes:
            store.remember(file, settled=recorded and self._held.isdisjoint(entry.id for entry in file.entries))
        for name in removes + dropped * recorded:
            store.remove(name)
        store.save_cache()

    def _write_all(self, files: list[File]) -> None:
        created = []
        try:
            for file in files:
                replacing = self.store.exists(file.name)
                # A new file need not wait for the disk: its copy in the state folder does.
                self.store.write(file, durable=replacing)
                created += [file.name] * (not replacing)
        except BaseException:
            for name in created:
                self.store.remove(name)
            raise
