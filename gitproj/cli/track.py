"""The track command."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.assistants.event import HOSTS, TITLES
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.cli.install import for_each, wire_up
from gitproj.cli.share import turn_sharing_on
from gitproj.cli.status import facts_of, privacy
from gitproj.setup import projects, wiring
from gitproj.sharing.share import share_on


def track(
    path: Annotated[
        str | None, typer.Argument(help="By default the repository's top, or outside git this folder.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="N", help="By default the folder's name.")] = None,
    share: Annotated[bool, typer.Option("--share", help="Also run `gitproj share on`.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and wire up no assistant.")] = False,
    json: Json = False,
) -> None:
    """Make a folder a project. A clone's .ankita/ is adopted as it is."""
    tracked = projects.track(path, name)
    checkout = common.chosen.checkout = tracked.checkout
    project = checkout.project
    if json:
        by_hand = share_on(checkout) if share else {}
        about = {"id": project.id, "name": project.name, "root": checkout.root}
        return output.as_json(
            {"project": about, "new": tracked.new, "restored": len(tracked.restored), "by_hand": by_hand}
        )
    output.say(f"{'tracking' if tracked.new else 'still tracking'} {project.name} at {checkout.root}", "bold")
    if tracked.restored:
        output.say(f"restored {text.count(len(tracked.restored), 'entry')} that had been deleted")
    asking = common.on_terminal() and not yes
    states = [wiring.wiring(host) for host in HOSTS]
    for state in states:
        if state.found and not state.wired:
            if asking and typer.confirm(f"Wire up {TITLES[state.host]}?", default=True):
                for_each([state.host], wire_up)
            else:
                output.say(f"{TITLES[state.host]} is not wired yet: `gitproj install {state.host}`")
    if not any(state.found for state in states):
        output.say("next, wire up an assistant: `gitproj install claude`, `codex` or `gemini`")
    if share or (asking and checkout.repo and not project.share and typer.confirm("Share memory with your commits?")):
        turn_sharing_on(checkout)
    else:
        output.say(privacy(checkout, facts_of(checkout)))
