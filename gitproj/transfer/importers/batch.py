"""What the importers share: reading a source file, and collecting checked entries."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import Entry, Kind, Source, derived_id
from gitproj.store.files import read_regular

MAX_SOURCE_BYTES = 50_000_000
MAX_ENTRIES = 50_000
MAX_CHARACTERS = 100_000
NOTHING_IMPORTED = "nothing was imported; fix that record and run the command again"


def read_text(path: str) -> str:
    try:
        return (
            texts.decode(read_regular(os.path.realpath(path), MAX_SOURCE_BYTES))
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )
    except UnicodeDecodeError as error:
        raise BadFile(f"{path} is not UTF-8 text (byte {error.start})", "save it as UTF-8") from None
    except ValueError as error:
        raise BadFile(f"{path} {error}") from None


def text_of(record: Any, name: str) -> str:
    if not isinstance(record, dict):
        raise ValueError("it is not an object")
    if isinstance(value := record.get(name), dict | list):
        raise ValueError(f"`{name}` must be text")
    return "" if value is None else str(value).strip()


def time_of(record: Any, name: str) -> str:
    """Empty where the record has no date."""
    value = text_of(record, name)
    if value.isdecimal() and len(value) in (10, 13):  # seconds, or JavaScript's milliseconds
        return clock.from_seconds(int(value) / 10 ** (len(value) - 10))
    return value and clock.parse(value)


class Batch:
    def __init__(self, format_name: str) -> None:
        self.format = format_name
        self.entries: list[Entry] = []
        self.skipped: list[str] = []
        self.secrets = 0
        self._where = ""
        self._origins: Counter[tuple[str, ...]] = Counter()

    @contextmanager
    def record(self, where: str) -> Iterator[None]:
        """A ValueError in the block fails the import, naming this record."""
        self._where = where
        try:
            yield
        except (ValueError, RecursionError) as error:
            cause = f"not valid JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else error
            raise BadFile(f"{where}: {cause}", NOTHING_IMPORTED) from None

    def skip(self, why: str) -> None:
        self.skipped.append(f"{self._where}: {why}")

    def id_for(self, *origin: str) -> str:
        """The same on every machine and every run. Records that share an origin stay apart by their order."""
        self._origins[origin] += 1
        return derived_id(self.format, *origin, str(self._origins[origin]))

    def add(self, entry: Entry) -> bool:
        if not entry.text.strip() and entry.kind != Kind.CLOSING:
            self.skip("it has no text")
            return False
        if (length := len(entry.text) + len(entry.why) + len(entry.description)) > MAX_CHARACTERS:
            raise ValueError(f"it has {length:,} characters; the limit is {MAX_CHARACTERS:,}")
        if len(self.entries) >= MAX_ENTRIES:
            raise ValueError(f"one import takes at most {MAX_ENTRIES:,} entries")
        entry, secrets = entry.redacted()
        self.entries.append(entry)
        self.secrets += secrets
        return True

    def add_todo(self, todo: Entry, done: bool, done_at: str = "", done_by: Source | None = None) -> None:
        if self.add(todo) and done:
            self.add(
                Entry(derived_id(todo.id, Kind.CLOSING), Kind.CLOSING, done_at or todo.at, closes=todo.id).tagged(
                    done_by
                )
            )
