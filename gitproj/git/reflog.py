"""A branch's past, as its reflog tells it."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from gitproj.git.repo import Repo
from gitproj.git.run import Git

_RENAMED = r"(?i)branch: renamed refs/heads/(\S+) to "
_CREATED = "branch: Created from"


class Past(NamedTuple):
    """Empty where git keeps no reflog."""

    earlier_names: tuple[str, ...] = ()
    # In seconds. None if the reflog no longer reaches back to the branch's creation.
    created: int | None = None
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
    first = re.match(r"[^\t\n]*?(\d+) [-+]\d{4}}?\t(.*)", text)
    created = int(first[1]) if first and first[2].startswith(_CREATED) else None
    renames = re.findall(_RENAMED, text) if "renamed" in text else ()
    return Past(tuple(renames), created, text)
