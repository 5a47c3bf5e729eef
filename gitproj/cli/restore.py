"""The restore command."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, completion, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError
from gitproj.state.registry import Registry

Forget = Annotated[bool, typer.Option("--forget", help="Give them up, if you deleted them on purpose.")]
Older = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="NAME",
        help="Bring in the entries and turns of an older project that was at this path.",
        autocompletion=completion.projects,
    ),
]


def restore(forget: Forget = False, older: Older = None, json: Json = False) -> None:
    """Bring back entries and edits lost to a reset, a revert, `git clean -fdx`, or a deleted branch or worktree."""
    from gitproj.setup import tracking
    from gitproj.undoing import restore as restoring

    if older is not None:
        if forget:
            raise GitprojError("--forget and --from cannot be used together")
        _bring_in(older, json)
        return
    detached = common.detection().detached
    if detached and not forget:
        entries = list(tracking.track(detached.root).restored)
    else:
        entries = restoring.restore(common.checkout(writes=True), forget=forget)
    checkout = common.checkout()
    # Whatever is still lost is in a file that git's stash has.
    stashed = 0 if forget else len(restoring.lost(checkout, checkout.load()))
    if json:
        output.as_json({"forgotten": len(entries)} if forget else {"restored": len(entries), "stashed": stashed})
        return
    if entries:
        output.say(f"{'gave up' if forget else 'restored'} {text.count(len(entries), 'entry')}")
    if stashed:
        output.say(
            f"left {text.count(stashed, 'entry')} whose file is in git's stash: run `git stash pop`, "
            "or `git stash drop` and then `gitproj restore`"
        )
    if not entries and not stashed:
        output.say("nothing is missing")


def _bring_in(name: str, json: bool) -> None:
    from gitproj.undoing.restore import bring_in

    brought = bring_in(common.checkout(writes=True), Registry().named(name))
    if json:
        output.as_json({"restored": len(brought.entries), "turns": brought.turns})
    elif brought.entries or brought.turns:
        entries = text.count(len(brought.entries), "entry")
        output.say(f"brought in {entries} and {text.count(brought.turns, 'past turn')} from {name}")
    else:
        output.say(f"{name} left nothing that is missing here")
