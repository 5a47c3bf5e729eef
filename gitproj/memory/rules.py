"""The rules by which stored entries add up: doubles, undo records, closings and replacements."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.store.entry import FOLDERS, Entry, Kind

LOG_LINES = 100
SHOWN_KINDS = (Kind.WORKLOG, Kind.TODO, Kind.NOTE, Kind.DECISION)
_CANDIDATES = 8


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.at, entry.file))


class Scan:
    """What the files hold, before any rule is applied."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        # Why each file or folder that cannot be read cannot.
        self.problems: dict[str, str] = {}
        self.with_secrets: set[str] = set()


def _precedence(entry: Entry) -> tuple[bool, bool, str, str]:
    """One id in two files is one entry. A stranger's version of it loses, and a person's wins."""
    return entry.held, entry.automatic, entry.worktree, entry.file


class Memory:
    """The union of some files' entries, without what was undone."""

    def __init__(self, scan: Scan, undone_here: set[str]) -> None:
        self.scan = scan
        self._undone_here = undone_here
        self.by_kind: dict[Kind, dict[str, Entry]] = {kind: {} for kind in FOLDERS}
        for entry in scan.entries:
            first = self.by_kind[entry.kind].setdefault(entry.id, entry)
            if first is not entry and _precedence(entry) < _precedence(first):
                self.by_kind[entry.kind][entry.id] = entry
        # Ids of entries that came from someone whom nobody here has trusted.
        self.held = {entry.id for entry in scan.entries if entry.held and self.by_kind[entry.kind][entry.id].held}
        self.undone_for_all = {entry_id for record in self.by_kind[Kind.UNDONE].values() for entry_id in record.hides}
        self.undone = undone_here | self.undone_for_all
        for kind, entries in self.by_kind.items():
            for entry_id in self.undone & entries.keys():
                if entries[entry_id].automatic and not (kind == Kind.TODO and entry_id in self.closed_by_hand):
                    del entries[entry_id]
                else:
                    self.undone.discard(entry_id)
        self.closed = {closing.closes for closing in self.by_kind[Kind.CLOSING].values()}

    def without_held(self) -> Memory:
        """As if the entries that are held back were not there, and so without their effects."""
        if not any(entry.held for entry in self.scan.entries):
            return self
        scan = Scan([entry for entry in self.scan.entries if not entry.held])
        scan.problems = self.scan.problems
        scan.with_secrets = self.scan.with_secrets
        return Memory(scan, self._undone_here)

    @cached_property
    def replacements(self) -> dict[str, str]:
        """By the id of each replaced decision, that of the latest one that replaces it."""
        decisions = oldest_first(entry for entry in self.by_kind[Kind.DECISION].values() if not entry.held)
        return {old: decision.id for decision in decisions for old in decision.replaced_ids}

    def is_closed(self, entry: Entry) -> bool:
        """Whether a todo is done, or a decision does not stand."""
        if entry.kind == Kind.TODO:
            return entry.done or entry.id in self.closed
        return entry.kind == Kind.DECISION and bool(entry.withdrawn or entry.id in self.replacements)

    @cached_property
    def closed_by_hand(self) -> set[str]:
        return {closing.closes for closing in self.by_kind[Kind.CLOSING].values() if not closing.automatic}

    def everything(self) -> list[Entry]:
        """Closings too, and in no order."""
        return [entry for kind in (*SHOWN_KINDS, Kind.CLOSING) for entry in self.by_kind[kind].values()]

    def with_state(self, entry: Entry) -> Entry:
        return entry._replace(done=True) if entry.kind == Kind.TODO and entry.id in self.closed else entry

    def entries(self, *kinds: Kind) -> list[Entry]:
        stored = (entry for kind in kinds or SHOWN_KINDS for entry in self.by_kind[kind].values())
        return oldest_first(map(self.with_state, stored))

    def standing(self, kind: Kind) -> list[Entry]:
        return oldest_first(entry for entry in self.by_kind[kind].values() if not self.is_closed(entry))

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
    if len(matches) > _CANDIDATES:
        listed.append(f"  and {len(matches) - _CANDIDATES} more")
    raise GitprojError("\n".join([f"{ref!r} matches {text.count(len(matches), what)}:", *listed]), "name one by its id")
