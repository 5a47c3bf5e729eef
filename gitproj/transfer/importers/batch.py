"""What the importers share: reading a source file and its fields, and collecting checked entries."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import Entry, Kind, Source, derived_id
from gitproj.store.files import read_regular

MAX_SOURCE_BYTES = 50_000_000
MAX_ENTRIES = 50_000
MAX_CHARACTERS = 100_000
NOTHING_IMPORTED = "nothing was imported; fix that record and run the command again"
SUPERSEDED = "superseded"


def read_text(path: Path) -> str:
    try:
        text = texts.decode(read_regular(str(path.resolve()), MAX_SOURCE_BYTES))
    except UnicodeDecodeError as error:
        raise BadFile(f"{path} is not UTF-8 text (byte {error.start})", "save it as UTF-8") from None
    except ValueError as error:
        raise BadFile(f"{path} {error}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(record: Any, name: str) -> str:
    if not isinstance(record, dict):
        raise ValueError("it is not an object")
    if isinstance(value := record.get(name), dict | list):
        raise ValueError(f"`{name}` must be text")
    return "" if value is None else str(value).strip()


def flag_of(record: Any, name: str) -> bool:
    return text_of(record, name).lower() in texts.ON


def list_of(record: dict[str, Any], name: str) -> list[Any]:
    """A single value counts as a list of one."""
    value = record.get(name) or []
    return value if isinstance(value, list) else [value]


def time_of(record: Any, name: str) -> str:
    """Empty where the record has no date."""
    value = text_of(record, name)
    if value.isdecimal() and len(value) in (10, 13):  # seconds, or JavaScript's milliseconds
        return clock.from_seconds(int(value) / 10 ** (len(value) - 10))
    return value and clock.parse(value)


def spelled(value: Any) -> str:
    """A value of any shape, as a person would write it."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(spelled, value)))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {words}" for name, inner in value.items() if (words := spelled(inner)))
    return "" if value is None else str(value).strip()


def facts(record: dict[str, Any], labels: dict[str, str]) -> str:
    """A line such as `Labels: ui, bug` for each of these fields that the record has."""
    return "\n".join(f"{label}: {words}" for name, label in labels.items() if (words := spelled(record.get(name))))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class Skipped(NamedTuple):
    """Something that was left out. Many can share one `why`, so what tells them apart goes in `subject`."""

    where: str
    subject: str
    why: str

    def __str__(self) -> str:
        return f"{self.where}: {self.subject} {self.why}"


class WholeFileNote(NamedTuple):
    """The one note that the first release made of a Markdown file."""

    id: str
    text_print: str


class Batch:
    """What one source holds."""

    def __init__(self, format_name: str) -> None:
        self.format = format_name
        self.entries: list[Entry] = []
        self.skipped: list[Skipped] = []
        self.secrets = 0
        # Whether the records are whole, and so may bring the descriptions of entries that are here up to date.
        self.whole = True
        # Ids of records that the source has deleted or never meant to keep. Their todos are closed.
        self.gone: set[str] = set()
        # By an entry's id: where it was read, and what the first release made of its file.
        self.places: dict[str, str] = {}
        self.whole_file_notes: dict[str, WholeFileNote] = {}
        self._successions: list[tuple[str, str]] = []
        self._where = ""
        self._origins: Counter[str] = Counter()
        self._position = 0

    @contextmanager
    def record(self, where: str | Path) -> Iterator[None]:
        """A ValueError in the block fails the import, naming this record."""
        outer = self._where
        self._where = str(where)
        try:
            yield
        except (ValueError, RecursionError) as error:
            cause = f"not valid JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else error
            raise BadFile(f"{where}: {cause}", NOTHING_IMPORTED) from None
        finally:
            self._where = outer

    def skip(self, why: str, subject: str = "it", where: str | Path = "") -> None:
        self.skipped.append(Skipped(str(where or self._where), subject, why))

    def id_for(self, *origin: str) -> str:
        """The same on every machine and every run. Records that share an origin stay apart by their order."""
        key = derived_id(*origin)
        self._origins[key] += 1
        return derived_id(*origin, str(self._origins[key]))

    def add(self, entry: Entry) -> bool:
        if not entry.text.strip() and entry.kind != Kind.CLOSING:
            self.skip("has no text")
            return False
        if (length := len(entry.text) + len(entry.why) + len(entry.description)) > MAX_CHARACTERS:
            raise ValueError(f"it has {length:,} characters; the limit is {MAX_CHARACTERS:,}")
        if len(self.entries) >= MAX_ENTRIES:
            raise ValueError(f"one import takes at most {MAX_ENTRIES:,} entries")
        entry, secrets = entry.redacted()
        self.entries.append(entry)
        self.places[entry.id] = self._where
        self.secrets += secrets
        return True

    def add_record(self, entry: Entry, done: bool = False, done_at: str = "", done_by: Source | None = None) -> None:
        """Add another tool's record at the next position, with the closing of a todo that is `done`."""
        if entry.kind != Kind.WORKLOG:
            self._position += 1
            entry = entry._replace(order=self._position, in_progress=entry.in_progress and not done)
        if self.add(entry) and done and entry.kind == Kind.TODO:
            self.add(closing_of(entry, done_at or entry.at).tagged(done_by))

    def supersede(self, old: str, new: str) -> None:
        """Note that one decision replaces another. Both are named by their `ref`, and may not be read yet."""
        if old != new:
            self._successions.append((old, new))

    def link_decisions(self, start: int = 0) -> None:
        """Apply what `supersede` noted to the entries from `start` on, among which a `ref` names one decision."""
        entries = self.entries
        places = {entries[at].ref: at for at in range(start, len(entries)) if entries[at].kind == Kind.DECISION}
        for old_ref, new_ref in self._successions:
            if old_ref in places and new_ref in places:
                old = entries[places[old_ref]]
                new = entries[places[new_ref]]
                # A proposal replaces nothing until it is accepted.
                if new.withdrawn in ("", SUPERSEDED) and old.id not in new.replaced_ids:
                    entries[places[new_ref]] = new.replacing([old.id])
                    entries[places[old_ref]] = old._replace(withdrawn=old.withdrawn or SUPERSEDED)
        self._successions.clear()


def closing_of(todo: Entry, at: str) -> Entry:
    return Entry(derived_id(todo.id, Kind.CLOSING), Kind.CLOSING, at, closes=todo.id)
