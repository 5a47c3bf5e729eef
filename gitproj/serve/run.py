"""Any command as one recorded turn."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from gitproj.assistants.event import Event, Moment
from gitproj.process import command_line, find_program
from gitproj.session import turns
from gitproj.session.caller import SESSION_VARIABLE
from gitproj.session.current import Current
from gitproj.session.lifecycle import handle
from gitproj.state import failures, settings
from gitproj.store.entry import checked_id, new_id

_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_PASSED_ON = (*_FROM_THE_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
# The exit codes of a program that Ctrl-C ended: as a shell gives it, and as Windows does.
_INTERRUPTED = (128 + signal.SIGINT, 0xC000013A)


def _owns_terminal() -> bool:
    if sys.platform == "win32":  # a console's keys reach every program in it
        return True
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _wait(command: list[str], variables: dict[str, str]) -> int:
    program, *arguments = command
    if sys.platform == "win32":  # it would look in the working folder first, and would not find a `.cmd`
        program = find_program(program)
    process = subprocess.Popen(command_line(program, arguments), env=os.environ | variables, close_fds=False)

    def pass_on(number: int, _: object) -> None:
        # The terminal has sent Ctrl-C to the command already, and a second one often means "quit".
        if not (signal.Signals(number).name in _FROM_THE_KEYBOARD and _owns_terminal()):
            process.send_signal(number)

    for name in _PASSED_ON:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), pass_on)
    return process.wait()


def run_as_turn(command: list[str], project: str | None) -> int:
    """The command's exit code, which is negative if a signal ended it. Raises OSError if it cannot be started."""
    session = os.environ.get(SESSION_VARIABLE) or f"run-{new_id()}"
    host = f"run {os.path.basename(command[0])}"  # never an assistant's own name, whose hooks this is not
    event = Event(Moment.PROMPT, new_id(), host=host, session=session, cwd=os.getcwd())

    def tell(kind: Moment, outcome: str = "done") -> None:
        try:
            if not settings.is_on("record"):
                return
            checked_id(session, SESSION_VARIABLE)
            if kind == Moment.PROMPT:
                current = Current(event, project)
                with turns.beginning(current, current.locate()):
                    pass
            else:
                handle(event._replace(kind=kind, outcome=outcome, ran=True), project)
        except Exception as error:
            failures.record_error("run", error)

    variables = {SESSION_VARIABLE: session}
    if project:  # so that gitproj's commands under it mean the same one
        variables["GITPROJ_PROJECT"] = project
    tell(Moment.PROMPT)
    code = 1
    try:
        code = _wait(command, variables)
    finally:
        tell(Moment.TOOL)
        tell(Moment.END, _outcome(code))
        tell(Moment.CLOSE)
    return code


def _outcome(code: int) -> str:
    if code == 0:
        return "done"
    return "interrupted" if code < 0 or code in _INTERRUPTED else "error"
