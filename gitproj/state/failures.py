"""Failures that nobody was there to see: those of hooks, turns and extraction.

Every hook imports this module and few fail, so what only a failure needs is imported when there is one.
"""

import json
import os
import sys
from contextlib import suppress

from gitproj.errors import describe
from gitproj.light_typing import NamedTuple
from gitproj.state.homes import state_path

MAX_BYTES = 200_000
MAX_CAUSE = 500
MAX_TRACEBACK = 6_000
RECENT_DAYS = 7
_READ = 20_000


class Failure(NamedTuple):
    at: str
    project: str
    doing: str
    cause: str
    # With the versions in its first line. Empty where no exception was behind the failure.
    traceback: str = ""


def path() -> str:
    return state_path("failures.jsonl")


def record(doing: str, cause: str, project: str = "") -> None:
    """Keep a failure that has no exception. Never raises."""
    _append(project, doing, cause, traceback="")


def record_error(doing: str, error: BaseException, project: str = "") -> None:
    """Keep a failure with its traceback. Never raises."""
    _append(project, doing, describe(error), crash_report(error))


def crash_report(error: BaseException) -> str:
    """What a bug report needs: the versions, and the end of the traceback without secrets."""
    import traceback
    from importlib import metadata

    version = "(not installed)"
    with suppress(metadata.PackageNotFoundError):
        version = metadata.version("gitproj")
    python, *_ = sys.version.split()
    versions = f"gitproj {version}, Python {python}, {sys.platform}\n"
    parts = [_without_secrets(part.rstrip(), 2 * MAX_CAUSE) for part in traceback.format_exception(error)]
    return versions + "\n".join(parts)[len(versions) - MAX_TRACEBACK :]


def _without_secrets(said: str, limit: int) -> str:
    from gitproj import text
    from gitproj.store.secrets import redact

    clean, _ = redact(text.storable(said[:_READ]))
    return text.cut(clean, limit)


def _append(project: str, doing: str, cause: str, traceback: str) -> None:
    from gitproj import clock
    from gitproj.store.files import make_private_folder

    failure = Failure(clock.now(), project, doing, _without_secrets(cause, MAX_CAUSE), traceback)
    with suppress(OSError):
        make_private_folder(state_path())
        with suppress(OSError):  # there is none yet, or on Windows a reader has it open
            if os.path.getsize(path()) > MAX_BYTES:
                os.replace(path(), path() + ".old")
        with open(path(), "a", encoding="utf-8") as file:
            file.write(json.dumps(failure) + "\n")


def _concerning(project: str, line: bytes) -> Failure | None:
    """The failure in a line, if it is this project's or came before any project was known."""
    try:
        failure = Failure(*map(str, json.loads(line)))
    except ValueError, TypeError:
        return None
    return failure if failure.project in ("", project) else None


def recent(project: str) -> list[Failure]:
    """This project's, and those that came before any project was known."""
    from gitproj import clock

    found = []
    since = clock.days_ago(RECENT_DAYS)
    with suppress(OSError), open(path(), "rb") as file:
        for line in file:
            with suppress(ValueError):
                if (failure := _concerning(project, line)) and clock.parse(failure.at) > since:
                    found.append(failure)
    return found


def clear(project: str) -> None:
    """Forget what `recent` shows."""
    with suppress(FileNotFoundError), open(path(), "r+b") as file:
        others = [line for line in file if not _concerning(project, line)]
        file.seek(0)
        file.writelines(others)
        file.truncate()
