"""Letting the user change a text in their editor."""

import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from gitproj.cli.common import on_terminal
from gitproj.errors import GitprojError
from gitproj.process import command_line, find_program
from gitproj.text import decode

_HINT = 'set EDITOR to a program, with quotes round a path that has spaces, or run `gitproj edit REF "TEXT"`'


def edit_text(text: str) -> str:
    editor = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not editor and not on_terminal():
        raise GitprojError("there is no new text, and no editor to ask for one", 'run `gitproj edit REF "TEXT"`')
    program, *arguments = _command(editor or ("notepad" if sys.platform == "win32" else "vi"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "entry.txt")
        path.write_text(text + "\n", encoding="utf-8", newline="")
        if code := subprocess.call(command_line(program, [*arguments, str(path)])):
            raise GitprojError(f"the editor exited with {code}, so nothing was changed")
        result = decode(path.read_bytes())
    if result == text + "\n":
        return text
    return result.replace("\r\n", "\n").strip()


def _command(editor: str) -> list[str]:
    # A program's path alone needs no quotes, whatever is in it.
    with suppress(FileNotFoundError):
        return [find_program(editor)]
    try:
        program, *arguments = split_words(editor, windows=sys.platform == "win32")
        return [find_program(os.path.expanduser(program)), *arguments]
    except ValueError as error:
        raise GitprojError(f"cannot read the editor's command, {editor}: {str(error).lower()}", _HINT) from None
    except FileNotFoundError as error:
        raise GitprojError(f"cannot find the editor {error.filename}", _HINT) from None


def split_words(command: str, *, windows: bool) -> list[str]:
    """On Windows a backslash parts folders. Single quotes count there only if the program is in them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if windows:
        lexer.escape = ""
        lexer.quotes = "'\"" if command.startswith("'") else '"'
    return list(lexer)
