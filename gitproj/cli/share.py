"""The share command."""

from enum import StrEnum
from typing import Annotated

import typer

from gitproj.cli import common, output
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout


class Switch(StrEnum):
    on = "on"
    off = "off"


def turn_sharing_on(checkout: Checkout, *, log: bool | None = None) -> None:
    from gitproj.sharing import share

    upgraded = share.files_with_old_lines(checkout)
    unfinished = share.share_on(checkout, log=log)
    if unfinished:
        output.say("sharing is on, but another tool or folder holds your hooks, and gitproj does not edit them")
    else:
        output.say("sharing is on: each commit takes this branch's memory along, and each push is checked first")
    if not checkout.project.share_log:
        output.say("log lines stay private: only decisions, notes and todos are shared")
    for file in upgraded:
        output.say(f"replaced gitproj's old line in {file}")
    for snippet, works in share.advice(checkout):
        reason = "So that this lasts with a git before 2.54, such as an editor's" if works else "To finish"
        output.say(f"\n{reason}, add this to {share.shown(checkout, snippet.file)}, {snippet.where}:")
        for line in snippet.text.splitlines():
            output.say(line)


def share(
    switch: Annotated[Switch, typer.Argument(metavar="on|off", show_default=False)],
    no_log: Annotated[
        bool, typer.Option("--no-log", help="Share only decisions, notes and todos. `share on` alone undoes this.")
    ] = False,
) -> None:
    """Stage memory with every commit, and stop a push that would send an undone entry or a secret."""
    from gitproj.sharing.share import share_off

    if no_log and switch == Switch.off:
        raise GitprojError("--no-log goes with `share on`", "`gitproj share off` alone stops all sharing")
    checkout = common.checkout(writes=True)
    if switch == Switch.on:
        turn_sharing_on(checkout, log=not no_log)
        return
    left = share_off(checkout)
    output.say("sharing is off: entries stay private until `gitproj commit` or `gitproj stage`")
    for file in left:
        output.say(f"the gitproj line in {file} now does nothing for you, and can stay for teammates who share")
