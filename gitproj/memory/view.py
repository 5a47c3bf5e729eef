"""A project's memory as it is shown: the union of its files, without what was undone."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.store.entry import FOLDERS, Entry, Kind
from gitproj.store.folder import Scan

LOG_LINES = 100
SHOWN_KINDS = (Kind.WORKLOG, Kind.TODO, Kind.NOTE, Kind.DECISION)
_CANDIDATES = 8


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.at, entry.file))


class Memory:
    def __init__(self, scan: Scan, undone_here: set[str], held: set[str]) -> None:
        self.scan = scan
        self._undone_here = undone_here
        # Ids of entries that came in commits which nobody here has accepted.
        self.held = held
        self.by_kind: dict[str, dict[str, Entry]] = {kind: {} for kind in FOLDERS}
        for entry in scan.entries:
            first = self.by_kind[entry.kind].setdefault(entry.id, entry)
            # One id in two files is one entry, and a person's version of it wins.
            if first is not entry and (entry.automatic, entry.file) < (first.automatic, first.file):
                self.by_kind[entry.kind][entry.id] = entry
        self.undone_for_all = {entry_id for record in self.by_kind[Kind.UNDONE].values() for entry_id in record.hides}
        self.undone = undone_here | self.undone_for_all
        for kind, entries in self.by_kind.items():
            for entry_id in self.undone & entries.keys() if self.undone else ():
                if entries[entry_id].automatic and not (kind == Kind.TODO and entry_id in self.closed_by_hand):
                    del entries[entry_id]
                else:
                    self.undone.discard(entry_id)
        self.closed = {closing.closes for closing in self.by_kind[Kind.CLOSING].values()}

    def without_held(self) -> Memory:
        """As if the entries that are held back were not there, and so without their effects."""
        if not self.held:
            return self
        scan = copy(self.scan)
        scan.entries = [entry for entry in scan.entries if entry.id not in self.held]
        return Memory(scan, self._undone_here, set())

    @cached_property
    def closed_by_hand(self) -> set[str]:
        return {closing.closes for closing in self.by_kind[Kind.CLOSING].values() if not closing.automatic}

    def everything(self) -> list[Entry]:
        """Closings too, and in no order."""
        return [entry for kind in (*SHOWN_KINDS, Kind.CLOSING) for entry in self.by_kind[kind].values()]

    def with_state(self, entry: Entry) -> Entry:
        return entry._replace(done=True) if entry.kind == Kind.TODO and entry.id in self.closed else entry

    def entries(self, *kinds: str) -> list[Entry]:
        return oldest_first(self.with_state(e) for kind in kinds or SHOWN_KINDS for e in self.by_kind[kind].values())

    def open_todos(self) -> list[Entry]:
        closed = self.closed
        return oldest_first(
            todo for id_, todo in self.by_kind[Kind.TODO].items() if id_ not in closed and not todo.done
        )

    def standing_decisions(self) -> list[Entry]:
        decisions = self.entries(Kind.DECISION)
        replaced = {decision.replaces for decision in decisions if decision.id not in self.held}
        return [decision for decision in decisions if decision.id not in replaced]

    def log(self) -> list[Entry]:
        return self.entries(Kind.WORKLOG)[-LOG_LINES:]

    def held_count(self) -> int:
        return sum(entry_id in self.by_kind[kind] for entry_id in self.held for kind in SHOWN_KINDS)

    def closings_of(self, todo_ids: Iterable[str]) -> list[Entry]:
        wanted = set(todo_ids)
        return [closing for closing in self.by_kind[Kind.CLOSING].values() if closing.closes in wanted]

    @cached_property
    def by_file(self) -> dict[str, list[Entry]]:
        """Every entry of every file, with those that are undone or doubled."""
        files: dict[str, list[Entry]] = {}
        for entry in self.scan.entries:
            files.setdefault(entry.file, []).append(entry)
        return files

    def files_holding(self, ids: Iterable[str]) -> list[str]:
        wanted = set(ids)
        return sorted({entry.file for entry in self.scan.entries if entry.id in wanted})


def find(ref: str, entries: Sequence[Entry], what: str = "entry", *, likely: Sequence[Entry] = ()) -> Entry:
    """The entry with this id, id prefix or piece of text. Of several, the one that is also `likely`."""
    wanted = text.key(ref)
    matches = [entry for entry in entries if entry.id == ref]
    if wanted and not matches:
        keys = [(entry, text.key(entry.text)) for entry in entries]
        matches = [entry for entry, key in keys if key == wanted]
        matches = matches or [entry for entry, key in keys if entry.id.startswith(wanted) or wanted in key]
    likely_ids = {entry.id for entry in likely}
    matches = [entry for entry in matches if entry.id in likely_ids] or matches
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise GitprojError(f"no {what} matches {ref!r}", "`gitproj search WORDS` finds entries and their ids")
    listed = [f"  {entry.id}  {text.cut(text.one_line(entry.text), 70)}" for entry in matches[:_CANDIDATES]]
    listed += [f"  and {len(matches) - _CANDIDATES} more"] * (len(matches) > _CANDIDATES)
    raise GitprojError("\n".join([f"{ref!r} matches {text.count(len(matches), what)}:", *listed]), "name one by its id")
