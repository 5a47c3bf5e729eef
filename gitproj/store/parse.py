"""From the bytes of an entry file, as gitproj or a person wrote it, to entries."""

import json
import re
from contextlib import suppress
from typing import Any

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store import entry as kinds
from gitproj.store.entry import Entry, checked_id, climbs, derived_id, sentence
from gitproj.store.render import MAX_FILE_BYTES, File, content_hash
from gitproj.store.safeyaml import Bare, load_items
from gitproj.store.secrets import MARK, redact
from gitproj.store.settings import OFF, ON

MAX_ENTRIES = 10_000
UNKNOWN_TIME = "1970-01-01T00:00:00.000000Z"
_KINDS = {folder: kind for kind, folder in kinds.FOLDERS.items() if kind != kinds.CLOSING}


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

    def inner(self, name: str) -> "_Fields":
        value = self.take(name)
        # `source: the team meeting` is a person's remark, not a tag.
        return _Fields(value if isinstance(value, dict) else {})


def _unknown(name: str, value: Any, secrets: list[str]) -> Any:
    """An unknown key's value as JSON would hold it, without secrets."""
    if isinstance(value, dict):
        return {texts.storable(key): _unknown(key, inner, secrets) for key, inner in value.items()}
    if isinstance(value, list):
        return [_unknown(name, inner, secrets) for inner in value]
    if isinstance(value, str) and redact(f"{name}: {value}")[1]:
        secrets.append(name)
        return MARK
    if isinstance(value, Bare) and re.fullmatch(r"true|false|-?\d{1,15}(\.\d{0,5}[1-9])?", value):
        with suppress(ValueError):
            return json.loads(value)
    return texts.storable(value) if isinstance(value, str) else value


def entry_from(value: Any, kind: str, default_at: str) -> tuple[Entry, int]:
    """The entry that a stored value stands for, and how many secrets were kept out of it. Raises ValueError."""
    if not isinstance(value, str | dict):
        raise ValueError("an entry must be text, or a mapping with `text`")
    got = _Fields({"text": value} if isinstance(value, str) else value)
    source, kept = got.inner("source"), got.inner("kept")
    at, count = got.text("at"), got.text("count") if kind == kinds.WORKLOG else ""
    if count and not (count.isdecimal() and len(count) < 10):
        raise ValueError(f"`count` must be a whole number, not {count[:40]!r}")
    entry = Entry(
        got.id("id"), kind, clock.parse(at) if at else default_at, got.text("text"), got.text("branch"),
        got.text("commit"), source.id("kind"), source.id("session") or kept.id("session"),
        source.id("turn") or kept.id("turn"), got.flag("done"), got.flag("pinned"), got.text("why"),
        got.id("replaces"), got.text("description"),
    )  # fmt: skip
    if kind == kinds.WORKLOG:
        paths, outcome = got.texts("paths"), got.text("outcome").lower()
        if any(map(climbs, paths)):
            raise ValueError("a path holds `../`")
        total = int(count or len(paths))
        text = entry.text or (outcome and sentence(outcome, total, paths))
        entry = entry._replace(text=text, outcome=outcome, file_count=total, paths=paths)
    elif kind == kinds.UNDONE:
        entry = entry._replace(hides=got.texts("undone"))
    elif kind in (kinds.TODO, kinds.CLOSING) and (closes := got.id("closes")):
        entry = entry._replace(kind=kinds.CLOSING, closes=closes)
    stored_hash = got.text("hash")
    if not (entry.text.strip() or entry.closes or entry.hides):
        colon = " (a line with `: ` in it needs quotes)" if len(got.rest) == 1 else ""
        raise ValueError(f"the entry has no `text`{colon}")
    if stored_hash and stored_hash != content_hash(entry):
        entry = entry._replace(source_kind="")
    in_unknown: list[str] = []
    extra = json.dumps(_unknown("", got.rest, in_unknown)) if got.rest else ""
    entry, secrets = entry.redacted()
    entry_id = entry.id or derived_id(entry.kind, entry.text, entry.closes, *entry.hides)
    return entry._replace(id=entry_id, extra=extra), secrets + len(in_unknown)


def parse_file(name: str, data: bytes, default_at: str = UNKNOWN_TIME) -> File:
    """`name` is relative to `.ankita/`. Raises BadFile, which names the file and the line."""
    entries, secrets = [], 0
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"is over the limit of {MAX_FILE_BYTES:,} bytes")
        text = texts.decode(data)
        if len(items := load_items(text)) > MAX_ENTRIES:
            raise ValueError(f"holds {len(items):,} entries; the limit for one file is {MAX_ENTRIES:,}")
        for item in items:
            try:
                entry, found = entry_from(item.value, _KINDS[name.partition("/")[0]], default_at)
            except ValueError as error:
                raise ValueError(f"line {item.start + 1}: {error}") from None
            entries.append(entry._replace(file=name))
            secrets += found
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise BadFile(f".ankita/{name}: line {line}: not UTF-8 text", "save it as UTF-8") from None
    except ValueError as error:
        raise BadFile(f".ankita/{name}: {error}", "fix the file; gitproj leaves it as it is") from None
    if "#" in text:
        remarks = re.findall(r'(?m)^(?:[^"#\n]|"(?:[^"\\\n]|\\.)*+"?)*+#(.*)', text)
        secrets += redact("\n".join(remarks))[1]
    return File(name, data, tuple(entries), secrets)
