"""What git knows about the work of one turn: the dirty files, and the commits that were made."""

import os
import re

from gitproj.git.repo import Repo
from gitproj.git.run import Git, Running, fields_of
from gitproj.store import folder


def start_status(git: Git) -> Running:
    """The memory is left out: it is no turn's work, and may be most of the files."""
    paths = (".", f":(exclude){folder.NAME}")
    return git.start("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *paths)


def dirty_paths(status: Running, prefix: str) -> dict[str, str]:
    """The two status letters of each changed or untracked path under git's folder, relative to it."""
    return {field[3 + len(prefix) :].rstrip("/"): field[:2] for field in fields_of(status.output())}


def is_ignored(git: Git) -> bool:
    return bool(git("check-ignore", ".", allow=(1,)))


def _reflog_path(repo: Repo) -> str:
    return os.path.join(repo.git_dir, "logs", "HEAD")


def reflog_size(repo: Repo) -> int | None:
    """None when HEAD's reflog is no plain file: it is switched off, not begun, or in a reftable."""
    try:
        return os.path.getsize(_reflog_path(repo))
    except OSError:
        return None


def reflog_size_at(repo: Repo, seconds: int) -> int | None:
    """The size that HEAD's reflog had just before that second."""
    if reflog_size(repo) is None:
        return None
    size = 0
    with open(_reflog_path(repo), "rb") as file:
        for line in file:
            when = re.search(rb" (?P<seconds>\d+) [-+]\d{4}(?:\t|$)", line)
            if when and int(when["seconds"]) >= seconds:
                break
            size += len(line)
    return size


def commits_in_reflog(repo: Repo, offset: int) -> list[str]:
    """`NEW OLD` for each commit made since the reflog had this size. Merges, pulls and checkouts are not among them."""
    with open(_reflog_path(repo), "rb") as file:
        file.seek(offset)
        lines = file.read().decode(errors="replace").split("\n")
    made = []
    for line in lines:
        ids, _, action = line.partition("\t")
        if action.startswith(("commit:", "commit (amend)", "commit (initial)", "revert:")) and ids.count(" ") > 1:
            old, new, _ = ids.split(" ", 2)
            made.append(f"{new} {old}" if old.strip("0") else new)
    return made


def commits_by_date(git: Git, old_head: str, since: int) -> list[str]:
    """The best guess without a reflog file: new commits on HEAD's own line, dated in the turn, and on no remote."""
    old = [old_head] if old_head else []
    listing = git.text(
        "rev-list", "--first-parent", "--no-merges", f"--max-age={since}", "HEAD", "--not", "--remotes", *old
    )
    return listing.split()


def committed_paths(git: Git, commits: list[str]) -> set[str]:
    """The paths that these commits changed under git's folder, relative to it."""
    options = ("--stdin", "-r", "-z", "--root", "--name-only", "--no-commit-id", "--no-renames", "--relative")
    return set(git.fields("diff-tree", *options, stdin="".join(f"{line}\n" for line in commits).encode()))
