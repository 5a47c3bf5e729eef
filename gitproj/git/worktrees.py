"""A repository's work trees, and what git keeps from or for them."""

import os
from contextlib import suppress

from gitproj import paths
from gitproj.git import objects
from gitproj.git.repo import Repo, repo_at
from gitproj.git.run import Git, decode
from gitproj.light_typing import NamedTuple


class Worktree(NamedTuple):
    top: str
    # Empty before the first commit, and for a bare repository.
    commit: str
    # The full name of the branch that is checked out. Empty when HEAD is detached.
    ref: str


class Stash(NamedTuple):
    commit: str
    # Where HEAD was.
    base: str
    # The commit of its untracked and ignored files. Empty if it took none.
    untracked: str


def listed(git: Git) -> list[Worktree]:
    """Every work tree that git knows of, also one whose folder is gone."""
    found = []
    for block in git.text("worktree", "list", "--porcelain").split("\n\n"):
        facts = {name: value for name, _, value in (line.partition(" ") for line in block.split("\n"))}
        commit = facts.get("HEAD", "")
        found.append(Worktree(facts["worktree"], commit if commit.strip("0") else "", facts.get("branch", "")))
    return found


def other_tops(repo: Repo) -> list[str]:
    """The top folder of each other work tree that still exists. Hooks ask this, so it starts no process."""
    tops = [os.path.dirname(repo.common_dir)] if repo.git_dir != repo.common_dir else []
    linked = os.path.join(repo.common_dir, "worktrees")
    for name in sorted(os.listdir(linked)) if os.path.isdir(linked) else ():
        with suppress(OSError), open(os.path.join(linked, name, "gitdir"), "rb") as file:
            pointer = decode(file.readline(4096)).strip()
            tops.append(os.path.dirname(paths.resolve(os.path.join(linked, name, pointer))))
    others = (repo_at(top) for top in tops if not paths.same_folder(top, repo.top))
    return [other.top for other in others if other and paths.same_folder(other.common_dir, repo.common_dir)]


def exclude(repo: Repo, folder: str) -> None:
    """Have git ignore every folder of this name, on all branches and in all work trees of this clone."""
    path = os.path.join(repo.common_dir, "info", "exclude")
    line = os.fsencode(folder) + b"/"
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b") as file:
        file.seek(0)
        if line not in file.read().splitlines():
            file.write(b"\n# gitproj's entries are private until they are published.\n" + line + b"\n")


def stashes(git: Git) -> list[Stash]:
    listing = git.text("rev-list", "--walk-reflogs", "--parents", "--ignore-missing", "refs/stash", "--", allow=(128,))
    found = []
    for row in listing.splitlines():
        # Its parents are HEAD, the index and perhaps the untracked files.
        commit, base, _index, *third_parent = row.split()
        found.append(Stash(commit, base, next(iter(third_parent), "")))
    return found


def is_stashed(git: Git, path: str) -> bool:
    """Whether a stash holds this ignored file, as after `git stash --all`. The path is relative to the top."""
    names = [f"{stash.untracked}:{path}" for stash in stashes(git) if stash.untracked]
    return bool(names) and any(objects.resolve(git, names))
