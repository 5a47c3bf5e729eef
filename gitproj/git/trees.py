"""What commits hold and change under one folder. `prefix` is that folder, relative to the top, with its slash."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from gitproj.git import worktrees
from gitproj.git.history import RAW, RAW_LOG, Step, parse_raw
from gitproj.git.repo import ref_tips
from gitproj.git.run import Git
from gitproj.light_typing import NamedTuple

_LOG = (
    *RAW_LOG,
    "-c",
    "--format=%H %ct %B",
    "--date-order",
    "--full-history",
    "--no-notes",
    "--ignore-missing",
    "--stdin",
)
# As git, the forges and conventional commits word it.
_REVERT = r'(?m)\A(Revert "|revert[:(!])|^This reverts commit '


class Blob(NamedTuple):
    """One content of one file. `name` is relative to the folder."""

    name: str
    id: str


class Commit(NamedTuple):
    """A changed file is in both lists. A merge counts only what it changed against all its parents."""

    id: str
    seconds: int
    is_revert: bool
    before: list[Blob]
    after: list[Blob]


class Tips(NamedTuple):
    # Of local branches, and each worktree's HEAD.
    local: list[str]
    remote: list[str]
    # The top folder of each worktree.
    worktrees: list[str]


def _lines(rows: Iterable[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode()


def _before(steps: Iterable[Step]) -> list[Blob]:
    return [Blob(step.name, step.old) for step in steps if step.old]


def _after(steps: Iterable[Step]) -> list[Blob]:
    return [Blob(step.name, step.new) for step in steps if step.new]


def commits(git: Git, prefix: str, revisions: Sequence[str], subfolders: Sequence[str] = ()) -> list[Commit]:
    """Those that changed these subfolders, newest first. A revision is a commit, or `^COMMIT` to leave out its past.

    Without subfolders, those that changed the folder, back to where it began.
    """
    if subfolders:
        scope = ["--", *(f":(top,literal){prefix}{subfolder}/" for subfolder in subfolders)]
    else:
        scope = ["--remove-empty", "--", f":(top,literal){prefix}"]
    fields = git.fields(*_LOG, *scope, stdin=_lines(revisions))
    found = []
    for heading, group in groupby(parse_raw(fields, prefix), lambda step: step.commit):
        commit, seconds, message = f"{heading} ".split(" ", 2)
        steps = list(group)
        found.append(
            Commit(commit, int(seconds or 0), bool(re.search(_REVERT, message)), _before(steps), _after(steps))
        )
    return found


def takes_back(git: Git, prefix: str, later: str, earlier: str) -> bool:
    """Whether one commit reverses all that another did outside the folder, as a revert does whatever its message."""

    def changed_lines(commit: str) -> tuple[set[bytes], set[bytes]]:
        """Those added and those deleted, with the names of their files."""
        options = ("-p", "-U0", "--root", "--no-prefix", "--no-renames", "--no-commit-id")
        patch = git("diff-tree", *options, commit, "--", ":(top)", f":(top,literal,exclude){prefix}")
        return set(re.findall(rb"(?m)^\+(?:\+\+ )?(.*)", patch)), set(re.findall(rb"(?m)^-(?:-- )?(.*)", patch))

    added, deleted = changed_lines(earlier)
    if not added:
        return False
    added_later, deleted_later = changed_lines(later)
    return added <= deleted_later and deleted <= added_later


def _differences(git: Git, prefix: str, pairs: Iterable[str]) -> list[Step]:
    """A pair is `COMMIT BASE`, or a commit that has no parent."""
    options = (*RAW, "-r", "--root", "--no-commit-id", "--stdin")
    return parse_raw(git.fields("diff-tree", *options, "--", f":(top,literal){prefix}", stdin=_lines(pairs)), prefix)


def files_at(git: Git, prefix: str, commit: str) -> set[Blob]:
    found = set()
    for row in git.fields("ls-tree", "-r", "-z", "--full-tree", commit, "--", prefix):
        about, path = row.split("\t", 1)
        _mode, _type, blob = about.split()
        found.add(Blob(path.removeprefix(prefix), blob))
    return found


def files_beyond(git: Git, prefix: str, base: str, others: Iterable[str]) -> set[Blob]:
    """What any of the other commits has, and `base` does not."""
    return set(_after(_differences(git, prefix, (f"{other} {base}" for other in others))))


def gone_from_work_tree(git: Git, prefix: str, commit: str) -> list[Blob]:
    """The commit's files that the work tree or the index no longer has."""
    fields = git.fields("diff-index", *RAW, "--diff-filter=D", commit, "--", f":(top,literal){prefix}")
    return _before(parse_raw(fields, prefix))


def tips(git: Git) -> Tips:
    found = Tips([], [], [])
    for ref, commit in ref_tips(git, "refs/heads/", "refs/remotes/").items():
        if ref.startswith("refs/heads/"):
            found.local.append(commit)
        else:
            found.remote.append(commit)
    for worktree in worktrees.listed(git):
        found.worktrees.append(worktree.top)
        if worktree.commit:
            found.local.append(worktree.commit)
    return found


def branch_tips(git: Git) -> dict[str, list[str]]:
    """By a branch's name, its commits here and on the remotes."""
    found: dict[str, list[str]] = {}
    for ref, commit in ref_tips(git, "refs/heads/", "refs/remotes/").items():
        found.setdefault(re.sub(r"^refs/(heads|remotes/[^/]+)/", "", ref), []).append(commit)
    return found


def commits_only_in(git: Git, commit: str, others: Sequence[str]) -> set[str]:
    revisions = [commit, *(f"^{other}" for other in others)]
    return set(git.text("rev-list", "--ignore-missing", "--stdin", stdin=_lines(revisions)).split())


class Stashed(NamedTuple):
    """Names of files in any of git's stashes."""

    changed: set[str]
    untracked: set[str]


def stashed(git: Git, prefix: str) -> Stashed:
    stashes = worktrees.stashes(git)
    changes = [f"{stash.commit} {stash.base}" for stash in stashes]
    untracked = [stash.untracked for stash in stashes if stash.untracked]
    return Stashed(
        changed={step.name for step in _differences(git, prefix, changes)},
        untracked={step.name for step in _differences(git, prefix, untracked)},
    )
