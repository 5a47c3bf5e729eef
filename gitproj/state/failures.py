"""Failures that nobody was there to see: those of hooks, turns and extraction."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from gitproj import clock, text
from gitproj.state.homes import state_path
from gitproj.store.files import make_private_folder
from gitproj.store.secrets import redact

MAX_BYTES = 200_000
RECENT_DAYS = 7


class Failure(NamedTuple):
    at: str
    project: str
    doing: str
    cause: str


def path() -> str:
    return state_path("failures.jsonl")


def record(doing: str, cause: str, project: str = "") -> None:
    """Never raises."""
    line = json.dumps(Failure(clock.now(), project, doing, text.cut(redact(cause[:10_000])[0], 500)))
    with suppress(OSError):
        make_private_folder(state_path())
        if os.path.exists(path()) and os.path.getsize(path()) > MAX_BYTES:
            os.replace(path(), path() + ".old")
        with open(path(), "a", encoding="utf-8") as file:
            file.write(line + "\n")


def recent(project: str) -> list[Failure]:
    """This project's, and those that came before any project was known."""
    found, since = [], clock.days_ago(RECENT_DAYS)
    with suppress(OSError), open(path(), "rb") as file:
        for line in file:
            with suppress(ValueError, TypeError):
                failure = Failure(*map(str, json.loads(line)))
                if clock.parse(failure.at) > since and failure.project in ("", project):
                    found.append(failure)
    return found


def clear(project: str) -> None:
    """Forget what `recent` shows."""
    with suppress(FileNotFoundError), open(path(), "r+b") as file:
        own = (b'Z", "", ', f'Z", "{project}", '.encode())
        others = [line for line in file if not any(mark in line[:60] for mark in own)]
        file.seek(0)
        file.writelines(others)
        file.truncate()
