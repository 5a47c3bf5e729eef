"""Commands that wire assistants up, and take that out again."""

import importlib.util
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

import typer

from gitproj.assistants.event import HOSTS, TITLES
from gitproj.cli import output
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.setup import wiring


def require_mcp() -> None:
    if not importlib.util.find_spec("mcp"):
        hint = "reinstall gitproj with its extra, gitproj[mcp]: from a clone, `pipx install --force '.[mcp]'`"
        raise GitprojError("the MCP server needs the mcp package", hint)


class Host(StrEnum):
    claude = "claude"
    codex = "codex"
    gemini = "gemini"


Hosts = Annotated[list[Host] | None, typer.Argument(metavar="claude|codex|gemini", show_default=False)]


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
    from gitproj.setup.install import install as wire

    outcome = wire(host, mcp=mcp)
    output.say(f"{TITLES[host]} is {'now' if outcome.changed else 'already'} wired", "bold")
    for note in outcome.notes:
        output.say(f"  {note}")
    if outcome.changed:
        output.say(f"  still to do: {wiring.layout(host).advice}")


def _uninstall(host: str) -> None:
    from gitproj.setup.install import uninstall as unwire

    outcome = unwire(host)
    output.say(f"{TITLES[host]} {'is no longer' if outcome.changed else 'was not'} wired")
    for path in outcome.notes:
        output.say(f"  took gitproj out of {path}")


def _named(hosts: list[Host] | None, everything: bool) -> list[str]:
    if everything:
        return list(HOSTS)
    if not hosts:
        raise typer.BadParameter("name claude, codex or gemini, or pass --all")
    return [host.value for host in hosts]


def install(
    hosts: Hosts = None,
    everything: Annotated[bool, typer.Option("--all", help="All three.")] = False,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also register gitproj's MCP server.")] = False,
) -> None:
    """Wire an assistant up, once for all your projects: hooks, /project, and its checklist tool."""
    chosen = _named(hosts, everything)
    if mcp:
        require_mcp()
    if not for_each(chosen, lambda host: wire_up(host, mcp)):
        raise typer.Exit(1)


def uninstall(
    hosts: Hosts = None, everything: Annotated[bool, typer.Option("--all", help="All three.")] = False
) -> None:
    """Take out of an assistant's config exactly what `install` put in. No memory is deleted."""
    if not for_each(_named(hosts, everything), _uninstall):
        raise typer.Exit(1)
