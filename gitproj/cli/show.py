"""The show command."""

from typing import Annotated

import typer

from gitproj import clock, text
from gitproj.cli import common, completion, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.recall import history
from gitproj.recall.history import SessionHistory
from gitproj.recall.search import lookup
from gitproj.store.entry import Entry, Kind
from gitproj.store.folder import NAME


def show(
    ref: Annotated[
        str,
        typer.Argument(
            metavar="REF",
            help="An entry's id or a piece of its text; or a session's id. The start of an id will do.",
            autocompletion=completion.entries_and_sessions,
        ),
    ],
    json: Json = False,
) -> None:
    """Show an entry in full; or a session's turns, what it wrote, and what was recalled for it and why."""
    checkout = common.checkout()
    sessions = {session for session in history.known_sessions(checkout) if ref and session.startswith(ref)}
    if ref in sessions:
        _show_session(history.of_session(checkout, ref), json)
        return
    try:
        entry = lookup(checkout, ref)
    except GitprojError:
        if not sessions:
            raise
        from gitproj.undoing.plan import by_prefix

        _show_session(history.of_session(checkout, by_prefix(ref, sessions, "session")), json)
        return
    if json:
        output.as_json(entry.as_json())
    else:
        _show_entry(checkout, entry)


def _replacement(checkout: Checkout, entry: Entry) -> str:
    if entry.replaced_by and (newer := checkout.view().by_ids([entry.replaced_by]).get(entry.replaced_by)):
        return f"{newer.id}: {newer.text}"
    return ""


def _show_entry(checkout: Checkout, entry: Entry) -> None:
    marks = {
        "done": entry.done,
        "in progress": entry.in_progress and not entry.done,
        "pinned": entry.pinned,
        "replaced": entry.replaced_by,
        entry.withdrawn: entry.withdrawn,
        "personal, so never published": entry.personal,
        "held back from assistants": entry.held,
    }
    output.say(", ".join([f"{entry.kind} {entry.id}", *(mark for mark, holds in marks.items() if holds)]), "bold")
    if entry.kind != Kind.TURN:
        output.say("\n\n".join(filter(None, [entry.text, entry.description])) + "\n")
    source = entry.source
    details = {
        "why": entry.why,
        **output.exchange(entry),
        "replaces": ", ".join(entry.replaced_ids),
        "replaced by": _replacement(checkout, entry),
        "priority": "" if entry.priority is None else str(entry.priority),
        "paths": "\n".join(entry.paths),
        "imported": entry.ref,
        "when": f"{clock.age(entry.at)} ({entry.at})",
        "source": f"{source.kind}, session {source.session}, turn {source.turn}" if source else "manual",
        "on": f"{entry.branch} {entry.commit}".strip(),
        "worktree": entry.worktree,
        "file": entry.file and f"{NAME}/{entry.file}",
    }
    for name, value in details.items():
        if value:
            output.labelled(f"{name:<12}", value)


def _show_session(found: SessionHistory, json: bool) -> None:
    if json:
        output.as_json(found.as_json())
        return
    output.say(", ".join(filter(None, [f"session {found.session}", found.assistant, found.branch])), "bold")
    for turn in found.turns:
        known_as = f" ({turn.id})" if turn.id else ""
        output.say(f"\nturn {turn.turn}{known_as}, {clock.age(turn.at)}", "bold")
        for label, said in (("asked", turn.prompt), ("answered", turn.reply)):
            if said:
                output.labelled(f"  {label:<10}", said)
        output.show_entries([entry._replace(prompt="") for entry in turn.entries], kinds=True, indent="  ")
    if found.briefed:
        output.say(f"\nIts brief held {text.count(len(found.briefed), 'entry')}.")
    if found.recalled:
        output.say("\nRecalled for it:", "bold")
    for entry, reason, at in found.recalled:
        output.show_entries([entry], kinds=True, indent="  ")
        output.labelled("    ", f"{clock.age(at)}: {reason}", "dim")
