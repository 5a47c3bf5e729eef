"""What the words that people and tools use for a status or a priority mean."""

import re

from gitproj import text as texts
from gitproj.store.entry import PRIORITIES
from gitproj.transfer.importers.batch import SUPERSEDED


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(listed.split(", "))


DONE = _phrases(
    "done, complete, completed, closed, finished, resolved, shipped, released, fixed, cancelled, canceled, "
    "won t do, wont do, won t fix, wontfix, dropped, rejected, archive, archived, recently completed, recently done"
)
IN_PROGRESS = _phrases(
    "in progress, inprogress, doing, started, wip, ongoing, underway, hooked, work in progress, working on, "
    "currently working on, in review, review"
)
WAITING = _phrases(
    "to do, todo, open, new, inbox, backlog, ready, next, up next, planned, draft, triage, blocked, waiting, on hold, "
    "paused, deferred, later, someday, icebox"
)
_PRIORITIES = (
    _phrases("critical, urgent, highest, blocker, blockers, asap"),
    _phrases("high, important, must have"),
    _phrases("medium, normal"),
    _phrases("low, later, nice to have"),
    _phrases("lowest, someday, some day, maybe, someday maybe, icebox, wishlist"),
)
_STANDS = "accepted|approved|adopted|active|agreed|decided|implemented|final|amended|done|current|in effect"
_DOES_NOT_STAND = (
    "super[sc]eded|replaced|rejected|declined|deprecated|obsolete|withdrawn|abandoned|cancell?ed|reverted|reversed|"
    "retired|duplicate|won t (?:do|fix)|wontfix|not (?:yet )?(?:accepted|approved|adopted|decided)|proposed|draft|"
    "deferred|pending|on hold|under review"
)
_VERDICT = re.compile(rf"\b(?:(?P<against>{_DOES_NOT_STAND})|{_STANDS})\b")
_REPLACED = re.compile(r"(?<!partially )(?<!partly )(?<!in part )\b(?:super[sc]eded|replaced) by\b")
_STATUS_CHARACTERS = 40


def words(typed: str) -> str:
    """Lower-case words, without markup, emoji or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", texts.key(typed)))


def priority(typed: str) -> int | None:
    """Of `2`, `P2`, `medium` or `Medium priority`."""
    named = " ".join(word for word in words(typed.removesuffix(".0")).split() if word != "priority")
    for number in PRIORITIES:
        if named in (str(number), f"p{number}") or named in _PRIORITIES[number]:
            return number
    return None


def against(remark: str) -> str:
    """The word, such as `rejected`, by which a remark begins to say that a decision does not stand."""
    verdict = _VERDICT.match(words(remark))
    if not (verdict and verdict["against"]):
        return SUPERSEDED if _REPLACED.search(words(remark)[:_STATUS_CHARACTERS]) else ""
    return SUPERSEDED if verdict["against"] in ("superceded", "replaced") else verdict["against"]


def withdrawn(status: str) -> str:
    """Why a decision with this status does not stand. Empty if it stands, or has no status.

    A status may be a history, of which the last step counts. One that is not understood does not stand.
    """
    current = re.sub(r"~~[^~]*~~", "", status)
    steps = [words(step) for step in re.split(r"\n|→|->|\bthen\b", current)]
    if any(_REPLACED.search(step) for step in steps):
        return SUPERSEDED
    # "Supersedes X" names another decision, in whose title any word may be.
    steps = [step for step in steps if step and not re.match(r"(super[sc]edes|replaces|amends|partially) ", step)]
    verdicts = [verdict for step in steps if (verdict := _VERDICT.match(step.lstrip("0123456789 ")))]
    verdict = verdicts[-1] if verdicts else _VERDICT.search(" ".join(steps))
    if verdict:
        return against(verdict.group())
    return texts.cut(steps[0], _STATUS_CHARACTERS) if steps else ""
