"""Adding entries from a sandbox that cannot write `.ankita/`, as Codex's cannot when it starts in a subfolder.

During a turn, the hook keeps a mailbox file in the temporary folder, which the sandbox can write. A command that was
refused leaves its arguments there, and the hook that follows the command runs it again, outside the sandbox.
The model can write anything to the mailbox, so only what it could do from the project's root is carried out.
"""

import errno
import json
import os
from contextlib import suppress

from gitproj.assistants import registry
from gitproj.assistants.event import Event, Moment, list_at, text_at
from gitproj.light_typing import Any
from gitproj.store.files import read_regular, remove

MAX_BYTES = 200_000
MAX_COMMANDS = 20
LEFT = "the sandbox cannot write here, so gitproj's hook carries this out when the command ends, and reports on it"
_COMMANDS = (["note", "add"], ["decision", "add"], ["todo", "add"], ["todo", "done"])
_SECONDS = 8


def _mailbox(session: str) -> str:
    folder = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    return os.path.join(folder, f"gitproj-{session.encode(errors='replace').hex()[:200]}")


def _is_own(status: os.stat_result) -> bool:
    """The temporary folder may be shared with other users."""
    return os.name == "nt" or status.st_uid == os.getuid()


def leave(arguments: list[str], project: str | None, error: BaseException) -> bool:
    """Hand a command that failed with `error` to the hook. False if that cannot help, or no hook is waiting."""
    from gitproj.store.secrets import redact

    is_refusal = isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EPERM, errno.EACCES)
    if not is_refusal or arguments[:2] not in _COMMANDS:
        return False
    clean = [argument for argument, _ in map(redact, arguments)]
    line = json.dumps({"arguments": clean, "project": project, "cwd": os.getcwd()})
    for shell in registry.shells():
        path = _mailbox(shell.session)
        with suppress(OSError), open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if _is_own(status) and status.st_size + len(line) < MAX_BYTES:
                file.write(f"{line}\n".encode())
                return os.path.samestat(status, os.stat(path))  # or a hook took the mailbox meanwhile
    return False


def deliver(event: Event) -> str:
    """Carry out what was left, and keep the mailbox there while a turn runs. Returns the report for the model."""
    path = _mailbox(event.session)
    goes_on = event.kind not in (Moment.END, Moment.CLOSE)
    left = b""
    with suppress(OSError, ValueError):
        status = os.lstat(path)
        if not _is_own(status) or (goes_on and not status.st_size):
            return ""
        taken = f"{path}-{os.urandom(8).hex()}"
        os.replace(path, taken)
        try:
            left = read_regular(taken, MAX_BYTES)
        finally:
            remove(taken)
    if event.kind == Moment.PROMPT or (left and goes_on):
        with suppress(OSError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    lines = left.splitlines()
    reports = [f"gitproj: {_carry_out(line, event)}" for line in lines[:MAX_COMMANDS]]
    if len(lines) > MAX_COMMANDS:
        reports.append(f"gitproj: only the first {MAX_COMMANDS} commands were carried out; run the others again")
    return "\n".join(reports)


def _carry_out(line: bytes, event: Event) -> str:
    import subprocess

    from gitproj.installation import own_command

    try:
        request: Any = json.loads(line)
        arguments = list(map(text_at, list_at(request, "arguments")))
        cwd = os.path.realpath(text_at(request, "cwd"))
        # A hook runs in the folder that the assistant was started in.
        started_in = os.path.realpath(os.getcwd())
        if arguments[:2] not in _COMMANDS or os.path.commonpath([cwd, started_in]) != started_in:
            return f"refused: only adding entries and closing todos is carried out, and only from {started_in}"
        project = [f"--project={name}"] if (name := text_at(request, "project")) else []
        done = subprocess.run(
            [*own_command(), *project, *arguments],
            cwd=cwd,
            env=os.environ | {event.sandbox: event.session},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except (OSError, ValueError, RecursionError, subprocess.TimeoutExpired) as error:
        return f"a command from the sandbox was not carried out: {error}"
    return (done.stdout + done.stderr).strip()
