"""Letting the user change a text in their editor."""

import os
import shlex
import subprocess
import tempfile

from gitproj import text as texts
from gitproj.cli.common import on_terminal
from gitproj.errors import GitprojError


def edit_text(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor and not on_terminal():
        raise GitprojError("there is no new text, and no editor to ask for one", 'run `gitproj edit REF "TEXT"`')
    with tempfile.TemporaryDirectory() as folder:
        with open(path := os.path.join(folder, "entry.txt"), "w", encoding="utf-8", newline="") as file:
            file.write(text + "\n")
        command = shlex.split(editor or ("notepad" if os.name == "nt" else "vi"), posix=os.name != "nt")
        if code := subprocess.call([*command, path]):
            raise GitprojError(f"the editor exited with {code}, so nothing was changed")
        with open(path, "rb") as edited:
            result = texts.decode(edited.read())
    return text if result == text + "\n" else result.replace("\r\n", "\n").strip()
