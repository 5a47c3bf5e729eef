"""From the bytes of an entry file, as gitproj or a person wrote it, to entries."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import FOLDERS, PRIORITIES, Entry, Kind, checked_id, climbs, derived_id, sentence
from gitproj.store.hashes import content_hash, format1_hash, verbatim_hash
from gitproj.store.render import FILLER_HEADING, MAX_FILE_BYTES, File
from gitproj.store.safeyaml import Bare, Item, load_items
from gitproj.store.secrets import MARK, redact
from gitproj.text import OFF, ON

MAX_ENTRIES = 10_000
UNKNOWN_TIME = "1970-01-01T00:00:00.000000Z"
_KINDS = {folder: kind for kind, folder in FOLDERS.items() if kind != Kind.CLOSING}
_ANY_NUMBER = range(10**9)
_COMMENT = re.compile(r'(?:[^"#]|"(?:[^"\\]|\\.)*+"?)*+#(?P<said>.*)')
_FILLER = re.compile(rf"(?:{re.escape(FILLER_HEADING.rstrip())}|# [0-9a-f]{{8}} \.+)\r?")


class _Fields:
    """A mapping whose known keys are taken out one by one, whatever their case. What is left is unknown."""

    def __init__(self, mapping: dict[str, Any]) -> None:
        self.rest = dict(mapping)
        self._spelled = {name.strip().lower(): name for name in mapping}

    def take(self, name: str) -> Any:
        return self.rest.pop(self._spelled.get(name, name), None)

    def text(self, name: str) -> str:
        value = self.take(name)
        if isinstance(value, dict | list):
            raise ValueError(f"`{name}` must be text; put it in quotes")
        return "" if value is None else texts.storable(str(value))

    def id(self, name: str) -> str:
        value = self.text(name)
        return value and checked_id(value, f"`{name}`")

    def flag(self, name: str) -> bool:
        value = self.text(name).strip().lower()
        if value not in (*ON, *OFF, "y", "n", "x", ""):
            raise ValueError(f"`{name}` must be true or false, not {value[:40]!r}")
        return value in (*ON, "y", "x")

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.take(name) or []
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(element, str) for element in values):
            raise ValueError(f"`{name}` must be a list of text")
        return tuple(texts.storable(element) for element in values)

    def number(self, name: str, allowed: range) -> int | None:
        value = self.text(name)
        if value and not (value.isdecimal() and len(value) < 10 and int(value) in allowed):
            raise ValueError(f"`{name}` must be a whole number, not {value[:40]!r}")
        return int(value) if value else None

    def paths(self, name: str) -> tuple[str, ...]:
        if any(map(climbs, paths := self.texts(name))):
            raise ValueError("a path holds `../`")
        return paths

    def places(self, name: str) -> tuple[str, ...]:
        """Paths that a person may have typed."""
        value = self.rest.get(self._spelled.get(name, name))
        if isinstance(value, Bare) and (value.isdecimal() or value.lower() in (*ON, *OFF)):
            raise ValueError(f"`{name}` must be a list of paths")
        return self.paths(name)

    def reason(self, name: str) -> str:
        if (value := self.text(name)).strip().lower() in (*OFF, "n", "none"):
            raise ValueError(f"`{name}` gives no reason")
        return value

    def checksum(self, name: str) -> str:
        if not re.fullmatch("[0-9a-f]{8}", value := self.text(name)):
            raise ValueError(f"`{name}` is not gitproj's")
        return value

    def if_valid[T](self, read: Callable[[str], T], name: str, default: T) -> T:
        """For a key that the first release did not know: what a person typed under it then stays their own key."""
        spelled = self._spelled.get(name)
        if spelled not in self.rest:
            return default
        before = dict(self.rest)
        try:
            return read(name)
        except ValueError:
            self.rest = before
            return default

    def inner(self, name: str) -> _Fields:
        value = self.take(name)
        # `source: the team meeting` is a person's remark, not a tag.
        return _Fields(value if isinstance(value, dict) else {})


def _secrets_in(text: str) -> int:
    _, found = redact(text)
    return found


def _unknown(name: str, value: Any, secrets: list[str]) -> Any:
    """An unknown key's value as JSON would hold it, without secrets."""
    if isinstance(value, dict):
        return {texts.storable(key): _unknown(key, inner, secrets) for key, inner in value.items()}
    if isinstance(value, list):
        return [_unknown(name, inner, secrets) for inner in value]
    if isinstance(value, str) and _secrets_in(f"{name}: {value}"):
        secrets.append(name)
        return MARK
    if isinstance(value, Bare) and re.fullmatch(r"true|false|-?\d{1,15}(\.\d{0,5}[1-9])?", value):
        with suppress(ValueError):
            return json.loads(value)
    return texts.storable(value) if isinstance(value, str) else value


