"""Telling by `stat` alone whether a file or a folder has changed."""

import os
import sys
import time
from collections.abc import Container
from contextlib import ExitStack, suppress

from gitproj.store.files import change_status

# No file has this stamp, so what is recorded with it is looked at again.
UNSURE = 0
MISSING = 1
# A file may change again within the last tick of its time stamp.
_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000
_HUNDREDTH_NS = 10_000_000


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def stamp_at(path: str) -> int:
    try:
        return stamp_of(change_status(path))
    except OSError:
        return MISSING


def lasting_stamp(status: os.stat_result) -> int:
    """The stamp, once no further change could leave it the same."""
    is_coarse = status.st_mtime_ns % _HUNDREDTH_NS == 0 and status.st_ctime_ns % _HUNDREDTH_NS == 0
    tick = _COARSE_TICK_NS if is_coarse else _TICK_NS
    is_young = max(status.st_ctime_ns, status.st_mtime_ns) > time.time_ns() - tick
    return UNSURE if is_young else stamp_of(status)


def lasting_stamp_at(path: str) -> int:
    try:
        return lasting_stamp(change_status(path))
    except OSError:
        return MISSING


def backdated_stamp(folder: str) -> int:
    """Set a folder's time back by a tick, so that the very next change to it shows. Returns its stamp then."""
    with suppress(OSError):
        earlier = time.time_ns() - 2 * _COARSE_TICK_NS
        os.utime(folder, ns=(earlier, earlier))
        return stamp_at(folder)
    return UNSURE


def stamps_in(folder: str, wanted: Container[str]) -> dict[str, int]:
    """Everything in the folder, by name. What is not `wanted` is spared its `stat`, and is UNSURE."""
    stamps = {}
    with suppress(FileNotFoundError), ExitStack() as stack:
        place: int | str = folder
        if sys.platform != "win32":  # a stat relative to an open folder skips the path's lookup
            place = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, place)
        for found in stack.enter_context(os.scandir(place)):
            if found.name not in wanted:
                stamps[found.name] = UNSURE
                continue
            try:
                # On Windows, a listing gives no inode.
                status = change_status(found.path) if sys.platform == "win32" else found.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            stamps[found.name] = stamp_of(status)
    return stamps
