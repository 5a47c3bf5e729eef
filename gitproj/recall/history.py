"""One session, for a person: its turns, what each wrote, and what was recalled for it."""

from typing import Any, NamedTuple

from gitproj.memory.checkout import Checkout
from gitproj.recall import past
from gitproj.recall.brief import REASON
from gitproj.recall.search import all_lines
from gitproj.sharing.outgoing import readable
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Entry, Kind


class TurnHistory(NamedTuple):
    turn: str
    at: str
    prompt: str
    reply: str
    entries: list[Entry]


class Recalled(NamedTuple):
    entry: Entry
    reason: str
    at: str


class SessionHistory(NamedTuple):
    session: str
    assistant: str
    branch: str
    turns: list[TurnHistory]
    # How many entries its briefs held.
    briefed: int
    recalled: list[Recalled]

    def as_json(self) -> dict[str, Any]:
        turns = [turn._asdict() | {"entries": [entry.as_json() for entry in turn.entries]} for turn in self.turns]
        recalled = [one._asdict() | {"entry": one.entry.as_json()} for one in self.recalled]
        return self._asdict() | {"id": self.session, "kind": "session", "turns": turns, "recalled": recalled}


def sessions_starting_with(checkout: Checkout, start: str) -> set[str]:
    known = {*checkout.view().sessions(), *checkout.turns.hosts(), *Sessions().given_to(checkout.project.id)}
    return {session for session in known if start and session.startswith(start)}


def of_session(checkout: Checkout, session: str) -> SessionHistory:
    memory = checkout.load().without_held() if checkout.for_assistant else checkout.load()
    view = checkout.view()
    lines = {line.id: line for line in all_lines(checkout, view)}
    stored = [entry for entry in memory.everything() if entry.kind != Kind.WORKLOG]
    written = readable(memory, (entry for entry in (*stored, *lines.values()) if entry.session == session))
    said = past.standing(view, checkout.turns.of_session(session))
    turns = {turn.turn: TurnHistory(turn.turn, turn.at, turn.prompt, turn.reply, []) for turn in said}
    for entry in written:
        turns.setdefault(entry.turn, TurnHistory(entry.turn, entry.at, "", "", [])).entries.append(entry)

    given = Sessions().ever_given(session, checkout.project.id)
    known = lines | view.by_ids(item.id for item in given)
    recalled = []
    for item in given:
        if item.reason != REASON and (found := known.get(item.id) or past.by_id(view, item.id)):
            turn = checkout.turns.get(found.session, found.turn) if found.kind == Kind.WORKLOG else None
            recalled.append(Recalled(found._replace(prompt=turn.prompt) if turn else found, item.reason, item.at))
    return SessionHistory(
        session=session,
        assistant=next((turn.host for turn in said if turn.host), ""),
        branch=said[-1].branch if said else next((entry.branch for entry in reversed(written)), ""),
        turns=sorted(turns.values(), key=lambda turn: turn.at),
        briefed=len({item.id for item in given if item.reason == REASON}),
        recalled=recalled,
    )
