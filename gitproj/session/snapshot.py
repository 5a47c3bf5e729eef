"""Finding the files that a turn changed, by comparing the work tree at its prompt and at its end."""

import os
import stat
import time
import zlib
from contextlib import suppress
from typing import TypedDict

from gitproj.errors import GitprojError
from gitproj.git import changes
from gitproj.git.repo import Repo, repo_at
from gitproj.git.run import Git
from gitproj.memory.checkout import Checkout
from gitproj.store import folder
from gitproj.store.files import read_regular

# Dirty files are also compared by content, so that one which was only touched does not count. Within these limits.
_CHECKSUM_FILE_BYTES = 1_000_000
_CHECKSUM_TOTAL_BYTES = 8_000_000
_CHECKSUM_FILES = 200
MAX_PLAIN_FILES = 60_000
# A plain folder has no ignore rules to go by.
_NOT_WORK = frozenset(
    (folder.NAME, ".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", "venv", ".tox", ".mypy_cache",
     ".pytest_cache", ".ruff_cache", ".cache", ".DS_Store", ".claude", ".codex", ".gemini")
)  # fmt: skip

# [mode, size, modified, checksum or None], and [] for a file that is not there.
Print = list[int | None]


class TooLarge(GitprojError):
    """The work tree cannot be compared while an assistant waits."""


class Snapshot(TypedDict):
    # In a repository, the files that differ from HEAD. In a plain folder, all of them.
    files: dict[str, Print]
    in_git: bool
    commit: str
    reflog: int | None
    seconds: int


class _Printer:
    def __init__(self, checkout: Checkout, known: dict[str, Print]) -> None:
        self.root, self.known, self.deadline = checkout.root, known, checkout.git.deadline
        self.files, self.bytes = _CHECKSUM_FILES, _CHECKSUM_TOTAL_BYTES

    def __call__(self, path: str, *, checksum: bool = True) -> Print:
        if self.deadline and time.monotonic() > self.deadline:
            raise GitprojError("the time ran out while comparing files")
        full = f"{self.root}/{path}"
        try:
            status = os.lstat(full)
        except OSError:
            return []
        if stat.S_ISDIR(status.st_mode):
            return [status.st_mode, 0, 0, None]
        made: Print = [status.st_mode, status.st_size, status.st_mtime_ns, None]
        if (old := self.known.get(path)) and old[:3] == made[:3]:
            return old
        if checksum and self.files and status.st_size <= self.bytes:
            with suppress(OSError, ValueError):
                made[3] = zlib.crc32(read_regular(full, _CHECKSUM_FILE_BYTES))
                self.files, self.bytes = self.files - 1, self.bytes - status.st_size
        return made


def _same(old: Print | None, new: Print) -> bool:
    return old == new or bool(old and new and new[3] is not None and (old[0], old[3]) == (new[0], new[3]))


def _dirty(git: Git, repo: Repo, inside: str = "") -> dict[str, str]:
    """With the dirty files of submodules and nested repositories in place of their folders."""
    found: dict[str, str] = {}
    for path, letters in changes.dirty_paths(git, repo.prefix(git.folder)).items():
        full = f"{git.folder}/{path}"
        if path and os.path.exists(f"{full}/.git") and not os.path.islink(full) and (inner := repo_at(full)):
            if inner.common_dir != repo.common_dir and not folder.tokens_at(full):
                found |= _dirty(Git(full, git.deadline), inner, f"{inside}{path}/")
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
                if not child.is_dir(follow_symlinks=False):
                    found[inside + child.name] = made
                elif not folder.tokens_at(child.path):
                    folders.append(f"{inside}{child.name}/")
    return found


def take(checkout: Checkout) -> Snapshot:
    """Raises GitprojError when git fails or the deadline passes."""
    repo = checkout.repo
    in_git = repo is not None and (repo.top == checkout.root or not changes.is_ignored(checkout.git))
    return _take(checkout, in_git, _Printer(checkout, {}))[0]


def _take(checkout: Checkout, in_git: bool, printer: _Printer) -> tuple[Snapshot, dict[str, str]]:
    seconds = int(time.time())
    if not (in_git and checkout.repo):
        return Snapshot(files=_walk(checkout.root, printer), in_git=False, commit="", reflog=None, seconds=seconds), {}
    dirty = _dirty(checkout.git, checkout.repo)
    files = {path: printer(path) for path in dirty}
    commit, reflog = checkout.head().commit, changes.reflog_size(checkout.repo)
    return Snapshot(files=files, in_git=True, commit=commit, reflog=reflog, seconds=seconds), dirty


def changed_since(checkout: Checkout, before: Snapshot) -> tuple[set[str], Snapshot]:
    """The changed paths, relative to the root, and the snapshot of now."""
    old = before["files"]
    printer = _Printer(checkout, old)
    after, letters = _take(checkout, before["in_git"], printer)
    changed = {path for path, new in after["files"].items() if not _same(old.get(path), new)}
    changed |= {path for path in old.keys() - after["files"].keys() if not _same(old[path], printer(path))}
    if after["in_git"] and (repo := checkout.repo):
        if changed and repo.operation(checkout.git):
            # What an unfinished merge brought in is staged, and not changed since.
            changed = {path for path in changed if letters.get(path, "??")[1] != " "}
        if commits := _commits_made(checkout, repo, before, after):
            changed |= changes.committed_paths(checkout.git, commits) - old.keys()
    return changed, after


def _commits_made(checkout: Checkout, repo: Repo, before: Snapshot, after: Snapshot) -> list[str]:
    if after["reflog"] is not None and after["reflog"] >= (offset := before["reflog"] or 0):
        return changes.commits_in_reflog(repo, offset) if after["reflog"] > offset else []
    if after["commit"] in ("", before["commit"]):
        return []
    return changes.commits_by_date(checkout.git, before["commit"], before["seconds"])
