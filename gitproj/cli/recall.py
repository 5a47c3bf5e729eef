"""Commands that ask the memory something."""

import os
from typing import Annotated

import typer

from gitproj import clock, text
from gitproj.cli import common, output
from gitproj.cli.common import AllProjects, Json

SHOWN_RESULTS = 30
SHOWN_TURNS = 20


def context(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[PROMPT]", help="Print what this prompt would be given instead.")
    ] = None,
    json: Json = False,
) -> None:
    """Print the brief: exactly what an assistant is given when its session starts."""
    from gitproj.recall import context as contexts

    checkout = common.checkout()
    told = contexts.context(checkout, " ".join(words) if words else None, common.caller().session)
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
    from gitproj.recall.search import find

    checkouts = common.every_checkout() if all_projects else [common.checkout()]
    found = [(one, checkout.project.name) for checkout in checkouts for one in find(checkout, " ".join(words))]
    found.sort(key=lambda pair: pair[0].rank())
    if not limit and not json and (common.on_terminal() or common.caller().is_assistant):
        limit = SHOWN_RESULTS
    shown = found[:limit]
    if all_projects and json:
        return output.as_json([one.entry.as_json() | {"project": name} for one, name in shown])
    entries = [
        one.entry._replace(text=f"{name}: {one.entry.text}") if all_projects else one.entry for one, name in shown
    ]
    complete = sum(one.match.complete for one, _ in shown)
    if json or complete == len(shown):
        output.listing(entries, json, "Nothing matches. Try other words, or only their beginnings.", kinds=True)
    else:
        output.show_entries(entries[:complete], kinds=True)
        output.say("With only some of the words:", "dim")
        output.show_entries(entries[complete:], kinds=True)
    if len(found) > len(shown) and not json:
        output.say(f"{len(found) - len(shown):,} more; add a word, or --limit {len(found)}", "dim")


def why(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or a folder.")],
    everything: Annotated[bool, typer.Option("--all", help=f"Go back past the newest {SHOWN_TURNS} turns.")] = False,
    json: Json = False,
) -> None:
    """Show why a file is as it is: the entries that belong to it, then the turns that changed it, newest first."""
    from gitproj.memory.entries import in_project
    from gitproj.recall import why as whys

    checkout = common.checkout()
    found = whys.why(checkout, in_project(checkout, path, os.getcwd()))
    if json:
        return output.as_json(found.as_json())
    if not (found.entries or found.turns):
        return output.say(f"No entry belongs to {found.path}, and no recorded turn changed it.")
    was = f" (once {', '.join(found.earlier_names)})" if found.earlier_names else ""
    output.say(found.path + was, "bold")
    output.show_entries(found.entries, kinds=True)
    turns = found.turns if everything else found.turns[:SHOWN_TURNS]
    for line in turns:
        facts = [line.id, clock.age(line.at), line.branch, "" if line.outcome == "done" else line.outcome]
        output.say("\n" + " · ".join(filter(None, facts)), "dim")
        commit = line.subject and f"{line.subject} ({line.author})"
        said = {"asked": line.prompt, "answered": line.reply, "commit": commit}
        for label, value in said.items():
            if value:
                output.labelled(f"  {label:<10}", value)
        if not any(said.values()):
            output.labelled("  ", line.text)
    if rest := len(found.turns) - len(turns):
        output.say(f"\n{text.count(rest, 'older turn')}; --all shows them", "dim")
