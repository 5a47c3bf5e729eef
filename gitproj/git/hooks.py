"""Adding a git hook beside the user's own, which are never edited."""

import os
import re
from contextlib import suppress

from gitproj.git.repo import Repo
from gitproj.git.run import Git
from gitproj.store.files import write_atomic

_CONFIG_HOOKS_SINCE = (2, 54)
_MARK = b"# Written by `gitproj share on`"


def _section(event: str) -> str:
    return f"hook.gitproj-{event}"


def _own_file(repo: Repo, event: str) -> str:
    return os.path.join(repo.common_dir, "hooks", event)


def _holds(path: str, text: bytes) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return text in file.read(1_000_000)
    return False


def _reads_config_hooks(git: Git) -> bool:
    return tuple(map(int, re.findall(r"\d+", git.text("version"))[:2])) >= _CONFIG_HOOKS_SINCE


def users_hook_file(git: Git, event: str) -> str:
    """The file in which the user's own hook for `event` lives."""
    folder = os.path.normpath(os.path.join(git.folder, git.text("rev-parse", "--git-path", "hooks")))
    # husky points git at generated stubs in `.husky/_`, which run the files one level up.
    return os.path.join(os.path.dirname(folder) if os.path.basename(folder) == "_" else folder, event)


def add(git: Git, repo: Repo, event: str, script: str) -> bool:
    """Run `script`, whose last line is its only command, on `event`. False if the user must add that line by hand."""
    remove(git, repo, event)
    if _reads_config_hooks(git):
        # git appends the hook's arguments to a command from config; the comment sign takes them.
        git("config", "--local", f"{_section(event)}.command", script.splitlines()[-1] + " #")
        git("config", "--local", f"{_section(event)}.event", event)
    elif git.text("config", "core.hooksPath", allow=(1,)) or os.path.lexists(_own_file(repo, event)):
        return is_wired(git, event)
    else:
        os.makedirs(os.path.dirname(_own_file(repo, event)), exist_ok=True)
        write_atomic(_own_file(repo, event), os.fsencode(script), mode=0o777)
    return True


def remove(git: Git, repo: Repo, event: str) -> None:
    git("config", "--local", "--remove-section", _section(event), allow=(128,))
    path = _own_file(repo, event)
    if _holds(path, _MARK):
        with open(path, "rb") as file:
            lines = file.read().splitlines(keepends=True)
        # Whatever the user has added to the file since stays.
        theirs = [line for line in lines if not line.startswith(_MARK) and b"gitproj git-hook" not in line]
        if b"".join(theirs[1:]).strip():
            write_atomic(path, b"".join(theirs))
        else:
            os.unlink(path)


def is_wired(git: Git, event: str) -> bool:
    if _holds(users_hook_file(git, event), f"gitproj git-hook {event}".encode()):
        return True
    return bool(git.text("config", f"{_section(event)}.event", allow=(1,))) and _reads_config_hooks(git)
