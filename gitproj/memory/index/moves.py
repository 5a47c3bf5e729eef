"""Finding out where the paths that entries are on have gone, so that an entry follows its file through a rename."""

import json
import os
import time
from contextlib import suppress

from gitproj.errors import GitError, StateError
from gitproj.git.run import Git
from gitproj.memory.location import Location
from gitproj.state import belonging
from gitproj.state.index import MemoryIndex

_GIT_SECONDS = 1.0


def follow(location: Location) -> None:
    """Looks once for each commit that is checked out, and asks git only if such a path is missing."""
    index = location.memory_index
    commit = location.head().commit
    last = index.fact("renames up to")
    if commit in ("", last):
        return
    with suppress(GitError, StateError):
        # First, so that a git that is too slow is not waited for at every prompt.
        index.set_fact("renames up to", commit)
        git = Git(location.root, time.monotonic() + _GIT_SECONDS)
        asked: set[str] = set()
        # A file may have moved on from its new name too.
        while gone := _missing(location) - asked:
            asked |= gone
            if last:
                gone -= _note_renames(index, git, gone, f"{last}..{commit}")
            _search_history(index, git, gone, commit)


def _missing(location: Location) -> set[str]:
    followed = belonging.followed_paths(location.memory_index)
    return {path for path in followed if not os.path.lexists(os.path.join(location.root, path))}


def _search_history(index: MemoryIndex, git: Git, paths: set[str], commit: str) -> None:
    """Once for each path, since it takes long in a large repository."""
    searched = set(json.loads(str(index.fact("searched for renames") or "[]")))
    if new := paths - searched:
        index.set_fact("searched for renames", json.dumps(sorted(searched | new)))
        _note_renames(index, git, new, commit)


def _note_renames(index: MemoryIndex, git: Git, paths: set[str], commits: str) -> set[str]:
    """Returns those of the paths that these commits renamed."""
    from gitproj.git.renames import renames_from

    renamed = set()
    found = []
    for old, new in renames_from(git, paths, commits):
        if named := paths.intersection(belonging.with_folders(old)):
            renamed |= named
            found.append((old, new))
    belonging.note_renames(index, found)
    return renamed
