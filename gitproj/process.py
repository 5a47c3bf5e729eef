"""Finding, starting and ending other programs. Most hooks start none, so `subprocess` is imported only on use."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

_BATCH_EXTENSIONS = (".cmd", ".bat")
_WINDOWS_EXTENSIONS = (".exe", ".com", *_BATCH_EXTENSIONS)
_CREATE_SUSPENDED = 0x4
_GRACE_SECONDS = 0.1


def find_program(name: str) -> str:
    """The absolute path of a program on PATH. Raises FileNotFoundError.

    A repository must not be able to supply the program, so the working folder and relative entries of PATH are not
    searched, as they would be by the system and by `shutil.which`. A name with a folder in it is taken as a path.
    """
    if os.path.dirname(name):
        places = [os.path.abspath(name)]
    else:
        folders = [folder.strip('"') for folder in os.get_exec_path()]
        places = [os.path.join(folder, name) for folder in folders if os.path.isabs(folder)]
    if sys.platform == "win32" and not name.lower().endswith(_WINDOWS_EXTENSIONS):
        places = [place + extension for place in places for extension in _WINDOWS_EXTENSIONS]
    for place in places:
        if os.path.isfile(place) and os.access(place, os.X_OK):
            return place
    import errno

    raise FileNotFoundError(errno.ENOENT, "no such program", name)


def command_line(program: str, arguments: Sequence[str]) -> str | list[str]:
    """What `subprocess` needs so that the program gets these arguments unchanged.

    Windows gives a batch file's line to cmd.exe, which would take `a&b` for two commands.
    """
    if sys.platform == "win32" and program.lower().endswith(_BATCH_EXTENSIONS):
        if any("\n" in argument or "\r" in argument for argument in arguments):
            import errno

            raise OSError(errno.EINVAL, "a batch file cannot take an argument with a line break", program)
        shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
        words = " ".join(map(_batch_word, [program, *arguments]))
        return f'"{shell}" /e:ON /v:OFF /d /s /c "{words}"'
    return [program, *arguments]


def _batch_word(word: str) -> str:
    if word and all(character.isalnum() or character in "-_./:\\@+" for character in word):
        return word
    import re

    # A backslash before a quote is doubled for the program that the batch file starts in turn.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    # Nothing escapes a percent sign here, but an expansion to nothing after it keeps it from naming a variable.
    return '"' + escaped.replace("%", "%%cd:~,%") + '"'


def start_tree(command: str | Sequence[str], **options: Any) -> Popen[bytes]:
    """`subprocess.Popen`, for a process that `kill_tree` can end with all that it starts. It has no terminal."""
    import subprocess

    if sys.platform == "win32":
        import ctypes

        # It is suspended until it is in the job, so that no child of its own can start outside.
        process = subprocess.Popen(command, creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW, **options)
        job = subprocess.Handle(ctypes.windll.kernel32.CreateJobObjectW(None, None))  # type: ignore[attr-defined]
        handle = process._handle  # type: ignore[attr-defined]
        ctypes.windll.kernel32.AssignProcessToJobObject(job, handle)
        ctypes.windll.ntdll.NtResumeProcess(handle)
        process.job = job  # type: ignore[attr-defined]
        return process
    return subprocess.Popen(command, start_new_session=True, **options)


def kill_tree(process: Popen[bytes]) -> None:
    """End a process from `start_tree`, and all that it started."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.TerminateJobObject(process.job, 1)  # type: ignore[attr-defined]
        process.kill()
    else:
        import signal
        import subprocess

        # Asked first, git removes its lock files.
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def start_detached(command: Sequence[str], cwd: str) -> None:
    """Start a program that outlives this one, and holds neither its terminal nor its pipes."""
    import subprocess

    nowhere = subprocess.DEVNULL
    options: dict[str, Any] = {"cwd": cwd, "stdin": nowhere, "stdout": nowhere, "stderr": nowhere}
    if sys.platform == "win32":
        # A hidden console of its own: with none at all, each program that it starts would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            process = subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
        except PermissionError:  # the job that this process is in lets none leave
            process = subprocess.Popen(command, creationflags=flags, **options)
    else:
        process = subprocess.Popen(command, start_new_session=True, **options)
    # Nobody waits for it. Without this, Popen warns that it is still running.
    process.returncode = 0
