"""Finding a repository and its HEAD. Hooks do this at every prompt, so the common cases start no process."""

import os
from collections.abc import Sequence
from contextlib import suppress

from gitproj.errors import GitError
from gitproj.git.run import Git, decode
from gitproj.light_typing import NamedTuple
from gitproj.paths import resolve, same_folder, upward

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "BISECT_LOG": "bisect",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Any other remote may be a stranger's fork.
TEAM_REMOTES = ("origin", "upstream")
# The names under which teams usually keep the branch that they merge into.
TRUNK_NAMES = ("main", "master", "trunk", "develop")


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
        if branch in (".invalid", target):  # reftable
            branch = git.text("symbolic-ref", "-q", "HEAD", allow=(1,)).removeprefix("refs/heads/")
        elif (commit := self._stored_ref(f"refs/heads/{branch}")).isalnum():
            return Head(branch, commit)
        try:
            return Head(branch, git.text("rev-parse", "-q", "--verify", "HEAD", allow=(1,)))
        except GitError:
            return Head(branch)

    def _stored_ref(self, name: str) -> str:
        """What the ref's own file holds, or else its line in `packed-refs`. Empty if there is neither."""
        if loose := _first_line(os.path.join(self.common_dir, name)):
            return loose
        packed = os.path.join(self.common_dir, "packed-refs")
        if not os.path.isfile(packed):
            return ""
        ending = b" " + os.fsencode(name) + b"\n"
        with suppress(OSError), open(packed, "rb") as file:
            for line in file:
                if line.endswith(ending):
                    return decode(line.removesuffix(ending))
        return ""

    def has_reftable(self) -> bool:
        """Whether refs and reflogs are in tables that only git can read."""
        return os.path.isdir(os.path.join(self.common_dir, "reftable"))

    def operation(self, git: Git) -> str | None:
        """The merge, rebase or the like that is in progress."""
        for name, operation in _OPERATIONS.items():
            if os.path.exists(os.path.join(self.git_dir, name)):
                return operation
        if self.has_reftable():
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
                return decode(file.readline(4096)).strip()
    return ""


def repo_at(folder: str) -> Repo | None:
    """The repository whose work tree has `folder` as its top."""
    dot_git = git_dir = os.path.join(folder, ".git")
    if pointer := _first_line(dot_git):
        git_dir = resolve(os.path.join(folder, pointer.removeprefix("gitdir: ")))
    if not os.path.exists(os.path.join(git_dir, "HEAD")):
        return None
    common = _first_line(os.path.join(git_dir, "commondir"))
    # Any folder can claim to be a worktree. It is one when the repository names it too.
    if common and (named := _first_line(os.path.join(git_dir, "gitdir"))):
        top, name = os.path.split(resolve(os.path.join(git_dir, named)))
        if name == ".git" and same_folder(top, folder):
            return Repo(folder, git_dir, resolve(os.path.join(git_dir, common)))
    return Repo(folder, git_dir, git_dir)


def find_repo(folder: str) -> Repo | None:
    """The repository around a resolved path. One in the home folder holds dotfiles, and does not count."""
    home = resolve(os.path.expanduser("~"))
    for place in upward(folder):
        if same_folder(place, home):
            break
        if repo := repo_at(place):
            return repo
    return None


def has_commit(git: Git, commit: str) -> bool:
    return commit.isalnum() and bool(git.text("rev-parse", "-q", "--verify", commit + "^{commit}", allow=(1,)))


def ref_tips(git: Git, *folders: str, merged_into: Sequence[str] = ()) -> dict[str, str]:
    """The commit of each ref in these folders, by its full name; with `merged_into`, if one of those contains it."""
    options = [f"--merged={commit}" for commit in merged_into]
    listing = git.text("for-each-ref", "--format=%(refname) %(objectname)", *options, *folders)
    return dict(row.split(" ") for row in listing.split("\n") if row)


class _Branches(NamedTuple):
    """`tips` has the commit of each local branch and each branch of the team's remotes, by its full name."""

    tips: dict[str, str]
    remote_defaults: list[str]

    def tips_of(self, names: Sequence[str]) -> list[str]:
        places = ["refs/heads", *(f"refs/remotes/{remote}" for remote in TEAM_REMOTES)]
        refs = [f"{place}/{name}" for place in places for name in names]
        return sorted({self.tips[ref] for ref in refs if ref in self.tips})


def _branches(git: Git) -> _Branches:
    remotes = [f"refs/remotes/{remote}/" for remote in TEAM_REMOTES]
    listing = git.text("for-each-ref", "--format=%(symref):%(refname):%(objectname)", "refs/heads/", *remotes)
    branches = _Branches({}, [])
    for line in filter(None, listing.split("\n")):
        target, ref, commit = line.split(":")
        branches.tips[ref] = commit
        for remote in remotes:
            if ref == remote + "HEAD" and target.startswith(remote):
                branches.remote_defaults.append(target.removeprefix(remote))
    return branches


def default_branches(git: Git) -> list[str]:
    """The commits at the tip of the default branch, here and on the team's remotes."""
    branches = _branches(git)
    if branches.remote_defaults:
        return branches.tips_of(branches.remote_defaults)
    for name in TRUNK_NAMES:
        if tips := branches.tips_of([name]):
            return tips
    return []


def trusted_tips(git: Git, named: Sequence[str] = ()) -> list[str]:
    """The commits at the tips of the branches that the team merges into, here and on the team's remotes."""
    branches = _branches(git)
    if any(ref.startswith("refs/remotes/") for ref in branches.tips):
        for name in _following_forks(git) - set(named):
            branches.tips.pop(f"refs/heads/{name}", None)
    return branches.tips_of([*branches.remote_defaults, *TRUNK_NAMES, *named])


def _following_forks(git: Git) -> set[str]:
    """Local branches that follow another remote or a pull request. `gh pr checkout` can name one `develop`."""
    names = set()
    for line in git.text("config", "--get-regexp", r"^branch\..*\.(remote|merge)$", allow=(1,)).split("\n"):
        key, _, value = line.partition(" ")
        name, _, setting = key.removeprefix("branch.").rpartition(".")
        other_remote = setting == "remote" and value not in (*TEAM_REMOTES, ".")
        if other_remote or value.startswith(("refs/pull/", "refs/merge-requests/")):
            names.add(name)
    return names


def keep_in_sparse_cone(git: Git, path: str) -> None:
    """git deletes ignored folders outside a sparse checkout's cone. `path` is relative to the top, where `git` runs."""
    if git.text("config", "--bool", "core.sparseCheckout", allow=(1,)) == "true":
        cone = git.text("config", "--bool", "core.sparseCheckoutCone", allow=(1,)) == "true"
        git("sparse-checkout", "add", "--stdin", stdin=os.fsencode(path if cone else f"/{path}/") + b"\n")
