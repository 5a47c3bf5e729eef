"""Finding a repository and its HEAD. Hooks do this at every prompt, so the common cases start no process."""

import os
from contextlib import suppress
from typing import NamedTuple

from gitproj.errors import GitError
from gitproj.git.run import Git

_OPERATIONS = {
    "MERGE_HEAD": "merge", "rebase-merge": "rebase", "rebase-apply": "rebase", "BISECT_LOG": "bisect",
    "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert",
}  # fmt: skip


class Head(NamedTuple):
    """`branch` is empty when detached, and `commit` before the first commit."""

    branch: str = ""
    commit: str = ""


class Repo(NamedTuple):
    top: str
    git_dir: str
    common_dir: str

    def head(self, git: Git) -> Head:
        target = _first_line(os.path.join(self.git_dir, "HEAD"))
        branch = target.removeprefix("ref: refs/heads/")
        if target.isalnum():
            return Head("", target)
        if branch == ".invalid" or branch == target:  # reftable
            branch = git.text("symbolic-ref", "-q", "HEAD", allow=(1,)).removeprefix("refs/heads/")
        elif (commit := _first_line(os.path.join(self.common_dir, "refs", "heads", branch))).isalnum():
            return Head(branch, commit)
        try:
            return Head(branch, git.text("rev-parse", "-q", "--verify", "HEAD", allow=(1,)))
        except GitError:
            return Head(branch)

    def operation(self, git: Git) -> str | None:
        """The merge, rebase or the like that is in progress."""
        for name, operation in _OPERATIONS.items():
            if os.path.exists(os.path.join(self.git_dir, name)):
                return operation
        if os.path.isdir(os.path.join(self.common_dir, "reftable")):
            for name in ("CHERRY_PICK_HEAD", "REVERT_HEAD"):
                if git.text("rev-parse", "-q", "--verify", name, allow=(1,)):
                    return _OPERATIONS[name]
        return None

    def prefix(self, path: str) -> str:
        """Where `path` is in the work tree, as git spells it: empty, or ending in a slash."""
        return "" if path == self.top else os.path.relpath(path, self.top).replace(os.sep, "/") + "/"


def _first_line(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return os.fsdecode(file.readline(4096)).strip()
    return ""


def repo_at(folder: str) -> Repo | None:
    """The repository whose work tree has `folder` as its top."""
    dot_git = git_dir = os.path.join(folder, ".git")
    if pointer := _first_line(dot_git):
        git_dir = os.path.realpath(os.path.join(folder, pointer.removeprefix("gitdir: ")))
    if not os.path.exists(os.path.join(git_dir, "HEAD")):
        return None
    common = _first_line(os.path.join(git_dir, "commondir"))
    # Any folder can claim to be a worktree. It is one when the repository names it too.
    back = common and os.path.realpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "gitdir"))))
    return Repo(folder, git_dir, os.path.realpath(os.path.join(git_dir, common)) if back == dot_git else git_dir)


def find_repo(folder: str) -> Repo | None:
    """The repository around a resolved path. One in the home folder holds dotfiles, and does not count."""
    home = os.path.realpath(os.path.expanduser("~"))
    while folder != home:
        if repo := repo_at(folder):
            return repo
        folder, inner = os.path.dirname(folder), folder
        if folder == inner:
            break
    return None


def has_commit(git: Git, commit: str) -> bool:
    return commit.isalnum() and bool(git.text("rev-parse", "-q", "--verify", commit + "^{commit}", allow=(1,)))


def default_branches(git: Git) -> list[str]:
    """The commits at the tip of the default branch, here and on its remote."""
    listing = git.text(
        "for-each-ref", "--format=%(refname) %(objectname) %(symref)",
        "refs/remotes/origin/HEAD", "refs/remotes/upstream/HEAD", "refs/remotes/origin/main",
        "refs/remotes/origin/master", "refs/heads",
    )  # fmt: skip
    refs = {name: rest for name, *rest in map(str.split, listing.splitlines())}
    remote = [ref for ref in ("refs/remotes/origin/HEAD", "refs/remotes/upstream/HEAD") if len(refs.get(ref, ())) > 1]
    names = [refs[ref][1].split("/", 3)[-1] for ref in remote]
    for name in ("main", "master", "trunk"):
        if not names and (f"refs/heads/{name}" in refs or f"refs/remotes/origin/{name}" in refs):
            names, remote = [name], [f"refs/remotes/origin/{name}"]
    return sorted({refs[ref][0] for ref in remote + [f"refs/heads/{name}" for name in names] if ref in refs})


def keep_in_sparse_cone(git: Git, path: str) -> None:
    """git deletes ignored folders outside a sparse checkout's cone. `path` is relative to the top, where `git` runs."""
    if git.text("config", "--bool", "core.sparseCheckout", allow=(1,)) == "true":
        cone = git.text("config", "--bool", "core.sparseCheckoutCone", allow=(1,)) == "true"
        git("sparse-checkout", "add", "--stdin", stdin=os.fsencode(path if cone else f"/{path}/") + b"\n")
