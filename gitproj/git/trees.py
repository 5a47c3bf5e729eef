"""What commits hold and change under one folder. `prefix` is that folder, relative to the top, with its slash."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gitproj.git.run import Git

_RAW = ("--raw", "-z", "-r", "--root", "--no-abbrev", "--no-renames", "--no-relative", "--no-color")
_LOG = (
    "log",
    *_RAW,
    "-c",
    "--format=%x01%H %ct %B",
    "--encoding=UTF-8",
    "--date-order",
    "--full-history",
    "--no-follow",
    "--no-notes",
    "--no-show-signature",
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


def _commits(fields: list[str], prefix: str) -> Iterator[Commit]:
    """Read raw output, in which a row of `:MODES BLOBS STATUS` is followed by its path."""
    commit = Commit("", 0, False, [], [])
    rest = iter(fields)
    for field in rest:
        row = field.lstrip("\n")
        if row.startswith("\x01"):
            yield commit
            commit_id, seconds, message = row.removeprefix("\x01").split(" ", 2)
            commit = Commit(commit_id, int(seconds or 0), bool(re.search(_REVERT, message)), [], [])
        elif row.startswith(":"):
            *_, old, new, _status = row.split()
            name = next(rest).removeprefix(prefix)
            if old.strip("0"):
                commit.before.append(Blob(name, old))
            if new.strip("0"):
                commit.after.append(Blob(name, new))
    yield commit


def commits(git: Git, prefix: str, revisions: Sequence[str], subfolders: Sequence[str] = ()) -> list[Commit]:
    """Those that changed these subfolders, newest first. A revision is a commit, or `^COMMIT` to leave out its past.

    Without subfolders, those that changed the folder, back to where it began.
    """
    if subfolders:
        scope = ["--", *(f":(top,literal){prefix}{subfolder}/" for subfolder in subfolders)]
    else:
        scope = ["--remove-empty", "--", f":(top,literal){prefix}"]
    fields = git.fields(*_LOG, *scope, stdin=_lines(revisions))
    return [commit for commit in _commits(fields, prefix) if commit.before or commit.after]


def _differences(git: Git, prefix: str, pairs: Iterable[str]) -> Commit:
    """All together. A pair is `COMMIT BASE`, or a commit that has no parent."""
    options = (*_RAW, "--no-commit-id", "--stdin")
    return next(
        _commits(git.fields("diff-tree", *options, "--", f":(top,literal){prefix}", stdin=_lines(pairs)), prefix)
    )


def files_at(git: Git, prefix: str, commit: str) -> set[Blob]:
    found = set()
    for row in git.fields("ls-tree", "-r", "-z", "--full-tree", commit, "--", prefix):
        about, path = row.split("\t", 1)
        _mode, _type, blob = about.split()
        found.add(Blob(path.removeprefix(prefix), blob))
    return found


def files_beyond(git: Git, prefix: str, base: str, others: Iterable[str]) -> set[Blob]:
    """What any of the other commits has, and `base` does not."""
    return set(_differences(git, prefix, (f"{other} {base}" for other in others)).after)


def gone_from_work_tree(git: Git, prefix: str, commit: str) -> list[Blob]:
    """The commit's files that the work tree or the index no longer has."""
    fields = git.fields("diff-index", *_RAW, "--diff-filter=D", commit, "--", f":(top,literal){prefix}")
    return next(_commits(fields, prefix)).before


def _branch_refs(git: Git) -> dict[str, str]:
    """The commit of each local and remote branch, by its full name."""
    rows = git.text("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    return dict(row.split(" ") for row in rows.split("\n") if row)


def tips(git: Git) -> Tips:
    found = Tips([], [], [])
    for ref, commit in _branch_refs(git).items():
        if ref.startswith("refs/heads/"):
            found.local.append(commit)
        else:
            found.remote.append(commit)
    for row in git.text("worktree", "list", "--porcelain").split("\n"):
        label, _, value = row.partition(" ")
        if label == "worktree":
            found.worktrees.append(value)
        elif label == "HEAD" and value.strip("0"):
            found.local.append(value)
    return found


def branch_tips(git: Git) -> dict[str, list[str]]:
    """By a branch's name, its commits here and on the remotes."""
    found: dict[str, list[str]] = {}
    for ref, commit in _branch_refs(git).items():
        found.setdefault(re.sub(r"^refs/(heads|remotes/[^/]+)/", "", ref), []).append(commit)
    return found


def fork_points(git: Git, commit: str, others: Sequence[str]) -> list[str]:
    """The newest commits that `commit` shares with any of the others."""
    return git.text("merge-base", "--all", commit, *others, allow=(1,)).split() if others else []


def commits_only_in(git: Git, commit: str, others: Sequence[str]) -> set[str]:
    revisions = [commit, *(f"^{other}" for other in others)]
    return set(git.text("rev-list", "--ignore-missing", "--stdin", stdin=_lines(revisions)).split())


class Stashed(NamedTuple):
    """Names of files in any of git's stashes."""

    changed: set[str]
    untracked: set[str]


def stashed(git: Git, prefix: str) -> Stashed:
    changes, untracked = [], []
    for row in git.text("rev-list", "--walk-reflogs", "--parents", "refs/stash", "--", allow=(128,)).splitlines():
        stash, head, _index, *third_parent = row.split()
        changes.append(f"{stash} {head}")
        untracked += third_parent
    changed = _differences(git, prefix, changes)
    return Stashed(
        changed={blob.name for blob in changed.before + changed.after},
        untracked={blob.name for blob in _differences(git, prefix, untracked).after},
    )
