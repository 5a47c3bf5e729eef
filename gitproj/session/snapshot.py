"""Finding the files that a turn changed, by comparing the work tree at its prompt and at its end."""

import os
import stat
import time
import zlib
from contextlib import suppress
from datetime import datetime

from gitproj.errors import GitprojError
from gitproj.git import changes
from gitproj.git.repo import Repo, repo_at
from gitproj.git.run import Git, Running
from gitproj.light_typing import Any, NamedTuple
from gitproj.memory.checkout import Checkout
from gitproj.store import folder
from gitproj.store.files import read_regular

# Dirty files are also compared by content, so that one which was only touched does not count. Within these limits.
_CHECKSUM_FILE_BYTES = 1_000_000
_CHECKSUM_TOTAL_BYTES = 8_000_000
_CHECKSUM_FILES = 200
MAX_PLAIN_FILES = 60_000
# Left for finishing a snapshot, however long the work beside it took.
_FINISHING_SECONDS = 0.5
# A plain folder has no ignore rules to go by.
_VERSION_CONTROL = (folder.NAME, ".git", ".hg", ".svn")
_INSTALLED = ("node_modules", ".venv", "venv", ".tox")
_CACHES = ("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".DS_Store")
_NOT_WORK = frozenset((*_VERSION_CONTROL, *_INSTALLED, *_CACHES, ".claude", ".codex", ".gemini"))


class TooLarge(GitprojError):
    """The work tree cannot be compared while an assistant waits."""


class Print(NamedTuple):
    """What a file is compared by. The defaults stand for one that is not there."""

    mode: int = 0
    size: int = 0
    modified: int = 0
    checksum: int | None = None

    def has_same_stat(self, other: Print) -> bool:
        return self._replace(checksum=None) == other._replace(checksum=None)

    def is_same(self, other: Print | None) -> bool:
        if other is None:
            return False
        has_same_content = self.checksum is not None and self.checksum == other.checksum and self.mode == other.mode
        return has_same_content or self == other


class Snapshot(NamedTuple):
    # In a repository, the files that differ from HEAD. In a plain folder, all of them.
    files: dict[str, Print]
    in_git: bool
    commit: str
    # The size of HEAD's reflog.
    reflog: int | None
    seconds: int


def restored(saved: Any) -> Snapshot | None:
    """From its JSON. The first release saved a mapping."""
    if not saved:
        return None
    found = Snapshot(**saved) if isinstance(saved, dict) else Snapshot(*saved)
    return found._replace(files={path: Print(*values) for path, values in found.files.items()})


class _Printer:
    def __init__(self, checkout: Checkout, known: dict[str, Print]) -> None:
        self.root = checkout.root
        self.known = known
        self.git = checkout.git
        self.files_left = _CHECKSUM_FILES
        self.bytes_left = _CHECKSUM_TOTAL_BYTES

    def __call__(self, path: str, *, checksum: bool = True) -> Print:
        if self.git.deadline and time.monotonic() > self.git.deadline:
            raise GitprojError("the time ran out while comparing files")
        full = f"{self.root}/{path}"
        try:
            status = os.lstat(full)
        except OSError:
            return Print()
        if stat.S_ISDIR(status.st_mode):
            return Print(status.st_mode)
        made = Print(status.st_mode, status.st_size, status.st_mtime_ns)
        if (old := self.known.get(path)) and old.has_same_stat(made):
            return old
        if checksum and self.files_left and status.st_size <= self.bytes_left:
            with suppress(OSError, ValueError):
                made = made._replace(checksum=zlib.crc32(read_regular(full, _CHECKSUM_FILE_BYTES)))
                self.files_left -= 1
                self.bytes_left -= status.st_size
        return made


def _dirty(git: Git, repo: Repo, status: Running, inside: str = "") -> dict[str, str]:
    """With the dirty files of submodules and nested repositories in place of their folders."""
    found: dict[str, str] = {}
    for path, letters in changes.dirty_paths(status, repo.prefix(git.folder)).items():
        full = f"{git.folder}/{path}"
        if path and os.path.exists(f"{full}/.git") and not os.path.islink(full) and (inner := repo_at(full)):
            if inner.common_dir != repo.common_dir and not folder.tokens_at(full):
                inner_git = Git(full, git.deadline)
                found |= _dirty(inner_git, inner, changes.start_status(inner_git), f"{inside}{path}/")
        else:
            found[inside + path] = letters
    return found


def _walk(root: str, printer: _Printer) -> dict[str, Print]:
    found: dict[str, Print] = {}
    folders = [""]
    while folders:
        if len(found) > MAX_PLAIN_FILES:
            raise TooLarge(f"{root} has over {MAX_PLAIN_FILES:,} files and no git; only edit tools' changes are logged")
        inside = folders.pop()
        with suppress(OSError):
            for child in list(os.scandir(f"{root}/{inside}")):
                if child.name in _NOT_WORK:
                    continue
                made = printer(inside + child.name, checksum=False)
                if not child.is_dir(follow_symlinks=False) or child.is_junction():
                    found[inside + child.name] = made
                elif not folder.tokens_at(child.path):
                    folders.append(f"{inside}{child.name}/")
    return found


def _is_ignored(checkout: Checkout) -> bool:
    return checkout.require_repo().top != checkout.root and changes.is_ignored(checkout.git)


class Taking:
    """A snapshot that has been begun. git looks at the work tree while the caller does something else.

    Both steps raise GitprojError when git fails or the deadline passes.
    """

    def __init__(self, checkout: Checkout, earlier: Snapshot | None = None) -> None:
        self._checkout = checkout
        self._seconds = int(time.time())
        self.printer = _Printer(checkout, earlier.files if earlier else {})
        # The two letters that `git status` gives each of the finished snapshot's files.
        self.letters: dict[str, str] = {}
        in_git = checkout.repo and (earlier.in_git if earlier else not _is_ignored(checkout))
        self._status = changes.start_status(checkout.git) if in_git else None

    def finish(self) -> Snapshot:
        checkout = self._checkout
        if checkout.git.deadline:
            checkout.git.deadline = max(checkout.git.deadline, time.monotonic() + _FINISHING_SECONDS)
        if not self._status:
            return Snapshot(_walk(checkout.root, self.printer), False, "", None, self._seconds)
        repo = checkout.require_repo()
        self.letters = _dirty(checkout.git, repo, self._status)
        files = {path: self.printer(path) for path in self.letters}
        return Snapshot(files, True, checkout.head().commit, changes.reflog_size(repo), self._seconds)


def as_of(checkout: Checkout, at: str) -> Snapshot:
    """For a worktree that a turn came to after its prompt: what a snapshot then would have held, by files' times."""
    now = Taking(checkout).finish()
    seconds = datetime.fromisoformat(at).timestamp()
    older = {path: made for path, made in now.files.items() if made.mode and made.modified < seconds * 1e9}
    reflog = changes.reflog_size_at(checkout.require_repo(), int(seconds))
    return now._replace(files=older, reflog=reflog, seconds=int(seconds))


def changed_since(checkout: Checkout, before: Snapshot) -> tuple[set[str], Snapshot]:
    """The changed paths, relative to the root, and the snapshot of now."""
    taking = Taking(checkout, before)
    after = taking.finish()
    changed = {path for path, new in after.files.items() if not new.is_same(before.files.get(path))}
    clean_now = before.files.keys() - after.files.keys()
    changed |= {path for path in clean_now if not taking.printer(path).is_same(before.files[path])}
    if after.in_git and (repo := checkout.repo):
        if changed and repo.operation(checkout.git):
            # What an unfinished merge brought in is staged, and not changed since.
            changed = {path for path in changed if not taking.letters.get(path, "??").endswith(" ")}
        if commits := _commits_made(checkout, repo, before, after):
            changed |= changes.committed_paths(checkout.git, commits) - before.files.keys()
    return changed, after


def _commits_made(checkout: Checkout, repo: Repo, before: Snapshot, after: Snapshot) -> list[str]:
    offset = before.reflog or 0
    if after.reflog is not None and after.reflog >= offset:
        return changes.commits_in_reflog(repo, offset) if after.reflog > offset else []
    if after.commit in ("", before.commit):
        return []
    return changes.commits_by_date(checkout.git, before.commit, before.seconds)
