"""The status command."""

from gitproj import clock, text
from gitproj.assistants import registry as assistants
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.cli.saving import overflow_warning
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, Reason, describe_offer
from gitproj.setup.status import Facts, facts_of
from gitproj.setup.wiring import Wiring, wiring


def privacy(checkout: Checkout, facts: Facts) -> str:
    if not checkout.repo:
        return "memory is private: this folder is not in a git repository"
    waiting = f"{text.count(facts.private, 'entry')} waiting"
    if facts.other_branches:
        waiting += f", {facts.other_branches:,} from other branches (--all)"
    how = "your next commit, or `gitproj commit`," if facts.share and not facts.share_problems else "`gitproj commit`"
    return f"memory is private until {how} publishes it: {waiting}"


def _wired(state: Wiring) -> str:
    if state.wired:
        fired = f"last fired {clock.age(state.last_fired)}" if state.last_fired else "never fired"
        return f"wired, {fired}: {state.problem}" if state.problem else f"wired, {fired}"
    if state.problem:
        return state.problem
    return f"not wired: `gitproj install {state.host}`" if state.found else "not wired, and not found"


def _warnings(facts: Facts) -> list[str]:
    counted = [
        (facts.lost, "entry", "missing, or back at an older text: `gitproj restore` brings them back"),
        (facts.held, "entry", "from someone else held back from assistants: `gitproj review`"),
        (facts.left_over, "step", "left over from merged or deleted branches: `gitproj todo list`"),
        (facts.failures, "recent failure", "in hooks: `gitproj doctor`"),
    ]
    warnings = [f"{text.count(number, noun)} {what}" for number, noun, what in counted if number]
    if facts.pinned_left_out:
        warnings.append(overflow_warning(facts.pinned_left_out))
    if facts.extraction.error:
        warnings.append(f"extraction failed: {facts.extraction.error}")
    return warnings + facts.share_problems


def _show_project(found: Detection, checkout: Checkout, facts: Facts) -> None:
    output.say(f"{checkout.project.name} at {checkout.root}", "bold")
    output.say(f"chosen because {found.why} ({found.reason})")
    if found.archived and found.reason == Reason.FOLDER:
        output.say(f"this folder is in the archived project {found.archived.name}, so no turn is recorded", "yellow")
    counts = {
        "open todo": facts.open_todos,
        "decision": facts.decisions,
        "note": facts.notes,
        "log line": facts.log_lines,
    }
    output.say(", ".join(text.count(number, noun) for noun, number in counts.items()))
    output.say(privacy(checkout, facts))
    for warning in _warnings(facts):
        output.say(warning, "yellow")
    if facts.extraction.on and not facts.extraction.error:
        output.say("extraction is on")


def _show_no_project(found: Detection) -> None:
    output.say(f"no project ({found.reason}): {found.why}", "bold")
    if found.detached:
        output.say("`gitproj restore` brings its memory back; after `git stash --all`, `git stash pop` does")
        return
    if offer := describe_offer(found):
        output.say(offer)
    if found.reason == Reason.NONE and not found.archived:
        output.say("run `gitproj track` to start")


def status(json: Json = False) -> None:
    """Show which project this folder belongs to and why, what waits to be published, and what is wired."""
    found = common.detection()
    checkout = common.checkout() if found.project else None
    facts = facts_of(checkout) if checkout else None
    states = [wiring(host) for host in assistants.names()]
    if json:
        about = found.as_json()
        if facts:
            about |= facts.as_json()
        output.as_json(about | {"assistants": [state._asdict() for state in states]})
        return
    if checkout and facts:
        _show_project(found, checkout, facts)
    else:
        _show_no_project(found)
    output.say()
    for state in states:
        output.say(f"{assistants.title(state.host):<13}{_wired(state)}")
