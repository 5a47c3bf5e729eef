"""Commands that record and change entries."""

from typing import Annotated

import typer

from gitproj import clock
from gitproj.cli import common, output
from gitproj.cli.common import Json, Ref
from gitproj.errors import GitprojError
from gitproj.memory import entries
from gitproj.memory.entries import Saved
from gitproj.store.entry import Kind
from gitproj.store.folder import NAME
from gitproj.undoing import edits

Words = Annotated[list[str], typer.Argument(metavar="TEXT", help="Put `--` before text that starts with a dash.")]
Auto = Annotated[bool, typer.Option("--auto", help="For an assistant acting on its own: undo takes this back.")]

note = typer.Typer(help="Facts worth keeping. A pinned note is a convention.", no_args_is_help=True)
decision = typer.Typer(help="Choices that were made, and why.", no_args_is_help=True)
todo = typer.Typer(help="Work that is left to do.", no_args_is_help=True)


def _report(saved: Saved, json: bool, did: str, unchanged: str) -> None:
    output.told_of_secrets(saved.secrets)
    if json:
        output.as_json(saved.entry.as_json())
    else:
        entry = saved.entry
        output.say(
            f"{did if saved.changed else unchanged} {output.kind_of(entry)} {entry.id}: {output.said(entry, box=False)}"
        )


def _add(
    kind: Kind, words: list[str], auto: bool, json: bool, *, pin: bool = False, why: str = "", replaces: str = ""
) -> None:
    checkout = common.checkout(writes=True, manual=not auto)
    source = common.caller().source(checkout) if auto else None
    saved = entries.add(checkout, kind, " ".join(words), source=source, pinned=pin, why=why, replaces=replaces)
    _report(saved, json, "added", "already there:")


@note.command("add")
def note_add(
    words: Words,
    pin: Annotated[bool, typer.Option("--pin", help="Make it a convention, which comes first in every brief.")] = False,
    auto: Auto = False,
    json: Json = False,
) -> None:
    """Record a note."""
    _add(Kind.NOTE, words, auto, json, pin=pin)


@note.command("list")
def note_list(json: Json = False) -> None:
    """List the notes, oldest first."""
    memory = common.checkout().load()
    output.listing(memory.entries(Kind.NOTE), json, 'No notes yet. Add one: gitproj note add "TEXT"', held=memory.held)


@decision.command("add")
def decision_add(
    words: Words,
    why: Annotated[str, typer.Option(metavar="TEXT", help="The reason.", show_default=False)] = "",
    replaces: Annotated[
        str, typer.Option(metavar="REF", help="The decision that this one overturns.", show_default=False)
    ] = "",
    auto: Auto = False,
    json: Json = False,
) -> None:
    """Record a decision."""
    _add(Kind.DECISION, words, auto, json, why=why, replaces=replaces)


@decision.command("list")
def decision_list(
    everything: Annotated[bool, typer.Option("--all", help="Also those that were replaced.")] = False,
    json: Json = False,
) -> None:
    """List the standing decisions, oldest first."""
    memory = common.checkout().load()
    decisions = standing = memory.standing_decisions()
    if everything:
        ids = {entry.id for entry in standing}
        marked = [
            e if json or e.id in ids else e._replace(text=f"(replaced) {e.text}") for e in memory.entries(Kind.DECISION)
        ]
        decisions = marked
    empty = 'No decisions yet. Add one: gitproj decision add "TEXT" --why "REASON"'
    output.listing(decisions, json, empty, held=memory.held)


@todo.command("add")
def todo_add(words: Words, auto: Auto = False, json: Json = False) -> None:
    """Record a todo."""
    _add(Kind.TODO, words, auto, json)


@todo.command("list")
def todo_list(
    everything: Annotated[bool, typer.Option("--all", help="Also those that are done.")] = False, json: Json = False
) -> None:
    """List the open todos, oldest first."""
    memory = common.checkout().load(finished=everything)
    todos = memory.entries(Kind.TODO) if everything else memory.open_todos()
    output.listing(todos, json, 'No open todos. Add one: gitproj todo add "TEXT"', held=memory.held)


@todo.command("done")
def todo_done(ref: Ref, auto: Auto = False, json: Json = False) -> None:
    """Close a todo."""
    checkout = common.checkout(writes=True, manual=not auto)
    _report(
        entries.close(checkout, ref, common.caller().source(checkout) if auto else None),
        json,
        "closed",
        "already closed:",
    )


@todo.command("reopen")
def todo_reopen(ref: Ref, json: Json = False) -> None:
    """Open a closed todo again."""
    _report(entries.reopen(common.checkout(writes=True), ref), json, "reopened", "already open:")


def show(ref: Ref, json: Json = False) -> None:
    """Show one entry in full, with who wrote it and where it is stored."""
    from gitproj.memory.view import find
    from gitproj.memory.worklog import older_lines

    checkout = common.checkout()
    memory = checkout.load()
    try:
        entry = entries.lookup(memory, ref)
    except GitprojError:
        if not (older := [line for line in older_lines(checkout, memory) if line.id.startswith(ref)]):
            raise
        entry = find(ref, older)
    if json:
        return output.as_json(entry.as_json())
    marks = (
        ["done"] * entry.done + ["pinned"] * entry.pinned + ["held back from assistants"] * (entry.id in memory.held)
    )
    output.say(f"{entry.kind} {entry.id}" + "".join(f", {mark}" for mark in marks), "bold")
    output.say("\n\n".join(part for part in (entry.text, entry.description) if part) + "\n")
    source = entry.source
    details = {
        "why": entry.why,
        "replaces": entry.replaces,
        "paths": "\n          ".join(entry.paths),
        "when": f"{clock.age(entry.at)} ({entry.at})",
        "source": f"{source.kind}, session {source.session}, turn {source.turn}" if source else "manual",
        "on": " ".join(part for part in (entry.branch, entry.commit) if part),
        "file": entry.file and f"{NAME}/{entry.file}",
    }
    for name, value in details.items():
        if value:
            output.say(f"{name:<10}{value}")


def edit(
    ref: Ref,
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="Without it, your editor opens.")] = None,
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="A decision's new reason.")] = None,
    pin: Annotated[bool | None, typer.Option("--pin/--unpin", help="Whether a note is a convention.")] = None,
    json: Json = False,
) -> None:
    """Change an entry. An automatic one becomes yours, so undo leaves it."""
    checkout = common.checkout(writes=True)
    text = " ".join(words) if words else None
    if text is None and why is None and pin is None:
        from gitproj.cli.editor import edit_text

        entry = entries.lookup(checkout.load(), ref)
        ref, text = entry.id, edit_text(entry.text)
    _report(edits.edit(checkout, ref, text, why=why, pinned=pin), json, "edited", "unchanged:")


def keep(ref: Ref, json: Json = False) -> None:
    """Make an automatic entry yours, so undo leaves it; or accept one that the brief is holding back."""
    _report(edits.keep(common.checkout(writes=True), ref), json, "kept", "already yours:")


def rm(ref: Ref, json: Json = False) -> None:
    """Delete one entry for good."""
    _report(Saved(edits.remove(common.checkout(writes=True), ref)), json, "removed", "")
