"""The track command."""

import shlex
from typing import Annotated

import typer

from gitproj import text
from gitproj.assistants import registry as assistants
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.cli.install import for_each, wire_up
from gitproj.cli.share import turn_sharing_on
from gitproj.cli.status import privacy
from gitproj.errors import GitprojError, describe
from gitproj.setup import packagers, tracking
from gitproj.setup.status import facts_of
from gitproj.setup.wiring import wiring
from gitproj.sharing.share import share_on
from gitproj.store.folder import NAME
from gitproj.transfer.sources import found_in


def _keep_out_of_packages(root: str) -> list[packagers.Exposure]:
    repaired = []
    for exposure in packagers.exposures(root):
        try:
            exposure.repair()
            repaired.append(exposure)
        except (GitprojError, OSError) as error:
            output.warn(f"warning: {exposure.what}, and that could not be changed: {describe(error)}")
    return repaired


def _wire_assistants(asking: bool) -> None:
    found = [state for state in map(wiring, assistants.names()) if state.found]
    for state in found:
        title = assistants.title(state.host)
        if state.wired:
            continue
        if asking and typer.confirm(f"Wire up {title}?", default=True):
            for_each([state.host], wire_up)
        else:
            output.say(f"{title} is not wired yet: `gitproj install {state.host}`")
    if not found:
        output.say(f"next, wire up an assistant: `gitproj install NAME`, one of {', '.join(assistants.names())}")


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
    checkout, new, restored, predecessor = tracking.track(path, name)
    checkout.for_assistant = common.caller().is_assistant
    common.chosen.checkout = checkout
    project = checkout.project
    excluded = _keep_out_of_packages(checkout.root)
    sources = found_in(checkout.root) if new else []
    if json:
        by_hand = share_on(checkout) if share else {}
        output.as_json(
            {
                "project": {"id": project.id, "name": project.name, "root": checkout.root},
                "new": new,
                "restored": len(restored),
                "predecessor": predecessor and predecessor.name,
                "excluded_in": [str(exposure.file) for exposure in excluded],
                "importable": [source.path for source in sources],
                "by_hand": by_hand,
            }
        )
        return
    output.say(f"{'tracking' if new else 'still tracking'} {project.name} at {checkout.root}", "bold")
    if restored:
        output.say(f"restored {text.count(len(restored), 'entry')} that had been deleted")
    if predecessor:
        output.say(
            f"this path was the project {predecessor.name}, which is archived now, and none of its memory is here; "
            f"if it is the same project, `gitproj restore --from {shlex.quote(predecessor.name)}` brings that in"
        )
    for exposure in excluded:
        output.say(f"added {NAME} to {exposure.file.name}; otherwise {exposure.what}")
    for source in sources:
        output.say(f"found {source.what}: `gitproj import {shlex.quote(source.path)}`")
    asking = common.on_terminal() and not yes
    _wire_assistants(asking)
    could_share = checkout.repo and not project.share
    if share or (asking and could_share and typer.confirm("Share memory with your commits?")):
        turn_sharing_on(checkout)
    else:
        output.say(privacy(checkout, facts_of(checkout)))
