"""Commands that list what sessions did."""

import os
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from gitproj import clock, text
from gitproj.cli import common, completion, output
from gitproj.cli.common import AllProjects, Json
from gitproj.errors import GitprojError
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.entries import in_project
from gitproj.memory.excerpts import start_of
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import LOG_LINES, oldest_first
from gitproj.recall.history import known_sessions
from gitproj.recall.search import all_lines
from gitproj.store.entry import Entry

if TYPE_CHECKING:
    from gitproj.sharing.overview import SessionSummary

_NO_TURNS = "No turns are recorded yet. Each turn that changes files adds a line; `gitproj status` shows what is wired."
_REQUEST = 100
_SHORTEST_ID = 8


def log(
    path: Annotated[str | None, typer.Argument(help="Only the turns that touched this file or folder.")] = None,
    everything: Annotated[bool, typer.Option("--all", help=f"Go back past the newest {LOG_LINES} lines.")] = False,
    session: Annotated[
        str | None,
        typer.Option(
            metavar="S", help="Only this session; the start of its id will do.", autocompletion=completion.sessions
        ),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Only since then: 2h, 1d, 3w, yesterday, or a date.")
    ] = None,
    all_projects: AllProjects = False,
    json: Json = False,
) -> None:
    """Show the work log: one line for each turn that changed files, with what was asked."""
    if all_projects and (path or session):
        raise typer.BadParameter("a path or a session is in one project, so it does not go with --all-projects")
    try:
        start = clock.since(since) if since is not None else ""
    except ValueError as error:
        raise GitprojError(str(error), "--since takes a span such as 2h, 1d or 3w, or a date") from None
    if all_projects:
        _log_of_all(start, everything, json)
        return
    checkout = common.checkout()
    lines = _lines(checkout, start, whole=bool(everything or path or session or since))
    empty = "No turn changed files in that time." if since else _NO_TURNS
    if session:
        from gitproj.undoing.plan import by_prefix

        known = {line.session for line in lines} | known_sessions(checkout)
        session = by_prefix(session, known, "session")
        lines = [line for line in lines if line.session == session]
        empty = "That session has no log lines."
    if path:
        inside = in_project(checkout, path, os.getcwd())
        lines = [line for line in lines if worklog.touches(line, inside)]
        empty = f"No recorded turn touched {inside}."
    if not (everything or since):
        lines = lines[-LOG_LINES:]
    output.listing(with_requests(checkout, lines), json, empty)


def _lines(checkout: Checkout, start: str, *, whole: bool) -> list[Entry]:
    view = checkout.view()
    lines = oldest_first(all_lines(checkout, view)) if whole else view.log()
    return [line for line in lines if line.at >= start]


def _log_of_all(start: str, everything: bool, json: bool) -> None:
    """With the lines of every worktree, since that is where a day's work is."""
    is_whole = everything or bool(start)
    by_project: dict[str, list[Entry]] = {}
    for checkout in common.every_checkout():
        places = [checkout, *map(checkout.sibling, checkout.other_roots())]
        lines = {line.id: line for place in places for line in _lines(place, start, whole=is_whole)}
        listed = oldest_first(lines.values())
        if not is_whole:
            listed = listed[-LOG_LINES:]
        by_project[checkout.project.name] = with_requests(checkout, listed)
    if json:
        shown = [line.as_json() | {"project": name} for name, lines in by_project.items() for line in lines]
        output.as_json(sorted(shown, key=lambda line: line["at"]))
        return
    for name, listed in by_project.items():
        if listed:
            output.say(name, "bold")
            output.show_entries(listed)
    if not any(by_project.values()):
        output.say("No project has a turn from that time." if start else _NO_TURNS)


def sessions(
    turns: Annotated[bool, typer.Option("--turns", help="Also list each turn and what it wrote.")] = False,
    json: Json = False,
) -> None:
    """List the assistant sessions that wrote here, oldest first, with the ids that `show` and `undo` take."""
    from gitproj.sharing import overview

    checkout = common.checkout()
    found = overview.sessions(checkout, checkout.load())
    if json:
        output.as_json([summary.as_json() for summary in found])
    elif not found:
        output.say("No session has written here yet. `gitproj status` shows which assistants are wired.")
    elif turns:
        _show_turns(found)
    else:
        _show_table(checkout, found)


def _show_table(checkout: Checkout, found: list[SessionSummary]) -> None:
    names = {summary.session: summary.session for summary in found}
    if common.on_terminal():
        names = _shortened({*names, *known_sessions(checkout)})
    rows = [("session", "by", "branch", "last wrote", "turns", "entries", "first request")]
    for summary in found:
        about = (names[summary.session], summary.who or "-", summary.branch or "-", clock.age(summary.entries[-1].at))
        counts = (str(len(summary.turns)), str(len(summary.entries)))
        rows.append((*about, *counts, start_of(summary.request, _REQUEST)))
    output.table(rows)


def _shortened(sessions: set[str]) -> dict[str, str]:
    """A UUID would leave the request no room, so it is cut to a start that no other session has."""
    lengths = dict.fromkeys(sessions, _SHORTEST_ID)
    for earlier, later in pairwise(sorted(sessions)):
        while earlier.startswith(later[: lengths[later]]):
            lengths[later] += 1
        lengths[earlier] = max(lengths[earlier], lengths[later])
    return {name: name[:length] if len(name) > 2 * _SHORTEST_ID else name for name, length in lengths.items()}


def _show_turns(found: list[SessionSummary]) -> None:
    for summary in found:
        about = ", ".join(filter(None, [summary.who, summary.branch, text.count(len(summary.entries), "entry")]))
        output.say(f"session {summary.session} ({about})", "bold")
        for turn, written in summary.turns.items():
            output.say(f"  turn {turn}")
            output.show_entries(written, kinds=True, indent="    ")
