"""Commands that put memory into git."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.sharing import publish
from gitproj.sharing.publish import Published

Everything = Annotated[bool, typer.Option("--all", help="Also entries that were recorded on other branches.")]
Message = Annotated[
    str | None,
    typer.Option("--message", "-m", metavar="TEXT", help="The commit's message, in place of one that gives counts."),
]


def _report(published: Published, json: bool, done: str) -> None:
    for why in published.refused:
        output.warn(f"not published: {why}")
    if json:
        output.as_json(published.as_json())
    else:
        output.say(done if published.summary() or published.commit else "nothing to publish")
        if published.elsewhere:
            entries = text.count(published.elsewhere, "entry")
            output.say(f"{entries} from other branches stayed private; --all takes them")
    if published.refused:
        output.warn("hint: fix the file, and publish again; `gitproj doctor` checks every file", None)
        raise typer.Exit(1)


def stage(everything: Everything = False, json: Json = False) -> None:
    """Put this branch's private entries into git's index, to go with your next commit."""
    published = publish.stage(common.checkout(writes=True), everything=everything)
    _report(published, json, f"staged {published.summary()}")


def commit(everything: Everything = False, message: Message = None, json: Json = False) -> None:
    """Publish this branch's private entries in a commit of their own. What you have staged stays staged."""
    published = publish.commit(common.checkout(writes=True), everything=everything, message=message)
    _report(published, json, f"committed {published.summary() or 'no entries'} as {(published.commit or '')[:10]}")
