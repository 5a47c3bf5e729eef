"""Looking up objects, without reading them."""

import os
from collections.abc import Sequence

from gitproj.git.run import Git


def known_blobs(git: Git, paths: Sequence[str]) -> list[set[str]]:
    """For each file, the blobs in which git has its content: as it is, or as `git add` would convert it.

    The paths are absolute.
    """
    quoted = (path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for path in paths)
    listing = os.fsencode("".join(f'"{path}"\n' for path in quoted))
    converted = git.text("hash-object", "--stdin-paths", stdin=listing).split()
    plain = git.text("hash-object", "--stdin-paths", "--no-filters", stdin=listing).split()
    known = set(filter(None, resolve(git, list({*converted, *plain}))))
    return [known.intersection(blobs) for blobs in zip(converted, plain, strict=True)]


def resolve(git: Git, names: Sequence[str], *, may_fetch: bool = False) -> list[str | None]:
    """The id of each object, such as `COMMIT:PATH`, or None where git has none."""
    listing = os.fsencode("".join(name.replace("\n", "") + "\n" for name in names))
    # A partial clone would otherwise ask its remote for each one that it lacks.
    env = {} if may_fetch else {"GIT_NO_LAZY_FETCH": "1"}
    answers = git("cat-file", "--batch-check=%(objectname)", stdin=listing, env=env)
    return [line.decode() if line.isalnum() else None for line in answers.split(b"\n")[: len(names)]]


def fork_points(git: Git, commit: str, others: Sequence[str]) -> list[str]:
    """The newest commits that `commit` shares with any of the others. `commit` is empty before the first."""
    if not (commit and others):
        return []
    return git.text("merge-base", "--all", commit, *others, allow=(1,)).split()


def names_at(git: Git, commit: str, folder: str) -> set[str]:
    """The files that a commit has under `folder`. It and they are relative to where git runs."""
    return set(git.fields("ls-tree", "-r", "-z", "--name-only", commit, "--", folder))
