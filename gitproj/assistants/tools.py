"""The paths that a shell line or a patch names."""

import os
import re

from gitproj.assistants.event import Event

MAX_WORDS = 50
_MAX_LINE = 10_000
_WORD = r"""[^\s'"`;|&<>(){}=,:]+"""
_QUOTED = r"""(?:'[^'\n]*'|"[^"\n]*")"""
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"


def shell_call(base: Event, line: str, folder: str = "") -> Event:
    """The event of a shell line that ran in `folder`, which may be relative to the event's own."""
    line = line[:_MAX_LINE]
    words = []
    # Compiling a pattern takes longer than the rest, and a hook does it anew each time.
    if "'" in line or '"' in line:
        words = [quoted.strip("'\"") for quoted in re.findall(_QUOTED, line)]
    words += re.findall(rf"(?:\b[A-Za-z]:(?=[\\/]))?{_WORD}", line)
    words = [word for word in words if word and not word.startswith(("-", "$", "//"))]
    # Those that look most like paths come first, in case there are too many.
    words.sort(key=lambda word: not any(mark in word for mark in "./\\"))
    folders = [folder]
    if "cd" in line and (moved := re.match(rf"\s*cd\s+({_QUOTED}|[^\s;&|]+)", line)):
        folders.append(os.path.join(folder, moved.group(1).strip("'\"")))
    paths = dict.fromkeys(os.path.join(start, word) for word in words for start in folders)
    return base._replace(ran=True, read=tuple(paths)[:MAX_WORDS])


def patched_paths(patch: str) -> tuple[str, ...]:
    """The files of a patch in the form that OpenAI's models write."""
    return tuple(re.findall(_PATCHED, patch))
