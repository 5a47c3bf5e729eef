"""A repository's work trees, and what git keeps from or for them."""

import os
from contextlib import suppress

from gitproj import paths
from gitproj.git.repo import Repo, repo_at
from gitproj.git.run import Git, decode


def other_tops(repo: Repo) -> list[str]:
    """The top folder of each other work tree that still exists."""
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


def is_stashed(git: Git, path: str) -> bool:
    """Whether a stash holds this ignored file, as after `git stash --all`. The path is relative to the top."""
    stashes = git.text("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--", allow=(128,)).split()
    asked = "".join(f"{stash}^3:{path}\n" for stash in stashes)
    return (
        bool(stashes)
        and "blob" in git.text("cat-file", "--batch-check=%(objecttype)", stdin=os.fsencode(asked)).split()
    )
