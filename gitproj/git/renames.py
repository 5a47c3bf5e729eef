"""The names that a file has had."""

import os
from collections.abc import Iterable

from gitproj.git.run import Git, fields_of

_OPTIONS = ("--name-status", "--find-renames", "--diff-filter=R", "--relative", "-z")
_LOG_OPTIONS = ("--format=", "--no-show-signature", *_OPTIONS)


def _renames(fields: list[str]) -> list[tuple[str, str]]:
    """(old, new) from rows of `R100`, the old name and the new one."""
    rows = [field.lstrip("\n") for field in fields if field.strip()]
    return list(zip(rows[1::3], rows[2::3], strict=False))


def earlier_names(git: Git, path: str) -> list[str]:
    """Newest first, and relative to git's folder like `path`. A rename that is only staged counts."""
    staged = [old for old, new in _renames(git.fields("diff-index", "--cached", *_OPTIONS, "HEAD")) if new == path]
    name_at_head = next(iter(staged), path)
    committed = git.fields("log", "--follow", *_LOG_OPTIONS, "--", f":(literal){name_at_head}")
    return list(dict.fromkeys([*staged, *(old for old, _ in _renames(committed))]))


def renames_from(git: Git, paths: Iterable[str], commits: str) -> list[tuple[str, str]]:
    """(old, new) of every rename in those of the commits that changed one of these files or folders."""
    question = "".join(f"{line}\n" for line in (commits, "--", *(f":(literal){path}" for path in paths)))
    options = ("--stdin", "--ignore-missing", "--full-history", "--full-diff", "--no-follow", *_LOG_OPTIONS)
    # In a partial clone git would download files to compare them.
    output = git("log", *options, stdin=os.fsencode(question), env={"GIT_NO_LAZY_FETCH": "1"})
    return _renames(fields_of(output))
