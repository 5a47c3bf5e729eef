"""The names that a file has had."""

from gitproj.git.run import Git

_OPTIONS = ("--name-status", "--find-renames", "--diff-filter=R", "--relative", "-z")


def _renames(fields: list[str]) -> list[tuple[str, str]]:
    """(old, new) from rows of `R100`, the old name and the new one."""
    rows = [field.lstrip("\n") for field in fields if field.strip()]
    return list(zip(rows[1::3], rows[2::3], strict=False))


def earlier_names(git: Git, path: str) -> list[str]:
    """Newest first, and relative to git's folder like `path`. A rename that is only staged counts."""
    staged = [old for old, new in _renames(git.fields("diff-index", "--cached", *_OPTIONS, "HEAD")) if new == path]
    name_at_head = next(iter(staged), path)
    options = ("--follow", "--format=", "--no-show-signature", *_OPTIONS)
    committed = git.fields("log", *options, "--", f":(literal){name_at_head}")
    return list(dict.fromkeys([*staged, *(old for old, _ in _renames(committed))]))
