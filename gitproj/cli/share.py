"""The share command."""

from enum import StrEnum
from typing import Annotated

import typer

from gitproj.cli import common, output
from gitproj.memory.checkout import Checkout


class Switch(StrEnum):
    on = "on"
    off = "off"


def turn_sharing_on(checkout: Checkout) -> None:
    from gitproj.sharing.share import share_on

    by_hand = share_on(checkout)
    output.say("sharing is on: each commit takes this branch's memory along, and each push is checked first")
    for path, line in by_hand.items():
        output.say(f"\ngitproj does not edit your hooks. To finish, add this line to {path}:")
        output.say(f"  {line}")


def share(switch: Annotated[Switch, typer.Argument(metavar="on|off", show_default=False)]) -> None:
    """Stage memory with every commit, and stop a push that would send an undone entry or a secret."""
    from gitproj.sharing.share import share_off

    checkout = common.checkout(writes=True)
    if switch == Switch.on:
        return turn_sharing_on(checkout)
    left = share_off(checkout)
    output.say("sharing is off: entries stay private until `gitproj commit` or `gitproj stage`")
    for path in left:
        output.say(f"the gitproj line in {path} now does nothing, and you can delete it")
