"""What the commands that record or change entries share."""

import os
from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.memory import entries
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import Saved
from gitproj.state.belonging import is_glob
from gitproj.store.entry import PRIORITIES, Entry

Words = Annotated[list[str], typer.Argument(metavar="TEXT", help="Put `--` before text that starts with a dash.")]
Auto = Annotated[bool, typer.Option("--auto", help="For an assistant acting on its own: undo takes this back.")]
On = Annotated[
    list[str] | None,
    typer.Option("--on", metavar="PATH", help="A file, folder or quoted glob that it belongs to. Repeat it for more."),
]
Verbatim = Annotated[bool, typer.Option("--verbatim", help="Keep the text as typed, though it looks like a secret.")]


def own_paths(checkout: Checkout, on: list[str]) -> tuple[str, ...]:
    found = entries.own_paths(checkout, on, os.getcwd())
    for path in found:
        if not is_glob(path) and not os.path.lexists(os.path.join(checkout.root, path)):
            output.warn(f"note: there is no {path} in this project yet", None)
    return found


def priority_of(typed: str | None) -> int | None:
    """`P1` will do for 1, since lists show it so."""
    if typed is None:
        return None
    if (number := typed.upper().removeprefix("P")) not in map(str, PRIORITIES):
        raise typer.BadParameter(f"a priority is from {min(PRIORITIES)} to {max(PRIORITIES)}, not {typed!r}")
    return int(number)


def report(
    checkout: Checkout, results: list[Saved], json: bool, did: str, unchanged: str = "", *, several: bool = False
) -> None:
    """JSON is one object, or a list where `several` were asked for, however many there turn out to be."""
    if common.caller().is_assistant:
        from gitproj.session import own_doing

        own_doing.note(common.caller(), checkout, [saved.entry for saved in results])
    secrets = sum(saved.secrets for saved in results)
    output.told_of_secrets(secrets)
    if secrets and not common.caller().is_assistant:
        output.warn("if that was no secret, `gitproj edit --verbatim` keeps a text as you type it", None)
    if json:
        shown = [saved.entry.as_json() for saved in results]
        output.as_json(shown if several else shown[0])
        return
    for saved in results:
        entry = saved.entry
        verb = did if saved.changed else unchanged
        output.say(f"{verb} {output.kind_of(entry)} {entry.id}: {output.said(entry, box=False)}")


def warn_of_overflow(checkout: Checkout, entry: Entry) -> None:
    if entry.pinned:
        from gitproj.recall.context import pinned_left_out

        if left_out := pinned_left_out(checkout):
            output.warn(overflow_warning(left_out))


def overflow_warning(left_out: int) -> str:
    return f"the brief has no room for {text.count(left_out, 'pinned entry')}; shorten some, or `gitproj edit --unpin`"


def add(draft: Entry, on: list[str] | None, auto: bool, json: bool, replaces: list[str] | None = None) -> None:
    checkout = common.checkout(writes=True, manual=not auto)
    source = common.caller().source(checkout) if auto else None
    draft = draft._replace(paths=own_paths(checkout, on or []))
    saved = entries.add(checkout, draft, source=source, replaces=filter(None, replaces or []))
    report(checkout, [saved], json, "added", "already there:")
    warn_of_overflow(checkout, saved.entry)
