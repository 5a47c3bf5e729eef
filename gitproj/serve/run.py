"""Any command as one recorded turn."""

import os
import signal
import subprocess
from contextlib import suppress

from gitproj.assistants.event import Event, Moment
from gitproj.errors import describe
from gitproj.session.lifecycle import Lifecycle
from gitproj.state import failures, settings
from gitproj.store.entry import checked_id, new_id

_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_THE_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def _owns_terminal() -> bool:
    with suppress(OSError, AttributeError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return os.name == "nt"


def _wait(command: list[str], session: str) -> int:
    process = subprocess.Popen(command, env=os.environ | {"GITPROJ_SESSION": session}, close_fds=False)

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
    session = checked_id(os.environ.get("GITPROJ_SESSION") or f"run-{new_id()}", "GITPROJ_SESSION")
    host = f"run {os.path.basename(command[0])}"  # never an assistant's own name, whose hooks this is not
    event = Event(Moment.PROMPT, new_id(), host=host, session=session, cwd=os.getcwd())

    def tell(kind: Moment, outcome: str = "done") -> None:
        try:
            if settings.is_on("record"):
                life = Lifecycle(event._replace(kind=kind, outcome=outcome), project)
                if kind == Moment.PROMPT:
                    life.begin(life.locate())
                else:
                    life.handle()
        except Exception as error:
            failures.record("run", describe(error))

    tell(Moment.PROMPT)
    code = 1
    try:
        code = _wait(command, session)
    finally:
        tell(Moment.END, "done" if code == 0 else "interrupted" if code < 0 or code == 130 else "error")
        tell(Moment.CLOSE)
    return code
