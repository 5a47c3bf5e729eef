"""Commands that wire assistants up, and take that out again."""

import importlib.util
from collections.abc import Callable
from typing import Annotated

import typer

from gitproj.assistants import registry
from gitproj.cli import output
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.setup import install as installing
from gitproj.setup.installed import plan_for


def require_mcp() -> None:
    if not importlib.util.find_spec("mcp"):
        hint = "reinstall gitproj with its extra, gitproj[mcp]: from a clone, `pipx install --force '.[mcp]'`"
        raise GitprojError("the MCP server needs the mcp package", hint)


Hosts = Annotated[
    list[str] | None,
    typer.Argument(metavar="|".join(registry.names()), show_default=False, autocompletion=registry.names),
]


def for_each(hosts: list[str], action: Callable[[str], None]) -> bool:
    """One assistant's broken config does not stop the others. Returns whether all went well."""
    all_well = True
    for host in hosts:
        try:
            action(host)
        except (GitprojError, OSError) as error:
            output.warn(f"error: {describe(error)}\nhint: {hint_of(error) or 'remove that cause'}", "red")
            all_well = False
    return all_well


def wire_up(host: str, mcp: bool = False) -> None:
    outcome = installing.install(host, mcp=mcp)
    output.say(f"{registry.title(host)} is {'now' if outcome.changed else 'already'} wired", "bold")
    for note in outcome.notes:
        output.say(f"  {note}")
    if outcome.changed:
        output.say(f"  still to do: {plan_for(host).advice}")


def _uninstall(host: str) -> None:
    outcome = installing.uninstall(host)
    output.say(f"{registry.title(host)} {'is no longer' if outcome.changed else 'was not'} wired")
    for path in outcome.notes:
        output.say(f"  took gitproj out of {path}")


def _named(hosts: list[str] | None, everything: bool) -> list[str]:
    choices = ", ".join(registry.names())
    for host in hosts or ():
        if host not in registry.names():
            raise typer.BadParameter(f"{host!r} is not one of {choices}")
    if everything:
        return list(registry.names())
    if not hosts:
        raise typer.BadParameter(f"name one of {choices}, or pass --all")
    return hosts


def install(
    hosts: Hosts = None,
    everything: Annotated[bool, typer.Option("--all", help="Every assistant.")] = False,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also register gitproj's MCP server.")] = False,
) -> None:
    """Wire an assistant up, once for all projects: hooks, /project, its checklist, and permission to read and add."""
    chosen = _named(hosts, everything)
    if mcp:
        require_mcp()
    if not for_each(chosen, lambda host: wire_up(host, mcp)):
        raise typer.Exit(1)


def uninstall(
    hosts: Hosts = None, everything: Annotated[bool, typer.Option("--all", help="Every assistant.")] = False
) -> None:
    """Take out of an assistant's config exactly what `install` put in. No memory is deleted."""
    if not for_each(_named(hosts, everything), _uninstall):
        raise typer.Exit(1)
