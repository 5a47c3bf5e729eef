"""The assistants that gitproj knows."""

import os
from typing import NamedTuple

from gitproj.assistants.event import HOSTS, Adapter


class Shell(NamedTuple):
    """An assistant in whose shell this process runs. `session` is empty if it gives its shell no id."""

    host: str
    session: str


def get(name: str) -> Adapter:
    return Adapter(name)


def names() -> tuple[str, ...]:
    return HOSTS


def shells() -> list[Shell]:
    variables = {"claude": "CLAUDE_CODE_SESSION_ID", "codex": "CODEX_SESSION_ID"}
    found = [Shell(host, os.environ[name]) for host, name in variables.items() if os.environ.get(name)]
    return [*found, Shell("gemini", "")] if os.environ.get("GEMINI_CLI") else found
