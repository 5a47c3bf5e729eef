"""Past turns, as the entries that search and recall give."""

from collections.abc import Iterable

from gitproj.memory.view import View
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


def id_of(view: View, turn: PastTurn) -> str:
    return turn.line or f"{_TURN_ID}{view.location.turns.number_of(turn.session, turn.turn)}"


def shown(view: View, entries: Iterable[Entry]) -> list[Entry]:
    """Without those whose line was undone or removed. A line that a file still holds is given as it is there."""
    entries = list(entries)
    ids = [entry.id for entry in entries]
    stored = view.by_ids(ids)
    gone = view.undone_among(ids)
    found = []
    for entry in entries:
        if line := stored.get(entry.id):
            found.append(line._replace(prompt=entry.prompt, reply=entry.reply, began_with=entry.began_with))
        elif entry.id not in gone:
            found.append(entry)
    return found


def numbered(view: View, numbers: Iterable[int]) -> dict[int, Entry]:
    entries = {
        number: entry_of(number, turn)._replace(began_with=view.request_behind(turn))
        for number, turn in view.location.turns.numbered(numbers).items()
    }
    by_id = {entry.id: entry for entry in shown(view, entries.values())}
    return {number: by_id[entry.id] for number, entry in entries.items() if entry.id in by_id}


def lines_of(view: View, turns: Iterable[PastTurn]) -> list[Entry]:
    """The log lines of those that have one. Such a turn goes by its line's id, so its number is not needed."""
    return shown(view, [entry_of(0, turn) for turn in turns if turn.line])


def lines_starting_with(view: View, start: str) -> list[Entry]:
    """By a log line's id. The turns know of lines in other worktrees and on other branches too."""
    return lines_of(view, view.location.turns.with_line(start)) if start else []


def by_id(view: View, entry_id: str) -> Entry | None:
    number = entry_id.removeprefix(_TURN_ID)
    if number == entry_id or not number.isdecimal() or len(number) > 12:
        return None
    return numbered(view, [int(number)]).get(int(number))
