"""A branch's past, as its reflog tells it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gitproj.git.repo import Repo
from gitproj.git.run import Git

_RENAMED = r"(?i)branch: renamed refs/heads/(\S+) to "
_CREATED = r"(?:0+ )?(?P<commit>\w+) [^\t\n]*?(?P<seconds>\d+) [-+]\d{4}}?\tbranch: Created from"


class Past(NamedTuple):
    """Empty where git keeps no reflog."""

    earlier_names: tuple[str, ...] = ()
    # In seconds. None if the reflog no longer reaches back to the branch's creation.
    created: int | None = None
    # The commit at which it was created.
    began_at: str = ""
    # The reflog itself, in which each commit that the branch has pointed to is spelled out.
    text: str = ""


def past_of(git: Git, repo: Repo, branch: str) -> Past:
    text = ""
    if os.path.isdir(os.path.join(repo.common_dir, "reftable")):
        shape = ("--date=raw", "--format=%H %gd%x09%gs", "--no-show-signature")
        lines = git.text("log", "--walk-reflogs", *shape, f"refs/heads/{branch}", "--", allow=(128,)).splitlines()
        text = "\n".join(reversed(lines))
    else:
        with suppress(OSError), open(os.path.join(repo.common_dir, "logs", "refs", "heads", branch), "rb") as file:
            text = os.fsdecode(file.read())
    renames = tuple(re.findall(_RENAMED, text)) if "renamed" in text else ()
    if first := re.match(_CREATED, text):
        return Past(renames, int(first["seconds"]), first["commit"], text)
    return Past(renames, text=text)


def branch_tips(git: Git, merged_into: Sequence[str] = ()) -> dict[str, str]:
    """Each local branch's commit. With `merged_into`, only of those that one of these commits contains."""
    options = [f"--merged={commit}" for commit in merged_into]
    listing = git.text("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", *options, "refs/heads/")
    return {name: commit for commit, _, name in (line.partition(" ") for line in listing.split("\n") if line)}
