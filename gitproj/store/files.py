"""Reading and writing single files safely."""

import json
import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from gitproj.errors import BadFile
from gitproj.light_typing import Any

TEMPORARY = ".gitproj-tmp"
_READ = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

# On Windows, a file that another process has open can be neither replaced nor removed, and one that is being
# replaced cannot be opened. Other readers, virus scanners and indexers let go soon.
BUSY_SECONDS = 5.0
# Less for reading a file that may be the user's, which a program can keep locked all day.
_BRIEFLY_BUSY_SECONDS = 0.2
_PAUSE_SECONDS = 0.001

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _READ_ATTRIBUTES = 0x80
    _SHARE_ALL = 0x7
    _FOLDERS_AND_LINKS_THEMSELVES = 0x02000000 | 0x00200000

    def change_status(path: str) -> os.stat_result:
        """`os.lstat` for times, size and inode, with the last change in `st_ctime`.

        On Windows `os.lstat` puts the creation there, which an edit leaves as it is. `os.fstat` gives the change.
        """
        try:
            handle = _winapi.CreateFile(
                path, _READ_ATTRIBUTES, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, _FOLDERS_AND_LINKS_THEMSELVES, 0
            )
        except PermissionError:
            return os.lstat(path)
        descriptor = msvcrt.open_osfhandle(handle, os.O_RDONLY)
        try:
            return os.fstat(descriptor)
        finally:
            os.close(descriptor)

else:
    change_status = os.lstat


def when_free[T](action: Callable[[], T], seconds: float = BUSY_SECONDS) -> T:
    """Do something to a file. On Windows, try again while another process may have it open."""
    if sys.platform == "win32":
        give_up = time.monotonic() + seconds
        while True:
            try:
                return action()
            except PermissionError as error:
                if time.monotonic() > give_up:
                    reason = "another program has it open, or access is denied"
                    raise PermissionError(error.errno, reason, error.filename) from None
            time.sleep(_PAUSE_SECONDS)
    return action()


def read_regular(path: str, limit: int) -> bytes:
    """A regular file's bytes. Raises ValueError for a link, a FIFO or anything over `limit`, without reading it."""
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("is a symbolic link" if stat.S_ISLNK(status.st_mode) else "is not a regular file")
    if status.st_size > limit:
        raise ValueError(f"is {status.st_size:,} bytes; the limit is {limit:,}")
    with open(when_free(lambda: os.open(path, _READ), _BRIEFLY_BUSY_SECONDS), "rb") as file:
        return file.read(status.st_size + 4096)


def write_atomic(path: str, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Readers see the old bytes or the new ones. A replaced file keeps its permissions."""
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(FileNotFoundError):
                # Windows has only a read-only mark, which would keep the temporary file from being removed.
                if stat.S_ISREG(old := os.lstat(path).st_mode) and sys.platform != "win32":
                    os.chmod(temporary, stat.S_IMODE(old))
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        when_free(lambda: os.replace(temporary, path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        when_free(lambda: os.unlink(path))


def read_json_object(path: str) -> dict[str, Any]:
    """A JSON object that people may edit. A missing or empty file is an empty object."""
    try:
        with when_free(lambda: open(path, "rb")) as file:
            data = file.read()
        value = json.loads(data) if data.strip() else {}
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{path} is not valid JSON: {error}", "fix the file, or move it away") from None
    if not isinstance(value, dict):
        raise BadFile(f"{path} must hold a JSON object", "fix the file, or move it away")
    return value


def write_json(path: str, value: object) -> None:
    """Write one of gitproj's own files, through a link if the user keeps it with their dotfiles."""
    make_private_folder(os.path.dirname(path))
    write_atomic(os.path.realpath(path), json.dumps(value, indent=1).encode() + b"\n", mode=0o600)


def make_private_folder(path: str) -> None:
    if not os.path.isdir(path):
        if (parent := os.path.dirname(path)) != path:  # a drive that is not there is its own parent
            make_private_folder(parent)
        os.makedirs(path, mode=0o700, exist_ok=True)
