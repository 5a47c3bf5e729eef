"""The commits that added files to a folder, and what those commits say of themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitproj.git.history import RAW_LOG
from gitproj.git.run import Git

# Most questions are about recent commits, so history is read in growing steps. Their sum is the bound on the work.
_STEPS = (50, 450, 2500)
_LOG = (*RAW_LOG, "--format=%x01%H%x00%aN%x00%s", "--no-merges", "--date-order", "--remove-empty")


class Origin(NamedTuple):
    """A commit, with the blobs that it put into the folder and those that it took out."""

    commit: str
    author: str
    subject: str
    added: list[str]
    removed: list[str]


def batches(git: Git, folder: str, tips: Sequence[str], *, shallow: bool) -> Iterator[list[Origin]]:
    """The commits that changed `folder` (relative to the top), newest first. Stop asking, and git is not run again."""
    # Where a shallow clone's history is cut off, a commit seems to add every file.
    options = ["--min-parents=1"] if shallow else []
    skipped = 0
    for step in _STEPS:
        page = (f"--skip={skipped}", f"--max-count={step}")
        origins = _parse(git(*_LOG, *options, *page, *tips, "--", f":(top,literal){folder}"))
        yield origins
        if len(origins) < step:
            return
        skipped += step


def _parse(log: bytes) -> list[Origin]:
    origins: list[Origin] = []
    fields = iter(log.decode(errors="replace").split("\0"))
    for field in fields:
        row = field.lstrip("\n")
        if row.startswith("\x01"):
            origins.append(Origin(row.removeprefix("\x01"), next(fields), next(fields), [], []))
        elif row.startswith(":"):
            _old_mode, _new_mode, old_blob, new_blob, status = row.split()
            next(fields)  # the path
            if status != "D":
                origins[-1].added.append(new_blob)
            if status != "A":
                origins[-1].removed.append(old_blob)
    return origins
