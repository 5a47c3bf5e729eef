"""Past turns, as the entries that search and recall give."""

from collections.abc import Iterable

from gitproj.memory.query import View
from gitproj.state.turns import PastTurn
from gitproj.store.entry import AUTO_WORKLOG, Entry, Kind, sentence

_TURN_ID = "turn-"


def entry_of(number: int, turn: PastTurn) -> Entry:
    """Its log line, or if it changed no file, an entry of the kind `turn`."""
    entry = Entry(
        id=f"{_TURN_ID}{number}",
        kind=Kind.TURN,
        at=turn.at,
        text=turn.prompt or turn.reply,
        branch=turn.branch,
        commit=turn.head,
        source_kind=AUTO_WORKLOG,
        session=turn.session,
        turn=turn.turn,
        outcome=turn.outcome,
        prompt=turn.prompt,
        reply=turn.reply,
    )
    if not turn.line:
        return entry
    text = sentence(turn.outcome, turn.file_count, turn.paths)
    return entry._replace(id=turn.line, kind=Kind.WORKLOG, text=text, file_count=turn.file_count, paths=turn.paths)


def shown(view: View, entries: Iterable[Entry]) -> list[Entry]:
    """Without those whose line was undone or removed. A line that a file still holds is given as it is there."""
    entries = list(entries)
    ids = [entry.id for entry in entries]
    stored, gone = view.by_ids(ids), view.undone_among(ids)
    return [
        stored[entry.id]._replace(prompt=entry.prompt, reply=entry.reply) if entry.id in stored else entry
        for entry in entries
        if entry.id in stored or entry.id not in gone
    ]


def numbered(view: View, numbers: Iterable[int]) -> dict[int, Entry]:
    entries = {number: entry_of(number, turn) for number, turn in view.location.turns.numbered(numbers).items()}
    by_id = {entry.id: entry for entry in shown(view, entries.values())}
    return {number: by_id[entry.id] for number, entry in entries.items() if entry.id in by_id}


def standing(view: View, turns: list[PastTurn]) -> list[PastTurn]:
    """Without the turns that another user of this clone, or a teammate, has undone."""
    gone = view.undone_among(turn.line for turn in turns)
    gone -= view.by_ids(gone).keys()
    return [turn for turn in turns if turn.line not in gone]


def by_id(view: View, entry_id: str) -> Entry | None:
    number = entry_id.removeprefix(_TURN_ID)
    if number == entry_id or not number.isdecimal() or len(number) > 12:
        return None
    return numbered(view, [int(number)]).get(int(number))
