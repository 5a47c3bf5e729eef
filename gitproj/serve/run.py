"""Any command as one recorded turn."""

import os
import signal
import subprocess
from contextlib import suppress

from gitproj.assistants.event import Event, Moment
from gitproj.process import find_program
from gitproj.session import turns
from gitproj.session.caller import SESSION_VARIABLE
from gitproj.session.current import Current
from gitproj.session.lifecycle import handle
from gitproj.state import failures, settings
from gitproj.store.entry import checked_id, new_id

_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_THE_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def _owns_terminal() -> bool:
    with suppress(OSError, AttributeError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return os.name == "nt"


def _wait(command: list[str], session: str) -> int:
    # Windows would look in the working folder first, and would not find a `.cmd`.
    program = find_program(command[0]) if os.name == "nt" else command[0]
    process = subprocess.Popen([program, *command[1:]], env=os.environ | {SESSION_VARIABLE: session}, close_fds=False)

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
    session = checked_id(os.environ.get(SESSION_VARIABLE) or f"run-{new_id()}", SESSION_VARIABLE)
    host = f"run {os.path.basename(command[0])}"  # never an assistant's own name, whose hooks this is not
    event = Event(Moment.PROMPT, new_id(), host=host, session=session, cwd=os.getcwd())

    def tell(kind: Moment, outcome: str = "done") -> None:
        try:
            if not settings.is_on("record"):
                return
            if kind == Moment.PROMPT:
                current = Current(event, project)
                turns.begin(current, current.locate())
            else:
                handle(event._replace(kind=kind, outcome=outcome, ran=True), project)
        except Exception as error:
            failures.record_error("run", error)

    tell(Moment.PROMPT)
    code = 1
    try:
        code = _wait(command, session)
    finally:
        tell(Moment.TOOL)
        tell(Moment.END, _outcome(code))
        tell(Moment.CLOSE)
    return code


def _outcome(code: int) -> str:
    if code == 0:
        return "done"
    return "interrupted" if code < 0 or code == 128 + signal.SIGINT else "error"
