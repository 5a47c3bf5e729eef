"""Commands that take entries back, and bring them back."""

from typing import Annotated

import typer

from gitproj.cli import common, completion, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError
from gitproj.undoing import undo as undoing
from gitproj.undoing.plan import Undone
from gitproj.undoing.rewrite import rewrite_commits


def undo(
    session: Annotated[
        str | None,
        typer.Option(
            metavar="S", help="This session; the start of its id will do.", autocompletion=completion.sessions
        ),
    ] = None,
    turn: Annotated[str | None, typer.Option(metavar="T", help="Only this turn: an id, or `last`.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would go, and change nothing.")] = False,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Also take undone, removed and edited-out text out of unpushed commits.")
    ] = False,
    rewrite_only: Annotated[bool, typer.Option("--rewrite-only", help="Do that, and undo nothing more.")] = False,
    json: Json = False,
) -> None:
    """Remove what an assistant session wrote on its own. What a person wrote stays, and no code changes.

    Without --session, it takes the session it runs in, or else the latest one that wrote from this checkout.
    Running it again does not move on to an older one.
    """
    if rewrite_only and (session or turn or dry_run):
        raise typer.BadParameter("--rewrite-only undoes nothing, so it takes no --session, --turn or --dry-run")
    checkout = common.checkout(writes=not dry_run)
    if rewrite_only:
        done = rewrite_commits(checkout)
        if done.refused:
            raise GitprojError(f"nothing was rewritten: {done.refused}", "run this again when it can be reached")
        report = Undone(rewrite=done)
    else:
        inside = common.caller().known_session(checkout)
        report = undoing.undo(checkout, session, turn, inside=inside, dry_run=dry_run, rewrite=rewrite)
    if json:
        output.as_json(report.as_json())
        return
    first, *rest = report.lines("would undo" if dry_run else "undid")
    if not rewrite_only:
        output.say(first)
    if dry_run:
        from gitproj.memory.requests import with_requests
        from gitproj.sharing.outgoing import readable

        memory = checkout.load()
        entries = readable(memory.without_held() if checkout.for_assistant else memory, report.entries)
        output.show_entries(with_requests(checkout, entries), kinds=True, indent="  ")
    for line in rest:
        output.say(line)
    if report.session and report.entries:
        whose = f"session {report.session}"
        if report.turn:
            whose += f", turn {report.turn}"
        output.say(whose if dry_run else f"{whose}; `gitproj redo` puts it back", "dim")
    elif not report.rewrite and not report.waiting:
        output.say("nothing is left to undo there; `gitproj sessions` lists what --session can take", "dim")
    rewritten = report.rewrite
    if report.unpushed and not dry_run and common.on_terminal() and typer.confirm("Rewrite those commits now?"):
        rewritten = rewrite_commits(checkout)
    if rewritten:
        for line in rewritten.lines():
            output.say(line)


def redo(json: Json = False) -> None:
    """Put back what the last undo removed."""
    import gitproj.undoing.redo

    report = gitproj.undoing.redo.redo(common.checkout(writes=True))
    if json:
        output.as_json(report.as_json())
        return
    output.say(f"restored {report.counts}")


def review() -> None:
    """Look over sessions, turns and entries before a push; undo, keep, edit and publish by key.

    Without a terminal it prints what `gitproj outgoing` prints.
    """
    if not common.on_terminal():
        from gitproj.cli.outgoing import outgoing

        outgoing()
        return
    from gitproj.cli.review import Review

    checkout = common.checkout()
    checkout.load()  # a store that cannot be opened is an error here, not inside the screen
    Review(checkout).run()
