"""The outgoing command."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json


def outgoing(
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Decisions and todos, for a pull request's description.")
    ] = False,
    json: Json = False,
) -> None:
    """List what a push would publish and what is still private, by session and turn."""
    from gitproj.sharing import outgoing as travel
    from gitproj.sharing.overview import by_session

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
