"""The restore command."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json


def restore(
    forget: Annotated[bool, typer.Option("--forget", help="Give them up, if you deleted them on purpose.")] = False,
    json: Json = False,
) -> None:
    """Bring back uncommitted entries lost to `git clean -fdx`, `git reset --hard` or a removed worktree."""
    from gitproj.setup import projects
    from gitproj.undoing import restore as restoring

    found = common.detection()
    if found.detached and not forget:
        restored = projects.reattach(found.detached)
    else:
        restored = restoring.restore(common.checkout(writes=True), forget=forget)
    if json:
        return output.as_json({"forgotten" if forget else "restored": len(restored)})
    did = "gave up" if forget else "restored"
    output.say(f"{did} {text.count(len(restored), 'entry')}" if restored else "nothing is missing")
