"""Where work stopped on a branch. It is decided by what turns did, never by the words that they used."""

from typing import NamedTuple

from gitproj.memory.branches import Branch
from gitproj.memory.query import View
from gitproj.recall import past
from gitproj.state.turns import PastTurn

_LOOK_BACK = 30
# A prompt this short, such as "go on", cannot say what the work is.
_SHORT_WORDS = 3
_SHORT_BYTES = 24


class Handoff(NamedTuple):
    # The latest turn that changed files, moved the checklist or never ended. Without one, the latest of all.
    turn: PastTurn
    # The request that began that work, if an earlier turn's did.
    began_with: str = ""
    # The latest request since, which led to no work.
    since: str = ""


def _is_short(prompt: str) -> bool:
    return len(prompt.split()) <= _SHORT_WORDS and len(prompt.encode()) <= _SHORT_BYTES


def _carries_on(turn: PastTurn, earlier: PastTurn) -> bool:
    if turn.session != earlier.session:
        return _is_short(turn.prompt) and (len(turn.prompt.split()) < _SHORT_WORDS or _is_unfinished(earlier))
    same_files = not set(turn.paths).isdisjoint(earlier.paths)
    return _is_short(turn.prompt) or _is_unfinished(earlier) or same_files or not earlier.worked


def _is_unfinished(turn: PastTurn) -> bool:
    return turn.steps_left or turn.outcome != "done"


def _began_with(turn: PastTurn, before: list[PastTurn]) -> str:
    """Follow the work back through `before`, which is newest first."""
    request = ""
    for session in dict.fromkeys([turn.session, *(earlier.session for earlier in before)]):
        own = [earlier for earlier in before if earlier.session == session and earlier.at < turn.at]
        # Another session's talk, such as a script's, is not what "go on" means while there is work to go on with.
        if session != turn.session and not any(one.worked for one in own) and any(one.worked for one in before):
            continue
        for earlier in own:
            if not _carries_on(turn, earlier):
                return request
            turn = earlier
            request = max(request, earlier.prompt, key=len) if _is_short(earlier.prompt) else earlier.prompt
            if not earlier.worked and not _is_short(earlier.prompt) and earlier.outcome == "done":
                return request
    return request


def latest(view: View, branch: Branch) -> Handoff | None:
    location = view.location

    def own(turns: list[PastTurn]) -> list[PastTurn]:
        mine = [turn for turn in turns if branch.owns(turn.branch, turn.head, turn.at)]
        mine = [turn for turn in mine if branch.name or turn.checkout == location.key]
        return sorted(past.standing(view, mine), key=lambda turn: turn.at, reverse=True)

    recent = own([turn for name in branch.names for turn in location.turns.on_branch(name, _LOOK_BACK)])
    work = own([turn for name in branch.names for turn in location.turns.latest_work(name, _LOOK_BACK)])
    if not recent:
        return None
    turn = (work or recent)[0]
    known = sorted({*recent, *work}, key=lambda turn: turn.at, reverse=True)
    began_with = _began_with(turn, [earlier for earlier in known if earlier.at < turn.at])
    since = next((later.prompt for later in recent if later.at > turn.at and not _is_short(later.prompt)), "")
    return Handoff(turn, "" if began_with == turn.prompt else began_with, since)
