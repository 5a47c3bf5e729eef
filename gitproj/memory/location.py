"""A project in one folder: its files, its repository, and the private databases that go with it."""

import os
from contextlib import suppress
from functools import cached_property

from gitproj.errors import GitError, GitprojError
from gitproj.git import worktrees
from gitproj.git.index import Index
from gitproj.git.repo import Head, Repo, find_repo
from gitproj.git.run import Git
from gitproj.memory.branches import Branch
from gitproj.state.copies import Copies
from gitproj.state.homes import state_path
from gitproj.state.index import MemoryIndex
from gitproj.state.ledger import Ledger, ledger_path
from gitproj.state.records import Records
from gitproj.state.registry import Registered
from gitproj.state.turns import Turns
from gitproj.state.undos import Undos
from gitproj.store import folder


class Location:
    def __init__(self, project: Registered, root: str | None = None) -> None:
        self.project = project
        self.root = root or project.root
        # Empty for the registered root, which may move.
        self.key = "" if self.root == project.root else self.root
        self.store = folder.Store(self.root)
        self.git = Git(self.root)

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
    def memory_index(self) -> MemoryIndex:
        return MemoryIndex(self.project.id, self.root)

    @cached_property
    def ledger(self) -> Ledger:
        if self.repo:
            return Ledger(ledger_path(self.repo.common_dir))
        return Ledger(state_path("projects", self.project.id, "ledger.db"))

    @cached_property
    def repo(self) -> Repo | None:
        return find_repo(self.root)

    def require_repo(self) -> Repo:
        if not self.repo:
            raise GitprojError(f"{self.root} is not in a git repository", "run `git init` there first")
        return self.repo

    @property
    def git_index(self) -> Index:
        return Index(self.git, self.require_repo(), folder.NAME)

    def head(self) -> Head:
        with suppress(GitError):
            if self.repo:
                return self.repo.head(self.git)
        return Head()

    def branch(self) -> Branch:
        return Branch(self.git, self.repo, self.head().branch)

    def undone_ids(self) -> set[str]:
        """What was undone in this clone, by any user."""
        return self.undos.undone_ids() | self.ledger.undone_ids()

    def other_roots(self) -> list[str]:
        """The project's root in each other worktree that has a `.ankita/`."""
        if not self.repo:
            return []
        prefix = self.repo.prefix(self.root)
        roots = [os.path.normpath(os.path.join(top, prefix)) for top in worktrees.other_tops(self.repo)]
        return [root for root in roots if os.path.isdir(os.path.join(root, folder.NAME))]
