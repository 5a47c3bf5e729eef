"""Commands that change an entry of any kind."""

from typing import Annotated

import typer

from gitproj.cli import common, completion, output, saving
from gitproj.cli.common import Json
from gitproj.cli.refs import REF_HELP, LeftOver, chosen, to_remove
from gitproj.cli.saving import Verbatim
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import Saved, allow_verbatim
from gitproj.store.entry import Entry
from gitproj.undoing import edits
from gitproj.undoing.edits import remove_shown


def edit(
    ref: Annotated[str, typer.Argument(metavar="REF", help=REF_HELP, autocompletion=completion.entries)],
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="Without it, your editor opens.")] = None,
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="A decision's new reason.")] = None,
    pin: Annotated[bool | None, typer.Option("--pin/--unpin", help="Whether it is a convention.")] = None,
    on: Annotated[
        list[str] | None,
        typer.Option("--on", metavar="PATH", help="What it belongs to from now on. Repeat it for more; '' is nothing."),
    ] = None,
    priority: Annotated[str | None, typer.Option(metavar="N", help="A todo's priority: 0 to 4, or `none`.")] = None,
    in_progress: Annotated[
        bool | None, typer.Option("--in-progress/--not-in-progress", help="Whether someone is at work on a todo.")
    ] = None,
    verbatim: Verbatim = False,
    json: Json = False,
) -> None:
    """Change an entry. An automatic one becomes yours, so undo leaves it."""
    checkout = common.checkout(writes=True)
    if verbatim:  # refused now, not after the editor has been opened
        allow_verbatim(checkout)
    entry = checkout.view().find(ref)
    text = " ".join(words) if words else None
    if all(value is None for value in (text, why, pin, priority, in_progress)) and not on:
        from gitproj.cli.editor import edit_text

        text = edit_text(entry.text)
    new_priority: int | edits.Unchanged | None = edits.UNCHANGED
    if priority is not None:
        new_priority = None if priority.lower() == "none" else saving.priority_of(priority)
    paths = None
    if on:
        paths = saving.own_paths(checkout, [path for path in on if path])
    saved = edits.edit(
        checkout.owner_of(entry),
        entry.id,
        text,
        why=why,
        pinned=pin,
        paths=paths,
        priority=new_priority,
        in_progress=in_progress,
        verbatim=verbatim,
    )
    saving.report(checkout, [saved], json, "edited", "unchanged:")
    saving.warn_of_overflow(checkout, saved.entry)
    _warn_of_commits(checkout, [entry])


def keep(
    refs: Annotated[
        list[str] | None, typer.Argument(metavar="REF...", help=REF_HELP, autocompletion=completion.entries)
    ] = None,
    left_over: LeftOver = False,
    json: Json = False,
) -> None:
    """Make automatic entries yours, so undo leaves them; or accept ones that are held back."""
    checkout = common.checkout(writes=True)
    kept = [edits.keep(checkout.owner_of(entry), entry.id) for entry in chosen(checkout, refs, left_over)]
    saving.report(checkout, kept, json, "kept", "already yours:", several=left_over or len(refs or ()) > 1)


def rm(
    refs: Annotated[list[str], typer.Argument(metavar="REF...", help=REF_HELP, autocompletion=completion.entries)],
    json: Json = False,
) -> None:
    """Delete entries for good. With a log line goes what was asked and answered in its turn."""
    checkout = common.checkout(writes=True)
    found = to_remove(checkout, refs)
    removed = [Saved(remove_shown(checkout, entry)) for entry in found]
    saving.report(checkout, removed, json, "removed", several=len(refs) > 1)
    _warn_of_commits(checkout, found)


def _warn_of_commits(checkout: Checkout, changed: list[Entry]) -> None:
    if any(edits.is_in_unpushed_commits(checkout.owner_of(entry), entry.id) for entry in changed):
        output.warn("an unpushed commit still holds the old text; `gitproj undo --rewrite-only` takes it out")
