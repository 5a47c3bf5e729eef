"""Commands for getting started: tracking a folder, wiring assistants, and seeing how things stand."""

import importlib.util
from enum import StrEnum
from typing import Annotated, Any

import typer

from gitproj import clock, text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError, describe
from gitproj.hosts import wiring
from gitproj.hosts.event import HOSTS, TITLES
from gitproj.memory import overview, restore
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import describe_offer
from gitproj.store import failures, settings
from gitproj.store.entry import DECISION, NOTE, WORKLOG
from gitproj.store.sessions import Sessions

NEEDS_MCP = "reinstall gitproj with its extra, gitproj[mcp]: from a clone, `pipx install --force '.[mcp]'`"


class Host(StrEnum):
    claude = "claude"
    codex = "codex"
    gemini = "gemini"


Hosts = Annotated[list[Host] | None, typer.Argument(metavar="claude|codex|gemini", show_default=False)]


def track(
    path: Annotated[
        str | None, typer.Argument(help="By default the repository's top, or outside git this folder.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="N", help="By default the folder's name.")] = None,
    share: Annotated[bool, typer.Option("--share", help="Also run `gitproj share on`.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and wire up no assistant.")] = False,
    json: Json = False,
) -> None:
    """Make a folder a project. A clone's .ankita/ is adopted as it is."""
    from gitproj.cli.publish import turn_sharing_on
    from gitproj.memory import projects
    from gitproj.memory.share import share_on

    tracked = projects.track(path, name)
    checkout = common.chosen.checkout = tracked.checkout
    project = checkout.project
    if json:
        by_hand = share_on(checkout) if share else {}
        about = {"id": project.id, "name": project.name, "root": checkout.root}
        return output.as_json(
            {"project": about, "new": tracked.new, "restored": len(tracked.restored), "by_hand": by_hand}
        )
    output.say(f"{'tracking' if tracked.new else 'still tracking'} {project.name} at {checkout.root}", "bold")
    if tracked.restored:
        output.say(f"restored {text.count(len(tracked.restored), 'entry')} that had been deleted")
    asking = common.on_terminal() and not yes
    states = [wiring.wiring(host) for host in HOSTS]
    for state in states:
        if state.found and not state.wired:
            if asking and typer.confirm(f"Wire up {TITLES[state.host]}?", default=True):
                _for_each([state.host], _install)
            else:
                output.say(f"{TITLES[state.host]} is not wired yet: `gitproj install {state.host}`")
    if not any(state.found for state in states):
        output.say("next, wire up an assistant: `gitproj install claude`, `codex` or `gemini`")
    if share or (asking and checkout.repo and not project.share and typer.confirm("Share memory with your commits?")):
        turn_sharing_on(checkout)
    else:
        output.say(_privacy(checkout, _facts(checkout)))


def _facts(checkout: Checkout) -> dict[str, Any]:
    memory = checkout.load()
    due, elsewhere = overview.unpublished(checkout, memory)
    since = Sessions().marked(f"extracted {checkout.project.id}") or ""
    failed = failures.recent(checkout.project.id)
    extraction = [failure for failure in failed if failure.doing == "extraction" and failure.at > since]
    return {
        "open_todos": len(memory.open_todos()),
        "decisions": len(memory.by_kind[DECISION]),
        "notes": len(memory.by_kind[NOTE]),
        "log_lines": len(memory.by_kind[WORKLOG]),
        "private": len(due) + len(elsewhere),
        "other_branches": len(elsewhere),
        "share": checkout.project.share,
        "lost": len(restore.lost(checkout, memory)),
        "held": sum(entry.id in memory.held for entry in memory.entries()) if memory.held else 0,
        "extraction": {"on": settings.is_on("extraction"), "error": extraction[-1].cause if extraction else None},
        "failures": sum(failure.doing != "extraction" for failure in failed),
    }


def _privacy(checkout: Checkout, facts: dict[str, Any]) -> str:
    if not checkout.repo:
        return "memory is private: this folder is not in a git repository"
    waiting = f"{text.count(facts['private'], 'entry')} waiting"
    if facts["other_branches"]:
        waiting += f", {facts['other_branches']:,} from other branches (--all)"
    how = "your next commit, or `gitproj commit`," if facts["share"] else "`gitproj commit`"
    return f"memory is private until {how} publishes it: {waiting}"


def _wired(state: wiring.Wiring) -> str:
    if not state.wired:
        return state.problem or (
            f"not wired: `gitproj install {state.host}`" if state.found else "not wired, and not found"
        )
    fired = f"last fired {clock.age(state.last_fired)}" if state.last_fired else "never fired"
    return f"wired, {fired}" + (f": {state.problem}" if state.problem else "")


def status(json: Json = False) -> None:
    """Show which project this folder belongs to and why, what waits to be published, and what is wired."""
    found = common.detection()
    checkout = common.checkout() if found.project else None
    facts, states = _facts(checkout) if checkout else {}, [wiring.wiring(host) for host in HOSTS]
    if json:
        return output.as_json(found.as_json() | facts | {"assistants": [state._asdict() for state in states]})
    if checkout:
        output.say(f"{checkout.project.name} at {checkout.root}", "bold")
        output.say(f"chosen because {found.why} ({found.reason})")
        nouns = {"open_todos": "open todo", "decisions": "decision", "notes": "note", "log_lines": "log line"}
        output.say(", ".join(text.count(facts[name], noun) for name, noun in nouns.items()))
        output.say(_privacy(checkout, facts))
        for number, noun, what in (
            (facts["lost"], "uncommitted entry", "missing: `gitproj restore` brings them back"),
            (facts["held"], "entry", "from someone else's commits held back from assistants: `gitproj review`"),
            (facts["failures"], "recent failure", "in hooks: `gitproj doctor`"),
        ):
            if number:
                output.say(f"{text.count(number, noun)} {what}", "yellow")
        if error := facts["extraction"]["error"]:
            output.say(f"extraction failed: {error}", "yellow")
        elif facts["extraction"]["on"]:
            output.say("extraction is on")
    else:
        output.say(f"no project ({found.reason}): {found.why}", "bold")
        if offer := describe_offer(found):
            output.say(offer)
        if found.detached:
            output.say("`gitproj restore` brings its memory back; for another repository, run `gitproj track`")
        elif found.reason == "none":
            output.say("run `gitproj track` to start")
    output.say()
    for state in states:
        output.say(f"{TITLES[state.host]:<13}{_wired(state)}")


def _for_each(hosts: list[str], action: Any) -> bool:
    """One assistant's broken config does not stop the others. Returns whether all went well."""
    all_well = True
    for host in hosts:
        try:
            action(host)
        except (GitprojError, OSError) as error:
            output.warn(f"error: {describe(error)}\nhint: {getattr(error, 'hint', 'remove that cause')}", "red")
            all_well = False
    return all_well


def _install(host: str, mcp: bool = False) -> None:
    from gitproj.hosts.install import install as wire

    outcome = wire(host, mcp=mcp)
    output.say(f"{TITLES[host]} is {'now' if outcome.changed else 'already'} wired", "bold")
    for note in outcome.notes:
        output.say(f"  {note}")
    if outcome.changed:
        output.say(f"  still to do: {wiring.layout(host).advice}")


def _uninstall(host: str) -> None:
    from gitproj.hosts.install import uninstall as unwire

    outcome = unwire(host)
    output.say(f"{TITLES[host]} {'is no longer' if outcome.changed else 'was not'} wired")
    for path in outcome.notes:
        output.say(f"  restored {path}")


def _named(hosts: list[Host] | None) -> list[str]:
    if not hosts:
        raise typer.BadParameter("name claude, codex or gemini, or pass --all")
    return [host.value for host in hosts]


def install(
    hosts: Hosts = None,
    everything: Annotated[bool, typer.Option("--all", help="Every assistant found on this machine.")] = False,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also register gitproj's MCP server.")] = False,
) -> None:
    """Wire an assistant up, once for all your projects: hooks, /project, and its checklist tool."""
    chosen = [host for host in HOSTS if wiring.is_present(host)] if everything else _named(hosts)
    if not chosen:
        raise GitprojError("no assistant was found on this machine", "name one: `gitproj install claude`")
    if mcp and not importlib.util.find_spec("mcp"):
        raise GitprojError("the MCP server needs the mcp package", NEEDS_MCP)
    if not _for_each(chosen, lambda host: _install(host, mcp)):
        raise typer.Exit(1)


def uninstall(
    hosts: Hosts = None, everything: Annotated[bool, typer.Option("--all", help="Every assistant.")] = False
) -> None:
    """Take out of an assistant's config exactly what `install` put in. No memory is deleted."""
    if not _for_each(list(HOSTS) if everything else _named(hosts), _uninstall):
        raise typer.Exit(1)
