"""Reading and writing single files safely."""

import json
import os
import stat
from contextlib import suppress
from typing import Any

from gitproj.errors import BadFile

TEMPORARY = ".gitproj-tmp"
_READ = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_regular(path: str, limit: int) -> bytes:
    """A regular file's bytes. Raises ValueError for a link, a FIFO or anything over `limit`, without reading it."""
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("is a symbolic link" if stat.S_ISLNK(status.st_mode) else "is not a regular file")
    if status.st_size > limit:
        raise ValueError(f"is {status.st_size:,} bytes; the limit is {limit:,}")
    with open(os.open(path, _READ), "rb") as file:
        return file.read(status.st_size + 4096)


def write_atomic(path: str, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Readers see the old bytes or the new ones. A replaced file keeps its permissions."""
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(FileNotFoundError):
                if stat.S_ISREG(old := os.lstat(path).st_mode):
                    os.chmod(temporary, stat.S_IMODE(old))
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def stat_stamp(path: str) -> str:
    """Changes when the file does. Empty if there is none."""
    try:
        status = os.lstat(path)
    except OSError, ValueError:
        return ""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def read_json_object(path: str) -> dict[str, Any]:
    """A JSON object that people may edit. A missing or empty file is an empty object."""
    try:
        with open(path, "rb") as file:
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
        make_private_folder(os.path.dirname(path))
        os.makedirs(path, mode=0o700, exist_ok=True)
