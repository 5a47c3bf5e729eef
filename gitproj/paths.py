"""Where a path lies, however it is spelled."""

import os
import sys
from collections.abc import Iterator

_WINDOWS = sys.platform == "win32"


def _plain(path: str) -> str:
    """A Windows path without the prefix that lifts its length limit."""
    path = path.replace("/", "\\")
    if path.upper().startswith("\\\\?\\UNC\\"):
        return "\\" + path[7:]
    return path.removeprefix("\\\\?\\")


def resolve(path: str) -> str:
    """The absolute path, without links."""
    return _plain(os.path.realpath(_plain(path))) if _WINDOWS else os.path.realpath(path)


def _as_on_disk(path: str) -> str:
    """A Windows path in the case that the disk has, and without the dots that Windows drops from a name's end."""
    path = os.path.abspath(path)
    real = resolve(path)
    return real if path_key(real) == path_key(path) else path


def path_key(path: str, windows: bool = _WINDOWS) -> str:
    """What two spellings of one resolved path share."""
    if not windows:
        return path.rstrip("/") or "/"
    import ntpath

    return ntpath.normcase(ntpath.normpath(_plain(path)))


def contains(root: str, path: str, windows: bool = _WINDOWS) -> bool:
    separator = "\\" if windows else "/"
    return (path_key(path, windows) + separator).startswith(path_key(root, windows).rstrip(separator) + separator)


def upward(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder


def same_folder(one: str, other: str) -> bool:
    """By identity on disk, since a disk may ignore case, or how an accent is composed."""
    try:
        return one == other or os.path.samefile(one, other)
    except OSError, ValueError:
        return False


def inside(root: str, path: str, start: str = "") -> str | None:
    """`path` relative to `root`, with slashes, or None if it is elsewhere. A relative one begins at `start`, if given.

    The last part is not resolved, so a link in the project is the project's wherever it points.
    """
    if "\0" in path:
        return None
    if _WINDOWS:
        full = _as_on_disk(os.path.join(_plain(start or root), _plain(path)))
    else:
        full = os.path.normpath(os.path.join(start or root, path))
    if not contains(root, full):
        parent, name = os.path.split(full)
        full = os.path.join(resolve(parent), name)
        root = next((folder for folder in upward(full) if same_folder(folder, root)), "")
    return os.path.relpath(full, root).replace(os.sep, "/") if root else None
