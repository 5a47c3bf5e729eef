"""What the commands share: their project, and the options that recur."""

import sys
from functools import cache
from typing import Annotated

import typer

from gitproj.cli import output
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, detect
from gitproj.session import caller as callers

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Ref = Annotated[str, typer.Argument(metavar="REF", help="An id, the start of one, or a piece of the text.")]


class _Chosen:
    project: str | None = None
    checkout: Checkout | None = None


chosen = _Chosen()


@cache
def caller() -> callers.Caller:
    try:
        return callers.from_environment()
    except ValueError as error:
        raise GitprojError(str(error), f"check {', '.join(callers.SESSION_VARIABLES)}") from None


def detection(*, manual: bool = True) -> Detection:
    return detect(None, chosen.project, pinned=caller().pinned, manual=manual)


def checkout(*, writes: bool = False, manual: bool = True) -> Checkout:
    found = detection(manual=manual)
    chosen.checkout = found.checkout()
    if writes and found.reason == "active":
        output.warn(f"writing to the active project, {chosen.checkout.project.name} ({found.root})", None)
    return chosen.checkout


def report_unreadable_files() -> None:
    for problem in chosen.checkout.problems.values() if chosen.checkout else ():
        output.warn(f"warning: skipped {problem}")


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
