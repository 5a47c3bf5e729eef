"""Running the git program."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from gitproj.errors import GitError

if TYPE_CHECKING:
    import subprocess

COMMAND_SECONDS = 20.0
# Inherited from a git hook, these would point git at another repository than the folder's.
_LOCATING = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
    "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
)  # fmt: skip


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """End a process that was started in a session of its own, and all that it started."""
    import signal

    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()


class Git:
    """git in one folder. With a `deadline`, on the `time.monotonic()` clock, no call outlasts it."""

    def __init__(self, folder: str, deadline: float | None = None) -> None:
        self.folder, self.deadline = folder, deadline
        self.index_file: str | None = None

    def __call__(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        allow: tuple[int, ...] = (),
        interactive: bool = False,
    ) -> bytes:
        """git's output. An `interactive` call may ask for a passphrase or run hooks, so it has no time limit."""
        import subprocess  # most hooks start no process

        environment = {name: value for name, value in os.environ.items() if name not in _LOCATING}
        environment |= {"GIT_OPTIONAL_LOCKS": "0", **(env or {})}
        if self.index_file:
            environment["GIT_INDEX_FILE"] = self.index_file
        command = arguments[2 if arguments[0] == "-c" else 0]
        seconds = COMMAND_SECONDS if self.deadline is None else self.deadline - time.monotonic()
        if seconds <= 0:
            raise GitError(f"there was no time left for git {command}")
        try:
            process = subprocess.Popen(
                ["git", *arguments], cwd=self.folder, env=environment, start_new_session=not interactive,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            )  # fmt: skip
        except OSError as error:
            raise GitError(f"cannot run git: {error.filename}: {error.strerror}", "install git, or fix PATH") from None
        with process:
            try:
                output, complaint = process.communicate(stdin, None if interactive else seconds)
            except subprocess.TimeoutExpired:
                kill_tree(process)
                raise GitError(f"git {command} did not finish in {seconds:.1f} seconds") from None
        if process.returncode and process.returncode not in allow:
            said = (complaint.strip() or output.strip()).decode(errors="replace")
            raise GitError(f"git {command} failed: {said or f'exit code {process.returncode}'}")
        return output

    def text(self, *arguments: str, stdin: bytes = b"", allow: tuple[int, ...] = ()) -> str:
        return os.fsdecode(self(*arguments, stdin=stdin, allow=allow)).strip()

    def fields(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return [field for field in os.fsdecode(self(*arguments, stdin=stdin)).split("\0") if field]
