"""One writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitproj.errors import Locked

COMMAND_WAIT = 30.0


@contextmanager
def locked(path: str, wait: float = COMMAND_WAIT) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(path)
    try:
        lock.acquire(timeout=wait, poll_interval=0.01)
    except filelock.Timeout:
        raise Locked(f"another gitproj process has held {path} for {wait:g} seconds", "try again") from None
    try:
        yield
    finally:
        lock.release()
