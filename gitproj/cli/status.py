"""The status command."""

from typing import Any

from gitproj import clock, text
from gitproj.assistants.event import HOSTS, TITLES
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import describe_offer
from gitproj.setup import wiring
from gitproj.sharing import overview
from gitproj.state import failures, settings
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Kind
from gitproj.undoing import restore


def facts_of(checkout: Checkout) -> dict[str, Any]:
    memory = checkout.load()
    due, elsewhere = overview.unpublished(checkout, memory)
    since = Sessions().marked(f"extracted {checkout.project.id}") or ""
    failed = failures.recent(checkout.project.id)
    extraction = [failure for failure in failed if failure.doing == "extraction" and failure.at > since]
    return {
        "open_todos": len(memory.open_todos()),
        "decisions": len(memory.by_kind[Kind.DECISION]),
        "notes": len(memory.by_kind[Kind.NOTE]),
        "log_lines": len(memory.by_kind[Kind.WORKLOG]),
        "private": len(due) + len(elsewhere),
        "other_branches": len(elsewhere),
        "share": checkout.project.share,
        "lost": len(restore.lost(checkout, memory)),
        "held": memory.held_count(),
        "extraction": {"on": settings.is_on("extraction"), "error": extraction[-1].cause if extraction else None},
        "failures": sum(failure.doing != "extraction" for failure in failed),
    }


def privacy(checkout: Checkout, facts: dict[str, Any]) -> str:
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
    facts, states = facts_of(checkout) if checkout else {}, [wiring.wiring(host) for host in HOSTS]
    if json:
        return output.as_json(found.as_json() | facts | {"assistants": [state._asdict() for state in states]})
    if checkout:
        output.say(f"{checkout.project.name} at {checkout.root}", "bold")
        output.say(f"chosen because {found.why} ({found.reason})")
        nouns = {"open_todos": "open todo", "decisions": "decision", "notes": "note", "log_lines": "log line"}
        output.say(", ".join(text.count(facts[name], noun) for name, noun in nouns.items()))
        output.say(privacy(checkout, facts))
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
