"""Asking git whether it has some content already."""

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


def resolve(git: Git, names: Sequence[str]) -> list[str | None]:
    """The id of each object, such as `COMMIT:PATH`, or None where git has none."""
    listing = os.fsencode("".join(name.replace("\n", "") + "\n" for name in names))
    # A partial clone would otherwise ask its remote for each one that it lacks.
    answers = git("cat-file", "--batch-check=%(objectname)", stdin=listing, env={"GIT_NO_LAZY_FETCH": "1"})
    return [line.decode() if line.isalnum() else None for line in answers.split(b"\n")[: len(names)]]


def fork_point(git: Git, tips: Sequence[str]) -> list[str]:
    """The newest commits that HEAD shares with any of these."""
    return git.text("merge-base", "--all", "HEAD", *tips, allow=(1, 128)).split() if tips else []
