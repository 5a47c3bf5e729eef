"""A branch's past, as its reflog tells it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from gitproj.git.repo import Repo, ref_tips
from gitproj.git.run import Git, decode
from gitproj.light_typing import NamedTuple

_LINE = r"(?:[0-9a-f]{40,} )?(?P<commit>[0-9a-f]{40,}) [^\t]*?(?P<seconds>\d+) [-+]\d{4}}?(?:\t(?P<action>.*))?"
_RENAMED = r"Branch: renamed refs/heads/(?P<old>\S+) to refs/heads/(?P<new>\S+)"
_BEGINNINGS = ("branch: Created from ", "Branch: copied ")


class Moment(NamedTuple):
    """Something happened between these times, in seconds. The reflog itself has only whole ones."""

    earliest: float
    latest: float


class Span(NamedTuple):
    """A time during which the branch had one name."""

    name: str
    # None if the reflog does not reach back that far.
    start: Moment | None = None
    # None for the name that it has now.
    end: Moment | None = None
    # That part of the reflog, which spells out each commit that the branch pointed to.
    log: str = ""


class Past(NamedTuple):
    # The latest first.
    spans: list[Span]
    # The commit at which it was checked out from a remote's branch of the same name, if it was.
    fetched_at: str = ""
    # It was made in this clone, and nothing has been committed on it.
    is_unused: bool = False


def _read(git: Git, repo: Repo, branch: str) -> tuple[list[str], float]:
    """The lines, oldest first; and the exact time of the last one, where a file's time gives it."""
    if repo.has_reftable():
        shape = ("--date=raw", "--format=%H %gd%x09%gs", "--no-show-signature")
        listing = git.text("log", "--walk-reflogs", *shape, f"refs/heads/{branch}", "--", allow=(128,))
        return listing.split("\n")[::-1], 0
    with suppress(OSError), open(os.path.join(repo.common_dir, "logs", "refs", "heads", branch), "rb") as file:
        return decode(file.read()).rstrip("\n").split("\n"), os.fstat(file.fileno()).st_mtime
    return [], 0


def _starts_anew(git: Git, line: re.Match[str], before: str) -> bool:
    """`git checkout -B` and `git branch -f` reuse a name when they leave the branch's commits behind."""
    old = re.match(_LINE, before)
    if not (old and line["action"].startswith("branch: Reset to ")):
        return False
    return git.text("merge-base", old["commit"], line["commit"], allow=(1, 128)) != old["commit"]


def past_of(git: Git, repo: Repo, branch: str) -> Past:
    lines, last_written = _read(git, repo, branch)
    spans: list[Span] = []
    name = branch
    end = None
    stop = len(lines)
    for number in reversed(range(len(lines))):
        # Only `branch: ` and `Branch: ` lines matter, and this spares the others the match.
        if "ranch: " not in lines[number] or not (line := re.match(_LINE, lines[number])) or not line["action"]:
            continue
        moment = Moment(int(line["seconds"]), int(line["seconds"]) + 1)
        if number == len(lines) - 1 and int(last_written) == moment.earliest:
            moment = Moment(last_written, last_written)
        span = Span(name, moment, end, "\n".join([line["commit"], *lines[number + 1 : stop]]))
        if (renamed := re.match(_RENAMED, line["action"])) and renamed["new"] == name:
            spans.append(span)
            name = renamed["old"]
            end = moment
            stop = number + 1
        elif line["action"].startswith(_BEGINNINGS) or (number and _starts_anew(git, line, lines[number - 1])):
            if re.fullmatch(rf"branch: .* \S+/{re.escape(name)}", line["action"]):
                return Past([*spans, span], fetched_at=line["commit"])
            return Past([*spans, span], is_unused=not any(map(_makes_a_commit, lines[number:])))
    return Past([*spans, Span(name, None, end, "\n".join(lines[:stop]))])


def _makes_a_commit(line: str) -> bool:
    _, _, action = line.partition("\t")
    return action.startswith(("commit", "cherry-pick", "am:", "revert"))


def branch_tips(git: Git, merged_into: Sequence[str] = ()) -> dict[str, str]:
    """Each local branch's commit. With `merged_into`, only of those that one of these commits contains."""
    tips = ref_tips(git, "refs/heads/", merged_into=merged_into)
    return {ref.removeprefix("refs/heads/"): commit for ref, commit in tips.items()}
