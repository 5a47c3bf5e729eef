"""The todo commands."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, completion, output, saving
from gitproj.cli.common import AllProjects, Json
from gitproj.cli.refs import chosen
from gitproj.cli.saving import REF_HELP, Auto, On, Verbatim, Words
from gitproj.memory import entries, steps
from gitproj.memory.checkout import Checkout
from gitproj.store.entry import PRIORITIES, Entry, Kind

Priority = Annotated[str | None, typer.Option(metavar="N", help="From 0, the highest, to 4.")]
LeftOver = Annotated[bool, typer.Option("--left-over", help="Every open step whose branch was merged or deleted.")]

todo = typer.Typer(help="Work that is left to do.", no_args_is_help=True)


def priority_of(typed: str | None) -> int | None:
    """`P1` will do for 1, since lists show it so."""
    if typed is None:
        return None
    if (number := typed.upper().removeprefix("P")) not in map(str, PRIORITIES):
        raise typer.BadParameter(f"a priority is from {PRIORITIES[0]} to {PRIORITIES[-1]}, not {typed!r}")
    return int(number)


@todo.command("add")
def todo_add(
    words: Words,
    priority: Priority = None,
    in_progress: Annotated[bool, typer.Option("--in-progress", help="Someone is at work on it.")] = False,
    on: On = None,
    auto: Auto = False,
    verbatim: Verbatim = False,
    json: Json = False,
) -> None:
    """Record a todo."""
    draft = Entry("", Kind.TODO, "", " ".join(words), in_progress=in_progress, verbatim=verbatim)
    saving.add(draft._replace(priority=priority_of(priority)), on, auto, json)


def _todos(checkout: Checkout, everything: bool) -> steps.Todos:
    view = checkout.view()
    if everything:
        return steps.Todos(view.entries(Kind.TODO), [], [])
    return steps.sort_out(checkout, view.standing(Kind.TODO))


def _show(todos: steps.Todos) -> None:
    output.show_entries(todos.here)
    if todos.left_over:
        output.say("Left over from merged or deleted branches (`todo done --left-over`, `keep --left-over`):", "bold")
        output.show_entries(todos.left_over, asides={step: f"(from {step.branch})" for step in todos.left_over})
    if todos.elsewhere:
        output.say(f"{text.count(len(todos.elsewhere), 'step')} of other branches; --all shows them", "dim")


@todo.command("list")
def todo_list(
    everything: Annotated[
        bool, typer.Option("--all", help="Also those that are done, and the steps of other branches.")
    ] = False,
    all_projects: AllProjects = False,
    json: Json = False,
) -> None:
    """List the open todos, oldest first."""
    if not all_projects:
        todos = _todos(common.checkout(), everything)
        if json:
            return output.as_json([entry.as_json() for entry in todos.listed()])
        if not todos.listed():
            output.say('No open todos. Add one: gitproj todo add "TEXT"')
        _show(todos)
        return output.legend(todos.listed())
    by_project = {checkout.project.name: _todos(checkout, everything) for checkout in common.every_checkout()}
    if json:
        listed = [(name, entry) for name, todos in by_project.items() for entry in todos.listed()]
        return output.as_json([entry.as_json() | {"project": name} for name, entry in listed])
    for name, todos in by_project.items():
        if any(todos):
            output.say(name, "bold")
            _show(todos)
    if not any(map(any, by_project.values())):
        output.say("No project has an open todo.")
    return output.legend([entry for todos in by_project.values() for entry in todos.listed()])


@todo.command("done")
def todo_done(
    refs: Annotated[
        list[str] | None, typer.Argument(metavar="REF...", help=REF_HELP, autocompletion=completion.open_todos)
    ] = None,
    left_over: LeftOver = False,
    auto: Auto = False,
    json: Json = False,
) -> None:
    """Close todos."""
    checkout = common.checkout(writes=True, manual=not auto)
    source = common.caller().source(checkout) if auto else None
    closed = entries.close_all(checkout, chosen(checkout, refs, left_over, Kind.TODO), source)
    saving.report(checkout, closed, json, "closed", "already closed:", several=left_over or len(refs or ()) > 1)


@todo.command("reopen")
def todo_reopen(
    ref: Annotated[str, typer.Argument(metavar="REF", help=REF_HELP, autocompletion=completion.closed_todos)],
    json: Json = False,
) -> None:
    """Open a closed todo again."""
    checkout = common.checkout(writes=True)
    saving.report(checkout, [entries.reopen(checkout, ref)], json, "reopened", "already open:")
