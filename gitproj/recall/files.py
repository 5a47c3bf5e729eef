"""What an assistant is given once it has read or edited a file: the standing entries that belong to it."""

from gitproj.memory.view import View
from gitproj.recall import wording
from gitproj.recall.wording import Told, size_of
from gitproj.state import belonging
from gitproj.state.sessions import Given
from gitproj.store.entry import Entry, Kind

MAX_CHARACTERS = 800
_MOST = 8
_ORDER = (Kind.DECISION, Kind.NOTE, Kind.TODO)


def belonging_to(view: View, path: str) -> list[Entry]:
    """Also those that are closed. Decisions first, and of each kind those that name the path most closely."""
    keys = belonging.keys_for(view.index, view.location.root, path)
    found = view.by_keys(keys)
    return sorted((found[key] for key in keys if key in found), key=lambda entry: _ORDER.index(entry.kind))


def _new_entries(view: View, paths: list[str], known: dict[str, Given]) -> dict[Entry, str]:
    """Each with the path that it belongs to."""
    found: dict[Entry, str] = {}
    for path in paths:
        for entry in belonging_to(view, path):
            standing = view.replacement_of(entry) if not entry.is_step else None
            if standing and wording.is_new(standing, known):
                found.setdefault(standing, path)
    return found


def _frame(shown: list[Entry], found: dict[Entry, str]) -> tuple[str, list[str]]:
    """The title, and the line that counts what is left out."""
    title = f"Recorded about {wording.files(tuple(dict.fromkeys(found[entry] for entry in shown)))}:"
    rest = len(found) - len(shown)
    return title, [f"- and {rest:,} more; `gitproj why PATH` lists them"] if rest else []


def _room(shown: list[Entry], found: dict[Entry, str]) -> int:
    title, more = _frame(shown, found)
    return MAX_CHARACTERS - size_of(wording.fenced([title, *more]))


def _size_uncut(entries: list[Entry]) -> int:
    return size_of([wording.item(entry._replace(description=""), MAX_CHARACTERS) for entry in entries])


def for_files(view: View, paths: list[str], known: dict[str, Given]) -> Told:
    """What does not fit comes with the file's next read."""
    found = _new_entries(view, paths, known)
    shown = sorted(found, key=lambda entry: _ORDER.index(entry.kind))[:_MOST]
    if not shown:
        return Told()
    if view.is_stale(shown):
        return for_files(view, paths, known)
    # Two entries that can be understood are worth more than several that are cut short.
    while len(shown) > 2 and _size_uncut(shown) > _room(shown, found):
        shown.pop()
    title, more = _frame(shown, found)
    lines = wording.items([wording.unheard(entry, known) for entry in shown], _room(shown, found))
    items = tuple(wording.given(entry, f"belongs to {found[entry]}") for entry in shown)
    return Told("\n".join(wording.fenced([title, *lines, *more])), items)
