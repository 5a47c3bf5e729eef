"""The todo commands."""

from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, completion, output, saving
from gitproj.cli.common import AllProjects, Json
from gitproj.cli.refs import REF_HELP, LeftOver, chosen
from gitproj.cli.saving import Auto, On, Verbatim, Words
from gitproj.memory import entries, steps
from gitproj.memory.checkout import Checkout
from gitproj.store.entry import Entry, Kind

Priority = Annotated[str | None, typer.Option(metavar="N", help="From 0, the highest, to 4.")]

todo = typer.Typer(help="Work that is left to do.", no_args_is_help=True)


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
    saving.add(draft._replace(priority=saving.priority_of(priority)), on, auto, json)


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
    if all_projects:
        _list_all_projects(everything, json)
        return
    todos = _todos(common.checkout(), everything)
    if json:
        output.as_json([entry.as_json() for entry in todos.listed()])
        return
    if not todos.listed():
        output.say('No open todos. Add one: gitproj todo add "TEXT"')
    _show(todos)
    output.legend(todos.listed())


def _list_all_projects(everything: bool, json: bool) -> None:
    by_project = {checkout.project.name: _todos(checkout, everything) for checkout in common.every_checkout()}
    if json:
        listed = [(name, entry) for name, todos in by_project.items() for entry in todos.listed()]
        output.as_json([entry.as_json() | {"project": name} for name, entry in listed])
        return
    with_todos = {name: todos for name, todos in by_project.items() if todos.listed() or todos.elsewhere}
    for name, todos in with_todos.items():
        output.say(name, "bold")
        _show(todos)
    if not with_todos:
        output.say("No project has an open todo.")
    output.legend([entry for todos in with_todos.values() for entry in todos.listed()])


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
