"""Commands that put memory into git."""

from enum import StrEnum
from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.memory import publish
from gitproj.memory.checkout import Checkout
from gitproj.memory.publish import Published

Everything = Annotated[bool, typer.Option("--all", help="Also entries that were recorded on other branches.")]


class Switch(StrEnum):
    on = "on"
    off = "off"


def _report(published: Published, json: bool, did: str) -> None:
    for why in published.refused:
        output.warn(f"not published: {why}")
    if json:
        output.as_json(published.as_json())
    else:
        output.say(did.format(published.summary()) if published.summary() or published.commit else "nothing to publish")
        if published.elsewhere:
            output.say(
                f"{text.count(published.elsewhere, 'entry')} from other branches stayed private; --all takes them"
            )
    if published.refused:
        output.warn("hint: `gitproj doctor` shows how to fix that", None)
        raise typer.Exit(1)


def stage(everything: Everything = False, json: Json = False) -> None:
    """Put this branch's private entries into git's index, to go with your next commit."""
    _report(publish.stage(common.checkout(writes=True), everything=everything), json, "staged {}")


def commit(everything: Everything = False, json: Json = False) -> None:
    """Publish this branch's private entries in a commit of their own. What you have staged stays staged."""
    published = publish.commit(common.checkout(writes=True), everything=everything)
    _report(published, json, f"committed {{}} as {(published.commit or '')[:10]}")


def turn_sharing_on(checkout: Checkout) -> None:
    from gitproj.memory.share import share_on

    by_hand = share_on(checkout)
    output.say("sharing is on: each commit takes this branch's memory along, and each push is checked first")
    for path, line in by_hand.items():
        output.say(f"\ngitproj does not edit your hooks. To finish, add this line to {path}:")
        output.say(f"  {line}")


def share(switch: Annotated[Switch, typer.Argument(metavar="on|off", show_default=False)]) -> None:
    """Stage memory with every commit, and stop a push that would send an undone entry or a secret."""
    from gitproj.memory.share import share_off

    checkout = common.checkout(writes=True)
    if switch == Switch.on:
        return turn_sharing_on(checkout)
    left = share_off(checkout)
    output.say("sharing is off: entries stay private until `gitproj commit` or `gitproj stage`")
    for path in left:
        output.say(f"the gitproj line in {path} now does nothing, and you can delete it")


def outgoing(
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Decisions and todos, for a pull request's description.")
    ] = False,
    json: Json = False,
) -> None:
    """List what a push would publish and what is still private, by session and turn."""
    from gitproj.memory import outgoing as travel
    from gitproj.memory.overview import by_session

    checkout = common.checkout()
    memory = checkout.load()
    if markdown:
        return output.say(travel.as_markdown(checkout, memory))
    found = travel.outgoing(checkout, memory)
    if json:
        return output.as_json(found.as_json())
    groups = {
        "In unpushed commits, so a push publishes them": found.unpushed,
        "Staged for your next commit": found.staged,
        "Private, until `gitproj commit`": found.private,
        "Private, from other branches, until `gitproj commit --all`": found.elsewhere,
    }
    for title, entries in groups.items():
        if entries:
            output.say(f"{title} ({len(entries):,}):", "bold")
        for session, turns in by_session(entries).items():
            output.say(f"  session {session}" if session else "  manual")
            for turn, written in turns.items():
                if turn:
                    output.say(f"    turn {turn}")
                output.show_entries(written, kinds=True, indent="      ")
    if found.undone:
        undone = text.count(found.undone, "undone entry")
        output.say(f"Unpushed commits still hold {undone}; `gitproj undo --rewrite-only` takes them out.", "red")
    elif not any(groups.values()):
        output.say("Nothing is waiting: a push would publish no entries, and no private ones are due.")
