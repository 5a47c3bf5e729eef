"""What others have changed since a model was last told, as changes only."""

from collections.abc import Iterator

from gitproj import text
from gitproj.light_typing import NamedTuple
from gitproj.memory.view import View, is_closed
from gitproj.recall import wording
from gitproj.recall.wording import Told, as_data, label, size_of
from gitproj.state import settings
from gitproj.state.sessions import GONE, Given
from gitproj.store.entry import Entry, Kind

_TITLE = "Changed by others since you were last told:"
_LINE = 240
_CLOSED_TEXT = 80
_OTHERS_TURNS = 2
_MOST_ARRIVED = 200


class _Change(NamedTuple):
    line: str
    given: Given


def _in_full(entry: Entry, reason: str) -> _Change:
    line = wording.item(entry, _LINE)
    is_whole = not wording.is_turn(entry) and line == wording.item(entry, 2 * _LINE)
    return _Change(line, wording.given(entry, reason, whole=is_whole))


def _changed(entry: Entry) -> _Change:
    """Of an entry that the model has."""
    start = f"- {label(entry.id)} {entry.kind}"
    if entry.replaced_by:
        line = f"{start} no longer stands: {label(entry.replaced_by)} replaces it"
    elif entry.done:
        line = f"{start} is done: {as_data(entry.text, _CLOSED_TEXT)}"
    else:
        return _in_full(entry, "changed since it was given")
    return _Change(line, wording.given(entry, "closed since it was given"))


def _is_own_change(view: View, entry: Entry, session: str) -> bool:
    """Whether this session's checklist or `--auto` closed or replaced it."""
    authors = [*view.closers_of(entry), *view.by_ids([entry.replaced_by]).values()]
    return bool(authors) and all(author.automatic and author.session == session for author in authors)


def _of_known(view: View, known: dict[str, Given], session: str) -> Iterator[_Change]:
    """What the model has, and that has since been closed, replaced, edited or taken back."""
    had = [item for item in known.values() if item.version != GONE and not item.is_turn]
    now = view.by_ids(item.id for item in had)
    for item in had:
        entry = now.get(item.id)
        if not entry:
            gone = Given(item.id, GONE, whole=True, reason="gone since it was given")
            yield _Change(f"- {label(item.id)} is no longer in the memory", gone)
        elif wording.version_of(entry) != item.version and not _is_own_change(view, entry, session):
            yield _changed(entry)


def _is_news(entry: Entry, known: dict[str, Given], session: str) -> bool:
    """Another session's steps are its own business."""
    if entry.is_step or is_closed(entry):
        return False
    if entry.automatic and entry.session == session:
        return False
    return entry.id not in known or known[entry.id].version == GONE


def _added(view: View, known: dict[str, Given], session: str, since: str) -> Iterator[_Change]:
    """Conventions and decisions first. Of others' turns only the latest matter."""
    arrived = [entry for entry in view.arrived_since(since, _MOST_ARRIVED) if _is_news(entry, known, session)]
    entries = [entry for entry in arrived if entry.kind != Kind.WORKLOG]
    for entry in sorted(entries, key=lambda entry: (not entry.pinned, entry.kind != Kind.DECISION)):
        yield _in_full(entry, "added by someone else")
    lines = [entry for entry in arrived if entry.kind == Kind.WORKLOG and entry.at > since]
    for line in lines[:_OTHERS_TURNS]:
        turn = view.location.turns.get(line.session, line.turn) if settings.is_on("handoff") else None
        yield _in_full(line._replace(prompt=turn.prompt if turn else ""), "another session's turn")


def _more(number: int) -> str:
    at_least = "at least " if number > _MOST_ARRIVED // 2 else ""
    return f"- and {at_least}{text.count(number, 'more change')}; `gitproj context` shows the memory as it is"


def since_told(view: View, known: dict[str, Given], session: str, since: str, room: int) -> Told:
    """The lines, without a fence, in `room` characters."""
    changes = [*_of_known(view, known, session), *_added(view, known, session, since)]
    if not changes:
        return Told()
    room -= size_of([_more(len(changes))])
    lines = [_TITLE]
    told: list[Given] = []
    for change in changes:
        if size_of([*lines, change.line]) > room:
            lines.append(_more(len(changes) - len(told)))
            break
        lines.append(change.line)
        told.append(change.given)
    return Told("\n".join(lines), tuple(told))
