"""What an assistant is given with a prompt: the memory that fits it, and what others have changed."""

from gitproj import text as texts
from gitproj.memory import turn_words
from gitproj.memory.query import View
from gitproj.recall import past, ranking, wording
from gitproj.recall.wording import Told, as_data, size_of
from gitproj.state import settings
from gitproj.state.sessions import GONE, Given
from gitproj.store.entry import Entry, Kind

MAX_CHARACTERS = 1_500
_FITS = "From earlier work, and perhaps bearing on this request:"
_CHANGES = "Changed by others since you were last told:"
_CHANGES_ROOM = 500
_CHANGE = 240
_OTHERS_TURNS = 2
_MOST_CHANGES = 200


class _Candidates:
    """Which matches may be given, and as what."""

    def __init__(self, view: View, session: str) -> None:
        self.view = view
        self.session = session
        self.entries: dict[int, Entry] = {}

    def _entry(self, key: int) -> Entry | None:
        if key > 0:
            entry = self.view.by_keys([key]).get(key)
            return self.view.replacement_of(entry) if entry and not entry.is_step else None
        if not turn_words.is_turn_key(key) or not settings.is_on("handoff"):
            return None
        number = turn_words.number_of(key)
        turn = past.numbered(self.view, [number]).get(number)
        return turn if turn and turn.session != self.session and (turn.prompt or turn.reply) else None

    def usable(self, key: int) -> bool:
        """What the model has already still counts as a fit, so that nothing weaker is given in its place."""
        if entry := self._entry(key):
            self.entries[key] = entry
        return bool(entry)


def _fitting(view: View, prompt: str, session: str, known: dict[str, Given]) -> dict[Entry, Given]:
    candidates = _Candidates(view, session)
    found: dict[Entry, Given] = {}
    for match in ranking.fitting(view.index, prompt, candidates.usable):
        entry = candidates.entries[match.key]
        if wording.is_new(entry, known):
            found.setdefault(entry, wording.given(entry, f"fits the prompt: {_reason(match)}"))
    if view.is_stale(list(found)):
        return _fitting(view, prompt, session, known)
    return found


def _reason(match: ranking.Match) -> str:
    """The words are kept for a person to read, unless the person wants no prompt kept."""
    return texts.cut(", ".join(match.words), 120) if settings.is_on("handoff") else "shared words"


def _no_longer(view: View, known: dict[str, Given], session: str) -> dict[str, Given]:
    """A line for each entry that the model has, and that has since been closed, replaced, edited or taken back."""
    told = {name: item for name, item in known.items() if item.version != GONE and not item.is_turn}
    now, lines = view.by_ids(told), {}
    for name, item in told.items():
        entry, label = now.get(name), f"- [{as_data(name, 40)}]"
        if not entry:
            lines[f"{label} is no longer in the memory"] = Given(name, GONE, True, "gone since it was given")
        elif wording.version_of(entry) != item.version and not _is_own_change(view, entry, session):
            lines[wording.item(entry, _CHANGE)] = wording.given(entry, "changed since it was given")
    return lines


def _is_own_change(view: View, entry: Entry, session: str) -> bool:
    authors = [*view.closers_of(entry), *view.by_ids([entry.replaced_by]).values()] or [entry]
    return all(author.automatic and author.session == session for author in authors)


def _news(view: View, known: dict[str, Given], session: str, since: str) -> dict[str, Given]:
    """What others have added. Their steps are their own business, and of their turns only the latest matter."""
    arrived = [
        entry
        for entry in view.arrived_since(since, _MOST_CHANGES)
        if not (entry.is_step or entry.done or entry.replaced_by or entry.withdrawn)
        if entry.id not in known or known[entry.id].version == GONE
        if not (entry.automatic and entry.session == session)
    ]
    entries = sorted((entry for entry in arrived if entry.kind != Kind.WORKLOG), key=lambda entry: not entry.pinned)
    lines = {
        wording.item(entry, _CHANGE): wording.given(entry, "added by someone else", whole=_fits(entry))
        for entry in entries
    }
    for line in [entry for entry in arrived if entry.kind == Kind.WORKLOG and entry.at > since][:_OTHERS_TURNS]:
        turn = view.location.turns.get(line.session, line.turn)
        asked = line._replace(prompt=turn.prompt if turn else "")
        lines[wording.item(asked, _CHANGE)] = wording.given(line, "another session's turn", whole=False)
    return lines


def _fits(entry: Entry) -> bool:
    return wording.item(entry, _CHANGE) == wording.item(entry, MAX_CHARACTERS)


def _changes(view: View, known: dict[str, Given], session: str, since: str, room: int) -> Told:
    changed = _no_longer(view, known, session) | _news(view, known, session, since)
    lines, items = [_CHANGES], []
    for line, item in changed.items():
        if size_of([*lines, line]) > room - len(
            "- and 1,000 more changes; `gitproj context` shows the memory as it is\n"
        ):
            break
        lines.append(line)
        items.append(item)
    if rest := len(changed) - len(items):
        lines.append(f"- and {texts.count(rest, 'more change')}; `gitproj context` shows the memory as it is")
    return Told("\n".join(lines), tuple(items)) if changed else Told()


def for_prompt(view: View, prompt: str, *, session: str = "", known: dict[str, Given], since: str = "") -> Told:
    """`known` is what the model's context has, and `since` when it was last told what had changed."""
    fits = _fitting(view, prompt, session, known) if prompt.strip() and settings.is_on("recall") else {}
    room = MAX_CHARACTERS - size_of(wording.fenced([]))
    changes = Told()
    if since:
        with_fits = known | {item.id: item for item in fits.values()}
        changes = _changes(view, with_fits, session, since, _CHANGES_ROOM if fits else room)
    lines = changes.text.splitlines()
    if fits:
        entries = [wording.unheard(entry, known) for entry in fits]
        lines = [_FITS, *wording.items(entries, room - size_of([_FITS, *lines])), *lines]
    return Told("\n".join(wording.fenced(lines)), (*fits.values(), *changes.items)) if lines else Told()
