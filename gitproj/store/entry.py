"""An entry: one work-log line, todo, closing, note, decision or undo record."""

import os
from typing import Any, NamedTuple

from gitproj import text as texts
from gitproj.store.secrets import redact

WORKLOG, TODO, CLOSING, NOTE, DECISION, UNDONE = "worklog", "todo", "closing", "note", "decision", "undone"
FOLDERS = {WORKLOG: "log", TODO: "todos", CLOSING: "todos", NOTE: "notes", DECISION: "decisions", UNDONE: "undone"}
AUTO_WORKLOG, AUTO_TODO = "auto-worklog", "auto-todo"
AUTO_EXTRACTED, AUTO_ASSISTANT = "auto-consolidation", "auto-assistant"

MAX_ID = 200
SENTENCE_PATHS = 5
MAX_SENTENCE = 400
_ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789"


class Source(NamedTuple):
    """Who wrote an automatic entry."""

    kind: str
    session: str
    turn: str


class Entry(NamedTuple):
    """Flat and made of built-in types only, so that the read cache can load thousands in a millisecond."""

    id: str
    kind: str
    at: str
    text: str = ""
    branch: str = ""
    commit: str = ""
    source_kind: str = ""
    # These two outlive `source_kind` when a person takes an entry over, so that undo can say what it left.
    session: str = ""
    turn: str = ""
    done: bool = False
    pinned: bool = False
    why: str = ""
    replaces: str = ""
    description: str = ""
    closes: str = ""
    outcome: str = ""
    file_count: int = 0
    paths: tuple[str, ...] = ()
    hides: tuple[str, ...] = ()
    # Keys that gitproj does not know, as JSON.
    extra: str = ""
    # The file that holds it, relative to `.ankita/`. Empty for a log line that has left `log/`.
    file: str = ""

    @property
    def automatic(self) -> bool:
        return self.source_kind.startswith("auto")

    @property
    def source(self) -> Source | None:
        return Source(self.source_kind, self.session, self.turn) if self.source_kind else None

    def tagged(self, source: Source | None) -> "Entry":
        return self._replace(source_kind=source.kind, session=source.session, turn=source.turn) if source else self

    def redacted(self) -> "tuple[Entry, int]":
        """The entry as it may be stored or shown, and how many secrets that took out."""
        found = 0

        def clean(value: str) -> str:
            nonlocal found
            value, secrets = redact(texts.storable(value)) if value else ("", 0)
            found += secrets
            return value

        text, why, description = clean(self.text), clean(self.why), clean(self.description)
        return self._replace(text=text, why=why, description=description, paths=tuple(map(clean, self.paths))), found

    def as_json(self) -> dict[str, Any]:
        source = self.source
        shown: dict[str, Any] = {"id": self.id, "kind": self.kind, "text": self.text, "at": self.at}
        shown["source"] = source._asdict() if source else None
        if self.kind == TODO:
            shown["done"] = self.done
        elif self.kind == NOTE:
            shown["pinned"] = self.pinned
        elif self.kind == DECISION:
            shown.update(why=self.why or None, replaces=self.replaces or None)
        elif self.kind == WORKLOG:
            shown.update(outcome=self.outcome or None, count=self.file_count, paths=list(self.paths))
        if self.description:
            shown["description"] = self.description
        return shown | {"branch": self.branch or None, "commit": self.commit or None}


def _spell(raw: bytes) -> str:
    return "".join(_ALPHABET[byte % 32] for byte in raw)


def new_id() -> str:
    return _spell(os.urandom(8))


def derived_id(*parts: str) -> str:
    """The same id for the same parts, on every machine."""
    from hashlib import blake2b

    return _spell(blake2b("\0".join(parts).encode(errors="replace"), digest_size=10).digest())


def checked_id(value: object, what: str) -> str:
    """An id of an entry, a session or a turn, which may come from anywhere."""
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{what} must be text, and not empty")
    if len(value) > MAX_ID or not value.isprintable() or climbs(value):
        raise ValueError(f"{what} must be at most {MAX_ID} printable characters, without `../`")
    return value


def climbs(path: str) -> bool:
    return ".." in path and ".." in path.replace("\\", "/").split("/")


def sentence(outcome: str, file_count: int, paths: tuple[str, ...]) -> str:
    """A work-log line's text. It is derived, never stored."""
    named = ", ".join(paths[:SENTENCE_PATHS])
    return texts.cut(f"{outcome} · {file_count} file(s)" + (f" · {named}" if named else ""), MAX_SENTENCE)
