"""What an assistant is given with a prompt: the memory that fits it, and what others have changed."""

from gitproj.memory.excerpts import start_of
from gitproj.memory.index import turn_words
from gitproj.memory.view import View
from gitproj.recall import changes, past, ranking, wording
from gitproj.recall.wording import Told, size_of
from gitproj.state import settings
from gitproj.state.sessions import Given
from gitproj.store.entry import Entry

MAX_CHARACTERS = 1_500
_TITLE = "From earlier work, and perhaps bearing on this request:"
# What changes may take when something fits the prompt too.
_CHANGES_ROOM = 500
_BESIDE_AN_ENTRY = 160


def _to_give(view: View, key: int, session: str) -> Entry | None:
    """What a match in the index is given as, if it may be."""
    if key > 0:
        entry = view.by_keys([key]).get(key)
        return view.replacement_of(entry) if entry and not entry.is_step else None
    if not turn_words.is_turn_key(key) or not settings.is_on("handoff"):
        return None
    number = turn_words.number_of(key)
    turn = past.numbered(view, [number]).get(number)
    return turn if turn and turn.session != session and (turn.prompt or turn.reply) else None


def _fitting(view: View, prompt: str, session: str) -> list[Entry]:
    """With those that the model has already, so that nothing weaker is given in their place."""
    by_key: dict[int, Entry] = {}

    def usable(key: int) -> bool:
        if entry := _to_give(view, key, session):
            by_key[key] = entry
        return key in by_key

    matches = ranking.fitting(view.index, prompt, usable)
    entries = list(dict.fromkeys(by_key[match.key] for match in matches))
    return _fitting(view, prompt, session) if view.is_stale(entries) else entries


def _weighted(entries: list[Entry]) -> list[Entry]:
    """Beside something that was recorded on purpose, turns are kept short, so that they do not bury it."""
    if all(map(wording.is_turn, entries)):
        return entries
    return [
        entry._replace(
            prompt=start_of(entry.prompt, _BESIDE_AN_ENTRY),
            began_with=start_of(entry.began_with, _BESIDE_AN_ENTRY),
            reply=start_of(entry.reply, _BESIDE_AN_ENTRY),
        )
        for entry in entries
    ]


def for_prompt(view: View, prompt: str, *, session: str = "", known: dict[str, Given], since: str = "") -> Told:
    """`known` is what the model's context has, and `since` when it was last told what had changed."""
    fitting = _fitting(view, prompt, session) if prompt.strip() and settings.is_on("recall") else []
    new = [entry for entry in fitting if wording.is_new(entry, known)]
    given = {entry.id: wording.given(entry, wording.FITS_PROMPT) for entry in new}
    room = MAX_CHARACTERS - size_of(wording.fenced([]))
    changed = Told()
    if since:
        changed = changes.since_told(view, known | given, session, since, _CHANGES_ROOM if new else room)
    lines = changed.text.splitlines()
    if new:
        room -= size_of([_TITLE, *lines])
        lines = [_TITLE, *wording.items(_weighted([wording.unheard(entry, known) for entry in new]), room), *lines]
    if not lines:
        return Told()
    return Told("\n".join(wording.fenced(lines)), (*given.values(), *changed.items))