def _of_its_kind(entry: Entry, got: _Fields) -> Entry:
    """The entry with the keys that only its kind has."""
    if entry.kind == Kind.WORKLOG:
        paths = got.paths("paths")
        outcome = got.text("outcome").lower()
        count = got.number("count", _ANY_NUMBER)
        count = len(paths) if count is None else count
        text = entry.text or (outcome and sentence(outcome, count, paths))
        return entry._replace(text=text, outcome=outcome, file_count=count, paths=paths)
    if entry.kind == Kind.UNDONE:
        return entry._replace(hides=got.texts("undone"))
    if entry.kind in (Kind.TODO, Kind.CLOSING) and (closes := got.id("closes")):
        return entry._replace(kind=Kind.CLOSING, closes=closes)
    if entry.kind == Kind.TODO:
        priority = got.if_valid(lambda name: got.number(name, PRIORITIES), "priority", None)
        entry = entry._replace(priority=priority, in_progress=got.if_valid(got.flag, "in_progress", False))
    elif entry.kind == Kind.DECISION:
        also_replaces = got.if_valid(got.texts, "also_replaces", entry.also_replaces)
        entry = entry._replace(also_replaces=also_replaces, withdrawn=got.if_valid(got.reason, "withdrawn", ""))
    return entry._replace(
        paths=got.if_valid(got.places, "paths", ()),
        ref=got.if_valid(got.text, "ref", ""),
        order=got.if_valid(lambda name: got.number(name, _ANY_NUMBER), "order", None) or 0,
        personal=got.if_valid(got.flag, "personal", False),
        verbatim=got.if_valid(got.checksum, "verbatim", "") == verbatim_hash(entry),
    )


def entry_from(value: Any, kind: Kind, default_at: str) -> tuple[Entry, int]:
    """The entry that a stored value stands for, and how many secrets were kept out of it. Raises ValueError."""
    if not isinstance(value, str | dict):
        raise ValueError("an entry must be text, or a mapping with `text`")
    got = _Fields({"text": value} if isinstance(value, str) else value)
    source = got.inner("source")
    kept = got.inner("kept")
    at = got.text("at")
    entry = Entry(
        id=got.id("id"),
        kind=kind,
        at=clock.parse(at) if at else default_at,
        text=got.text("text"),
        branch=got.text("branch"),
        commit=got.text("commit"),
        source_kind=source.id("kind"),
        session=source.id("session") or kept.id("session"),
        turn=source.id("turn") or kept.id("turn"),
        done=got.flag("done"),
        pinned=got.flag("pinned"),
        why=got.text("why"),
        replaces=got.id("replaces"),
        description=got.text("description"),
    )
    entry = _of_its_kind(entry, got)
    stored_hash = got.text("hash")
    if not (entry.text.strip() or entry.closes or entry.hides):
        colon = " (a line with `: ` in it needs quotes)" if len(got.rest) == 1 else ""
        raise ValueError(f"the entry has no `text`{colon}")
    if stored_hash and stored_hash != content_hash(entry):
        untouched = stored_hash == format1_hash(entry) and entry.automatic
        entry = entry._replace(format1_hash=stored_hash) if untouched else entry._replace(source_kind="")
    # Only a person adds a key. A closing has no words of its own, and so no hash.
    has_words = entry.text or entry.why or entry.description or entry.replaces or entry.pinned or entry.done
    if got.rest or source.rest or (entry.closes and has_words and not stored_hash):
        entry = entry.as_manual()
    in_unknown: list[str] = []
    extra = json.dumps(_unknown("", got.rest, in_unknown)) if got.rest else ""
    clean, secrets = entry.redacted()
    if secrets:
        clean = clean._replace(format1_hash="")
    entry_id = clean.id or derived_id(clean.kind, clean.text, clean.closes, *clean.hides)
    return clean._replace(id=entry_id, extra=extra), secrets + len(in_unknown)


def _comments(text: str) -> dict[int, str]:
    """What people typed after a `#`, by line from 0."""
    if "#" not in text:
        return {}
    found = {}
    for number, line in enumerate(text.split("\n")):
        if "#" in line and not _FILLER.fullmatch(line) and (comment := _COMMENT.match(line)):
            found[number] = comment["said"]
    return found


def _commented(items: list[Item], lines: list[str], numbers: list[int]) -> set[int]:
    """The numbers of the items that these lines are in or above, or are indented under.

    A line below them all goes with the last.
    """
    ends = [item.end for item in items]
    found = set()
    for number in numbers:
        below = bisect_right(ends, number)
        is_between = 0 < below < len(items) and number < items[below].start
        is_under = below == len(items) or (is_between and lines[number].startswith((" ", "\t")))
        found.add(below - 1 if is_under else below)
    return found


def _entries(name: str, text: str, default_at: str) -> tuple[list[Entry], int]:
    folder, _, _ = name.partition("/")
    items = load_items(text)
    if len(items) > MAX_ENTRIES:
        raise ValueError(f"holds {len(items):,} entries; the limit for one file is {MAX_ENTRIES:,}")
    comments = _comments(text)
    commented = _commented(items, text.split("\n"), list(comments)) if comments else ()
    entries = []
    secrets = _secrets_in("\n".join(comments.values())) if comments else 0
    for number, item in enumerate(items):
        try:
            entry, found = entry_from(item.value, _KINDS[folder], default_at)
        except ValueError as error:
            raise ValueError(f"line {item.start + 1}: {error}") from None
        entries.append((entry.as_manual() if number in commented else entry)._replace(file=name))
        secrets += found
    return entries, secrets


def parse_file(name: str, data: bytes, default_at: str = UNKNOWN_TIME) -> File:
    """`name` is relative to `.ankita/`. Raises BadFile, which names the file and the line."""
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"is over the limit of {MAX_FILE_BYTES:,} bytes")
        entries, secrets = _entries(name, texts.decode(data), default_at)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise BadFile(f".ankita/{name}: line {line}: not UTF-8 text", "save it as UTF-8") from None
    except ValueError as error:
        raise BadFile(f".ankita/{name}: {error}", "fix the file; gitproj leaves it as it is") from None
    return File(name, data, tuple(entries), secrets)
