"""What an assistant is given once it has read or edited a file: the standing entries that belong to it."""

from gitproj.memory.query import View
from gitproj.recall import wording
from gitproj.recall.wording import Told, as_data, size_of
from gitproj.state import belonging
from gitproj.state.sessions import Given
from gitproj.store.entry import Entry, Kind

MAX_CHARACTERS = 800
_MOST = 4
_ORDER = (Kind.DECISION, Kind.NOTE, Kind.TODO)


def belonging_to(view: View, path: str) -> list[Entry]:
    """Also those that are closed. Decisions first, and of each kind those that name the path most closely."""
    keys = belonging.keys_for(view.index, view.location.root, path)
    found = view.by_keys(keys)
    return sorted((found[key] for key in keys if key in found), key=lambda entry: _ORDER.index(entry.kind))


def for_files(view: View, paths: list[str], known: dict[str, Given]) -> Told:
    """What does not fit comes with the file's next read."""
    found: dict[Entry, str] = {}
    for path in paths:
        for entry in belonging_to(view, path):
            standing = view.replacement_of(entry) if not entry.is_step else None
            if standing and wording.is_new(standing, known):
                found.setdefault(standing, path)
    entries = list(found)[:_MOST]
    if not entries:
        return Told()
    if view.is_stale(entries):
        return for_files(view, paths, known)
    title = f"Recorded about {as_data(', '.join(dict.fromkeys(found[entry] for entry in entries)), 100)}:"
    room = MAX_CHARACTERS - size_of(wording.fenced([title]))
    # Two entries that can be understood are worth more than four that are cut short.
    while (
        len(entries) > 2 and size_of([wording.item(entry._replace(description=""), room) for entry in entries]) > room
    ):
        entries.pop()
    lines = wording.items([wording.unheard(entry, known) for entry in entries], room)
    items = tuple(wording.given(entry, f"belongs to {found[entry]}") for entry in entries)
    return Told("\n".join(wording.fenced([title, *lines])), items)
