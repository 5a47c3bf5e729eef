"""Commands that ask the memory something."""

import os
from typing import Annotated, NamedTuple

import typer

from gitproj import clock, text
from gitproj.cli import common, output
from gitproj.cli.common import AllProjects, Json
from gitproj.memory.excerpts import around, start_of, without_markup
from gitproj.recall.search import Found, find

SHOWN_RESULTS = 30
SHOWN_PARTIAL = 8
SHOWN_TURNS = 20
_ANSWER = 160


class _Result(NamedTuple):
    found: Found
    project: str


def context(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[PROMPT]", help="Print what this prompt would be given instead.")
    ] = None,
    json: Json = False,
) -> None:
    """Print the brief: exactly what an assistant is given when its session starts."""
    import gitproj.recall.context

    checkout = common.checkout()
    told = gitproj.recall.context.context(checkout, " ".join(words) if words else None, common.caller().session)
    if json:
        recalled = [{"id": item.id, "reason": item.reason} for item in told.items]
        output.as_json({"project": checkout.project.name, "text": told.text, "recalled": recalled})
    elif told.text:
        output.say(told.text)
    elif common.on_terminal():
        output.warn("Nothing in the memory fits that prompt, so it would be given nothing.", None)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="A question, some words, or a path.")],
    all_projects: AllProjects = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Show at most N: {SHOWN_RESULTS}, or all if piped.")
    ] = None,
    json: Json = False,
) -> None:
    """Search notes, decisions, todos and past turns. Those with every word come first."""
    checkouts = common.every_checkout() if all_projects else [common.checkout()]
    query = " ".join(words)
    results = [_Result(found, checkout.project.name) for checkout in checkouts for found in find(checkout, query)]
    results.sort(key=lambda result: result.found.rank())
    if not limit and not json and (common.on_terminal() or common.caller().is_assistant):
        limit = min(SHOWN_RESULTS, sum(result.found.match.complete for result in results) + SHOWN_PARTIAL)
    shown = results[:limit]
    if json and all_projects:
        output.as_json([found.entry.as_json() | {"project": project} for found, project in shown])
    elif json:
        output.as_json([result.found.entry.as_json() for result in shown])
    elif shown:
        _show_results(shown, len(results), with_projects=all_projects)
    else:
        output.say("Nothing matches. Try other words, or only their beginnings.")


def _show_results(shown: list[_Result], total: int, *, with_projects: bool) -> None:
    complete = []
    partial = []
    # Not by id, since the turns of two projects can have the same.
    asides = {}
    for found, project in shown:
        entry = found.entry
        if with_projects:
            entry = entry._replace(text=f"{project}: {entry.text}")
        asides[entry] = _aside(found)
        if found.match.complete:
            complete.append(entry)
        else:
            partial.append(entry)
    output.show_entries(complete, kinds=True, asides=asides)
    if partial:
        output.say("With only some of the words:", "dim")
        output.show_entries(partial, kinds=True, asides=asides)
    if total > len(shown):
        output.say(f"{total - len(shown):,} more; add a word, or --limit {total}", "dim")
    output.legend(complete + partial)


def _aside(found: Found) -> str:
    """Where the match is, if an entry's line does not show it; or else a turn's answer."""
    entry = found.entry
    line = output.said(entry).casefold()
    unseen = [word for word in found.match.words if word.casefold() not in line]
    fields = [entry.text, entry.why, entry.description, entry.prompt, entry.reply, *entry.paths]
    piece = next(filter(None, (around(field, word) for word in unseen for field in fields)), "")
    piece = piece or start_of(without_markup(entry.reply), _ANSWER)
    return f"→ {piece}" if piece else ""


def why(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or a folder.")],
    everything: Annotated[bool, typer.Option("--all", help=f"Go back past the newest {SHOWN_TURNS} turns.")] = False,
    json: Json = False,
) -> None:
    """Show why a file is as it is: the entries that belong to it, then the turns that changed it, newest first."""
    import gitproj.recall.why
    from gitproj.memory.entries import in_project

    checkout = common.checkout()
    found = gitproj.recall.why.why(checkout, in_project(checkout, path, os.getcwd()))
    if json:
        output.as_json(found.as_json())
        return
    if not (found.entries or found.turns):
        output.say(f"No entry belongs to {found.path}, and no recorded turn changed it.")
        return
    was = f" (once {', '.join(found.earlier_names)})" if found.earlier_names else ""
    output.say(found.path + was, "bold")
    output.show_entries(found.entries, kinds=True)
    turns = found.turns if everything else found.turns[:SHOWN_TURNS]
    for line in turns:
        facts = [line.id, clock.age(line.at), line.branch, "" if line.outcome == "done" else line.outcome]
        output.say("\n" + " · ".join(filter(None, facts)), "dim")
        said = output.exchange(line)
        for label, value in said.items():
            output.labelled(f"  {label:<10}", value)
        if not said:
            output.labelled("  ", line.text)
    if rest := len(found.turns) - len(turns):
        output.say(f"\n{text.count(rest, 'older turn')}; --all shows them", "dim")
