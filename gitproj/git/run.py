"""Running the git program."""

import os
import sys
import time
from collections.abc import Mapping

from gitproj.errors import GitError, describe
from gitproj.light_typing import TYPE_CHECKING
from gitproj.process import command_line, find_program, kill_tree, start_tree

if TYPE_CHECKING:
    from subprocess import Popen

COMMAND_SECONDS = 20.0
# For collecting the output of a call that may have ended while this process was busy.
_COLLECTING_SECONDS = 0.05
# 2.30 refuses a cherry-pick over ignored files such as format.yaml, and cannot ask a remote which commits it has.
OLDEST = (2, 34)
# Inherited from a git hook, these would point git at another repository than the folder's, or change what a path means.
_LOCATING = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
}
# LANGUAGE outranks every locale variable for messages, and leaves the character set as it is for the user's filters.
_UNATTENDED = {"LANGUAGE": "C", "GIT_OPTIONAL_LOCKS": "0"}


def decode(output: bytes) -> str:
    """`os.fsdecode`, which on Windows would refuse a name or a message that is not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def fields_of(output: bytes) -> list[str]:
    return [field for field in decode(output).split("\0") if field]


class Running:
    """A git that has been started. With `seconds`, it is ended that long after its start."""

    def __init__(self, process: Popen[bytes], command: str, seconds: float | None) -> None:
        self._process = process
        self._command = command
        self._seconds = seconds
        self._began = time.monotonic()

    def output(self, stdin: bytes = b"", allow: tuple[int, ...] = ()) -> bytes:
        import subprocess

        left = self._seconds and max(self._began + self._seconds - time.monotonic(), _COLLECTING_SECONDS)
        with self._process as process:
            try:
                output, complaint = process.communicate(stdin, left)
            except subprocess.TimeoutExpired:
                kill_tree(process)
                raise GitError(f"git {self._command} did not finish in {self._seconds:.1f} seconds") from None
        if process.returncode and process.returncode not in allow:
            said = (complaint.strip() or output.strip()).decode(errors="replace")
            raise GitError(f"git {self._command} failed: {said or f'exit code {process.returncode}'}")
        return output


class Git:
    """git in one folder. With a `deadline`, on the `time.monotonic()` clock, no call outlasts it."""

    def __init__(self, folder: str, deadline: float | None = None) -> None:
        self.folder = folder
        self.deadline = deadline
        self.index_file: str | None = None

    def __call__(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        allow: tuple[int, ...] = (),
        interactive: bool = False,
    ) -> bytes:
        """git's output. `allow` lists the exit codes, beside 0, that are no failure.

        An `interactive` call may run the user's hooks or ask for a passphrase, so it keeps their terminal and their
        language, and has no time limit. In any other, git's messages are in English.
        """
        return self.start(*arguments, env=env, interactive=interactive).output(stdin, allow)

    def start(self, *arguments: str, env: Mapping[str, str] | None = None, interactive: bool = False) -> Running:
        """For a caller that has other work meanwhile. It must ask for the output in the end."""
        import subprocess  # most hooks start no process

        command = _subcommand(arguments)
        seconds = COMMAND_SECONDS if self.deadline is None else self.deadline - time.monotonic()
        if seconds <= 0:
            raise GitError(f"there was no time left for git {command}")
        start = subprocess.Popen if interactive else start_tree
        try:
            process = start(
                command_line(find_program("git"), arguments),
                cwd=self.folder,
                env=self._environment(interactive) | dict(env or {}),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise GitError(f"cannot run git: {describe(error)}", "install git, or fix PATH") from None
        return Running(process, command, None if interactive else seconds)

    def _environment(self, interactive: bool) -> dict[str, str]:
        environment = {name: value for name, value in os.environ.items() if name not in _LOCATING}
        if not interactive:
            environment |= _UNATTENDED
        if self.index_file:
            environment["GIT_INDEX_FILE"] = self.index_file
        return environment

    def text(self, *arguments: str, stdin: bytes = b"", allow: tuple[int, ...] = ()) -> str:
        return decode(self(*arguments, stdin=stdin, allow=allow)).strip()

    def fields(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return fields_of(self(*arguments, stdin=stdin))


def _subcommand(arguments: tuple[str, ...]) -> str:
    """Such as `status`: the first argument that is neither an option nor the setting after a `-c`."""
    return next((word for word in arguments if not word.startswith("-") and "=" not in word), "")


def version(git: Git) -> tuple[int, ...]:
    """Major and minor, from a line such as `git version 2.39.5 (Apple Git-154)`."""
    numbers = git.text("version").removeprefix("git version ").split(".")[:2]
    return tuple(int(number) for number in numbers if number.isdecimal())


def check_version(git: Git) -> None:
    """Raises GitError if git is missing or too old."""
    found = version(git)
    if found and found < OLDEST:
        have, need = (".".join(map(str, numbers)) for numbers in (found, OLDEST))
        raise GitError(f"git {have} is too old: gitproj needs {need} or later", "upgrade git")
