"""One session, for a person: its turns, what each wrote, and what was recalled for it."""

from typing import Any, NamedTuple

from gitproj import text
from gitproj.memory.checkout import Checkout
from gitproj.memory.requests import with_requests
from gitproj.memory.view import View
from gitproj.recall import past, wording
from gitproj.recall.search import all_lines
from gitproj.sharing.outgoing import readable
from gitproj.state.sessions import Given, Sessions
from gitproj.state.terms import words
from gitproj.state.turns import PastTurn
from gitproj.store.entry import Entry, Kind

_PROMPT = 60
_WORDS = 8


class TurnHistory(NamedTuple):
    turn: str
    at: str
    entries: list[Entry]
    prompt: str = ""
    reply: str = ""
    # What `show` and `rm` take for it, if its prompt and reply are kept.
    id: str = ""


class Recalled(NamedTuple):
    entry: Entry
    reason: str
    at: str


class SessionHistory(NamedTuple):
    session: str
    assistant: str
    branch: str
    turns: list[TurnHistory]
    # The ids of what its briefs held.
    briefed: list[str]
    recalled: list[Recalled]

    def as_json(self) -> dict[str, Any]:
        turns = [turn._asdict() | {"entries": [entry.as_json() for entry in turn.entries]} for turn in self.turns]
        recalled = [one._asdict() | {"entry": one.entry.as_json()} for one in self.recalled]
        return self._asdict() | {"id": self.session, "kind": "session", "turns": turns, "recalled": recalled}


def known_sessions(checkout: Checkout) -> set[str]:
    """Those that wrote, had a turn, or were given anything."""
    return {*checkout.view().sessions(), *checkout.turns.hosts(), *Sessions().given_to(checkout.project.id)}


def _turns(checkout: Checkout, view: View, session: str, said: list[PastTurn]) -> list[TurnHistory]:
    memory = checkout.load()
    if checkout.for_assistant:
        memory = memory.without_held()
    stored = [entry for entry in memory.everything() if entry.kind != Kind.WORKLOG]
    # The turns know of lines in other worktrees and on other branches.
    lines = {line.id: line for line in past.lines_of(view, said)}
    lines |= {line.id: line for line in all_lines(checkout, view)}
    turns = {
        turn.turn: TurnHistory(turn.turn, turn.at, [], turn.prompt, turn.reply, past.id_of(view, turn)) for turn in said
    }
    for entry in readable(memory, (entry for entry in (*stored, *lines.values()) if entry.session == session)):
        turns.setdefault(entry.turn, TurnHistory(entry.turn, entry.at, [])).entries.append(entry)
    return sorted(turns.values(), key=lambda turn: turn.at)


def _reason(item: Given, entry: Entry, said: list[PastTurn]) -> str:
    """The prompt is looked up now, so that none of it outlives its turn."""
    asked = next((turn.prompt for turn in said if turn.at >= item.at), "")
    if item.reason != wording.FITS_PROMPT or not asked:
        return item.reason
    its_text = " ".join([entry.text, entry.why, entry.description, entry.prompt, entry.reply, *entry.paths])
    its_terms = {word.term for word in words(its_text)}
    shared = {word.term: word.typed for word in words(asked) if word.term in its_terms}
    reason = f'{item.reason} "{text.cut(asked, _PROMPT)}"'
    return f"{reason}, by {', '.join(list(shared.values())[:_WORDS])}" if shared else reason


def _recalled(checkout: Checkout, view: View, given: list[Given], said: list[PastTurn]) -> list[Recalled]:
    """Without what has since been undone or removed."""
    stored = view.by_ids(item.id for item in given)
    recalled = []
    for item in given:
        found = stored.get(item.id) or past.by_id(view, item.id)
        if found := found or next(iter(past.lines_starting_with(view, item.id)), None):
            [entry] = with_requests(checkout, [found])
            recalled.append(Recalled(entry, _reason(item, entry, said), item.at))
    return recalled


def of_session(checkout: Checkout, session: str) -> SessionHistory:
    view = checkout.view()
    said = view.standing_turns(checkout.turns.of_session(session))
    turns = _turns(checkout, view, session, said)
    branches = [turn.branch for turn in said] or [entry.branch for turn in turns for entry in turn.entries]
    given = Sessions().ever_given(session, checkout.project.id)
    handed = [item for item in given if item.reason not in (wording.IN_BRIEF, wording.OWN_DOING)]
    return SessionHistory(
        session=session,
        assistant=next((turn.host for turn in said if turn.host), ""),
        branch=branches[-1] if branches else "",
        turns=turns,
        briefed=list(dict.fromkeys(item.id for item in given if item.reason == wording.IN_BRIEF)),
        recalled=_recalled(checkout, view, handed, said),
    )
