"""The note and decision commands."""

from typing import Annotated

import typer

from gitproj.cli import common, completion, output, saving
from gitproj.cli.common import Json
from gitproj.cli.saving import Auto, On, Verbatim, Words
from gitproj.store.entry import Entry, Kind

Pin = Annotated[bool, typer.Option("--pin", help="Make it a convention, which comes first in every brief.")]

note = typer.Typer(help="Facts worth keeping. A pinned note is a convention.", no_args_is_help=True)
decision = typer.Typer(help="Choices that were made, and why.", no_args_is_help=True)


@note.command("add")
def note_add(
    words: Words, pin: Pin = False, on: On = None, auto: Auto = False, verbatim: Verbatim = False, json: Json = False
) -> None:
    """Record a note."""
    saving.add(Entry("", Kind.NOTE, "", " ".join(words), pinned=pin, verbatim=verbatim), on, auto, json)


@note.command("list")
def note_list(json: Json = False) -> None:
    """List the notes, oldest first."""
    notes = common.checkout().view().standing(Kind.NOTE)
    output.listing(notes, json, 'No notes yet. Add one: gitproj note add "TEXT"')


@decision.command("add")
def decision_add(
    words: Words,
    why: Annotated[str, typer.Option(metavar="TEXT", help="The reason.", show_default=False)] = "",
    replaces: Annotated[
        list[str] | None,
        typer.Option(
            metavar="REF",
            help="A decision that this one overturns. Repeat it for more.",
            autocompletion=completion.decisions,
        ),
    ] = None,
    pin: Pin = False,
    on: On = None,
    auto: Auto = False,
    verbatim: Verbatim = False,
    json: Json = False,
) -> None:
    """Record a decision."""
    draft = Entry("", Kind.DECISION, "", " ".join(words), why=why, pinned=pin, verbatim=verbatim)
    saving.add(draft, on, auto, json, replaces)


@decision.command("list")
def decision_list(
    everything: Annotated[bool, typer.Option("--all", help="Also those that no longer stand.")] = False,
    json: Json = False,
) -> None:
    """List the standing decisions, oldest first."""
    view = common.checkout().view()
    decisions = view.entries(Kind.DECISION) if everything else view.standing(Kind.DECISION)
    output.listing(decisions, json, 'No decisions yet. Add one: gitproj decision add "TEXT" --why "REASON"')
