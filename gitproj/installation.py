"""The files of `hooks/`, and the command by which they call this installation."""

import os
import sys

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def own_command() -> list[str]:
    """Works whatever is on PATH. `-E -P` keep a repository's files from standing in for Python modules."""
    return [sys.executable, "-E", "-P", "-m", "gitproj"]


def read_template(name: str) -> str:
    shipped = os.path.join(_PACKAGE, "_hooks")
    folder = shipped if os.path.isdir(shipped) else os.path.join(os.path.dirname(_PACKAGE), "hooks")
    with open(os.path.join(folder, name), encoding="utf-8") as file:
        return file.read()
