"""Commands that read the memory."""

import os
from typing import Annotated

import typer

from gitproj import clock, text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError, describe
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import contains
from gitproj.memory.view import LOG_LINES
from gitproj.session.caller import is_assistant
from gitproj.store.entry import Entry

SHOWN_RESULTS = 30


def context(json: Json = False) -> None:
    """Print the brief: exactly what an assistant is given."""
    from gitproj.recall.brief import compose
    from gitproj.state.sessions import Sessions

    checkout = common.checkout()
    brief = compose(Sessions(), checkout, checkout.load())
    if json:
        return output.as_json({"project": checkout.project.name, "text": brief})
    output.say(brief)


def _in_project(checkout: Checkout, path: str) -> str:
    """A path as the user typed it, relative to the root."""
    here = os.path.realpath(os.getcwd())
    full = os.path.normpath(os.path.join(here if contains(checkout.root, here) else checkout.root, path))
    full = full if contains(checkout.root, full) else os.path.realpath(full)
    if not contains(checkout.root, full):
        raise GitprojError(f"{path} is outside the project's root, {checkout.root}")
    return os.path.relpath(full, checkout.root).replace(os.sep, "/")


def log(
    path: Annotated[str | None, typer.Argument(help="Only the turns that touched this file or folder.")] = None,
    everything: Annotated[bool, typer.Option("--all", help=f"Go back past the newest {LOG_LINES} lines.")] = False,
    session: Annotated[
        str | None, typer.Option(metavar="S", help="Only this session; the start of its id will do.")
    ] = None,
    json: Json = False,
) -> None:
    """Show the work log: one line for each turn that changed files."""
    checkout = common.checkout()
    memory = checkout.load()
    lines = worklog.whole_log(checkout, memory) if everything or path or session else memory.log()
    empty = "No turns are recorded yet. Each turn that changes files adds a line; `gitproj status` shows what is wired."
    if session:
        from gitproj.undoing.plan import by_prefix

        known = {
            entry.session for entry in (*lines, *memory.scan.entries)
        } | checkout.records.session_checkouts().keys()
        session = by_prefix(session, known, "session")
        lines, empty = [line for line in lines if line.session == session], "That session has no log lines."
    if path:
        inside = _in_project(checkout, path)
        lines, empty = [line for line in lines if worklog.touches(line, inside)], f"No recorded turn touched {inside}."
    output.listing(lines if everything else lines[-LOG_LINES:], json, empty, held=memory.held)


def search(
    words: Annotated[
        list[str], typer.Argument(metavar="WORDS", help="Words, their beginnings, or a path. All must occur.")
    ],
    all_projects: Annotated[
        bool, typer.Option("--all-projects", help="Search every project that is not archived.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"Show at most N: {SHOWN_RESULTS}, or all if piped."),
    ] = None,
    json: Json = False,
) -> None:
    """Search notes, decisions, todos and the whole work log. The best match comes first."""
    from gitproj.recall import search as searching

    entries: list[Entry] = []
    owners: dict[int, str] = {}
    for checkout in _every_checkout() if all_projects else [common.checkout()]:
        try:
            own = searching.searchable(checkout, checkout.load(), for_assistant=is_assistant())
        except (GitprojError, OSError) as error:
            if not all_projects:
                raise
            output.warn(f"warning: skipped {checkout.project.name}: {describe(error)}")
            continue
        entries += own
        owners |= dict.fromkeys(map(id, own), checkout.project.name)
    found = searching.search(entries, " ".join(words))
    shown = found[: limit or (SHOWN_RESULTS if (common.on_terminal() or is_assistant()) and not json else None)]
    if all_projects and json:
        return output.as_json([entry.as_json() | {"project": owners[id(entry)]} for entry in shown])
    if all_projects:
        shown = [entry._replace(text=f"{owners[id(entry)]}: {entry.text}") for entry in shown]
    output.listing(shown, json, "Nothing matches. Try fewer words, or only their beginnings.", kinds=True)
    if len(found) > len(shown) and not json:
        output.say(f"{len(found) - len(shown):,} more; add a word, or --limit {len(found)}", "dim")


def _every_checkout() -> list[Checkout]:
    from gitproj.state.registry import Registry

    return [Checkout(p) for p in Registry().projects if not p.archived and p.is_at_root()]


def sessions(
    turns: Annotated[bool, typer.Option("--turns", help="Also list each turn and what it wrote.")] = False,
    json: Json = False,
) -> None:
    """List the assistant sessions that wrote here, oldest first, with the ids that undo takes."""
    from gitproj.sharing import overview

    checkout = common.checkout()
    found = overview.sessions(checkout, checkout.load())
    if json:
        return output.as_json([summary.as_json() for summary in found])
    if not found:
        return output.say("No session has written here yet. `gitproj status` shows which assistants are wired.")
    rows = [("session", "assistant", "last wrote", "turns", "entries")]
    for summary in found:
        entries, who = summary.entries, summary.assistant or ("-" if summary.here else "(elsewhere)")
        rows.append((summary.session, who, clock.age(entries[-1].at), str(len(summary.turns)), str(len(entries))))
        if turns:
            output.say(f"session {summary.session} ({text.count(len(entries), 'entry')})", "bold")
            for turn, written in summary.turns.items():
                output.say(f"  turn {turn}")
                output.show_entries(written, kinds=True, indent="    ")
    if not turns:
        output.table(rows)
