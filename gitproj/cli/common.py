"""What the commands share: their project, and the options that recur."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Annotated

import typer

from gitproj.cli import output
from gitproj.errors import GitprojError, describe
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, Reason, present_root
from gitproj.session.caller import SESSION_VARIABLE, Caller, from_environment
from gitproj.state.registry import Registry

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AllProjects = Annotated[bool, typer.Option("--all-projects", help="In every project that is not archived.")]


class _Chosen:
    project: str | None = None
    checkout: Checkout | None = None


chosen = _Chosen()


@cache
def caller() -> Caller:
    try:
        return from_environment()
    except ValueError as error:
        raise GitprojError(str(error), f"check {SESSION_VARIABLE}, and the assistant's own variable") from None


def detection(*, manual: bool = True) -> Detection:
    return caller().detect(chosen.project, manual=manual)


def checkout(*, writes: bool = False, manual: bool = True) -> Checkout:
    found = detection(manual=manual)
    chosen.checkout = found.checkout()
    chosen.checkout.for_assistant = caller().is_assistant
    if writes and found.reason == Reason.ACTIVE:
        output.warn(f"writing to the active project, {chosen.checkout.project.name} ({found.root})", None)
    return chosen.checkout


def every_checkout() -> Iterator[Checkout]:
    """For `--all-projects`. One project that cannot be read is named, and hides no other."""
    if caller().is_assistant:
        yield checkout()
        return
    for project in Registry().projects:
        if not project.archived and (root := present_root(project)):
            one = Checkout(project, root)
            try:
                one.store.check_format()
            except (GitprojError, OSError) as error:
                output.warn(f"warning: skipped {project.name}: {describe(error)}")
            else:
                yield one


def finish() -> None:
    """After any command that read the memory."""
    if not (chosen.checkout and chosen.checkout.was_read):
        return
    chosen.checkout.take_in()
    with suppress(GitprojError):
        for problem in chosen.checkout.described_problems():
            output.warn(f"warning: skipped {problem}")


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
