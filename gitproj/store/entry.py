"""An entry: one work-log line, todo, closing, note, decision or undo record."""

import os
from collections.abc import Iterable
from enum import StrEnum

from gitproj import text as texts
from gitproj.light_typing import Any, NamedTuple


class Kind(StrEnum):
    WORKLOG = "worklog"
    TODO = "todo"
    CLOSING = "closing"
    NOTE = "note"
    DECISION = "decision"
    UNDONE = "undone"
    # A turn that changed no file, as search gives it. It is never stored.
    TURN = "turn"


FOLDERS = {
    Kind.WORKLOG: "log",
    Kind.TODO: "todos",
    Kind.CLOSING: "todos",
    Kind.NOTE: "notes",
    Kind.DECISION: "decisions",
    Kind.UNDONE: "undone",
}
# Not an enum: a program may tag its entries with any kind that starts with `auto`.
AUTO_WORKLOG = "auto-worklog"
AUTO_TODO = "auto-todo"
AUTO_EXTRACTED = "auto-consolidation"
AUTO_ASSISTANT = "auto-assistant"
_OWN_TAGS = (AUTO_WORKLOG, AUTO_TODO, AUTO_EXTRACTED, AUTO_ASSISTANT)

PRIORITIES = range(5)
MAX_ID = 200
SENTENCE_PATHS = 5
MAX_SENTENCE = 400
ID_ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789"
_KINDS = {kind.value: kind for kind in Kind}
_LISTS = frozenset(("paths", "hides", "also_replaces"))
_SHOWN_IF_SET = (
    "description",
    "also_replaces",
    "replaced_by",
    "withdrawn",
    "ref",
    "personal",
    "held",
    "left_over",
    "worktree",
    "began_with",
    "subject",
    "author",
)


class Source(NamedTuple):
    """Who wrote an automatic entry."""

    kind: str
    session: str
    turn: str


class Entry(NamedTuple):
    id: str
    kind: Kind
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
    # Of a log line, the files that the turn changed. Of other entries, the files, folders and globs they belong to.
    paths: tuple[str, ...] = ()
    hides: tuple[str, ...] = ()
    # Keys that gitproj does not know, as JSON.
    extra: str = ""
    # The file that holds it, relative to `.ankita/`. Empty for a log line that has left `log/`.
    file: str = ""
    also_replaces: tuple[str, ...] = ()
    # Why a decision does not stand, though no other replaces it: an imported status such as `rejected`.
    withdrawn: str = ""
    # 0 is the highest.
    priority: int | None = None
    in_progress: bool = False
    # An imported record's id in its source, and its position there, from 1.
    ref: str = ""
    order: int = 0
    # It is about this user, and is never published.
    personal: bool = False
    # A person has insisted that this text holds no secret.
    verbatim: bool = False
    # The hash that the first release gave a log line or a decision, kept so that writing it again changes nothing.
    format1_hash: str = ""

    # The rest is not stored. A view fills it in.
    held: bool = False
    replaced_by: str = ""
    # A step whose branch was merged or deleted.
    left_over: bool = False
    # The root of the other worktree that holds it.
    worktree: str = ""
    prompt: str = ""
    reply: str = ""
    # The earlier request that a turn's short prompt, such as "go on", carried on.
    began_with: str = ""
    # Of the commit that brought a teammate's log line.
    subject: str = ""
    author: str = ""

    @property
    def automatic(self) -> bool:
        return self.source_kind.startswith("auto")

    @property
    def is_step(self) -> bool:
        """Whether it is a todo that a checklist made, and that no person has taken over."""
        return self.kind == Kind.TODO and self.source_kind == AUTO_TODO

    @property
    def source(self) -> Source | None:
        return Source(self.source_kind, self.session, self.turn) if self.source_kind else None

    @property
    def replaced_ids(self) -> tuple[str, ...]:
        return (self.replaces, *self.also_replaces) if self.replaces else self.also_replaces

    def replacing(self, ids: Iterable[str]) -> Entry:
        """The decision as one that replaces these too."""
        first, *others = dict.fromkeys([*self.replaced_ids, *ids]) or [""]
        return self._replace(replaces=first, also_replaces=tuple(others))

    def tagged(self, source: Source | None) -> Entry:
        return self._replace(source_kind=source.kind, session=source.session, turn=source.turn) if source else self

    def as_manual(self) -> Entry:
        """The entry as a person's own, which no undo takes."""
        return self._replace(source_kind="", format1_hash="") if self.automatic else self

    def redacted(self) -> tuple[Entry, int]:
        """The entry as it may be stored or shown, and how many secrets that took out."""
        from gitproj.store.secrets import redact

        found = 0

        def clean(value: str, *, spared: bool = False) -> str:
            nonlocal found
            value = texts.storable(value)
            if value and not spared:
                value, secrets = redact(value)
                found += secrets
            return value

        entry = self._replace(
            text=clean(self.text, spared=self.verbatim),
            why=clean(self.why, spared=self.verbatim),
            description=clean(self.description),
            ref=clean(self.ref),
            withdrawn=clean(self.withdrawn),
            paths=tuple(map(clean, self.paths)),
        )
        return entry, found

    def as_json(self) -> dict[str, Any]:
        source = self.source
        shown: dict[str, Any] = {"id": self.id, "kind": self.kind, "text": self.text, "at": self.at}
        shown["source"] = source._asdict() if source else None
        match self.kind:
            case Kind.TODO:
                shown.update(done=self.done, priority=self.priority, in_progress=self.in_progress)
            case Kind.NOTE:
                shown["pinned"] = self.pinned
            case Kind.DECISION:
                shown.update(why=self.why or None, replaces=self.replaces or None, pinned=self.pinned)
            case Kind.WORKLOG | Kind.TURN:
                shown.update(outcome=self.outcome or None, count=self.file_count)
                shown.update(prompt=self.prompt or None, reply=self.reply or None)
        shown["paths"] = list(self.paths)
        for name in _SHOWN_IF_SET:
            if value := getattr(self, name):
                shown[name] = value
        return shown | {"branch": self.branch or None, "commit": self.commit or None}


def pack(entry: Entry) -> dict[str, Any]:
    """The entry for a database to hold as JSON, without the fields that have their default."""
    defaults = Entry._field_defaults
    return {name: value for name, value in entry._asdict().items() if name not in defaults or value != defaults[name]}


def unpack(packed: dict[str, Any]) -> Entry:
    fields: dict[str, Any] = packed | {"kind": _KINDS[packed["kind"]]}
    for name in _LISTS.intersection(fields):
        fields[name] = tuple(fields[name])
    return Entry(**fields)


def _spell(raw: bytes) -> str:
    return "".join(ID_ALPHABET[byte % 32] for byte in raw)


def new_id() -> str:
    return _spell(os.urandom(8))


def derived_id(*parts: str) -> str:
    """The same id for the same parts, on every machine."""
    from hashlib import blake2b

    return _spell(blake2b("\0".join(parts).encode(errors="replace"), digest_size=10).digest())


def fingerprint(entry: Entry) -> str:
    """Stands for an entry's id and all that it says."""
    said = [entry.text, entry.why, entry.description, entry.replaces, entry.closes, str(entry.pinned), *entry.paths]
    # The first release stored fingerprints of the fields above. These count only when set, so that those still match.
    later = ("done", "hides", "also_replaces", "withdrawn", "priority", "in_progress", "ref")
    said += [f"{name}={value}" for name in later if (value := getattr(entry, name)) != Entry._field_defaults[name]]
    return derived_id(entry.id, entry.kind, *said)


def seal(entry: Entry) -> str:
    """Like the fingerprint, but also of every other key in which someone could put words for a model."""
    # A comment makes an entry manual, and does not make it someone else's.
    tag = "" if entry.source_kind in _OWN_TAGS else entry.source_kind
    about = (entry.branch, entry.commit, entry.session, entry.turn, tag, entry.outcome, entry.extra)
    return derived_id(fingerprint(entry), *about)


def text_print(entry: Entry) -> str:
    """Stands for an entry's text, whatever its case and spacing."""
    return derived_id(texts.key(entry.text))


def climbs(path: str) -> bool:
    return ".." in path and ".." in path.replace("\\", "/").split("/")


def checked_id(value: object, what: str) -> str:
    """An id of an entry, a session or a turn, which may come from anywhere."""
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{what} must be text, and not empty")
    if len(value) > MAX_ID or not value.isprintable() or climbs(value):
        raise ValueError(f"{what} must be at most {MAX_ID} printable characters, without `../`")
    return value


def sentence(outcome: str, file_count: int, paths: tuple[str, ...]) -> str:
    """A work-log line's text. It is derived, never stored."""
    parts = [outcome, f"{file_count} file(s)"]
    if named := ", ".join(paths[:SENTENCE_PATHS]):
        parts.append(named)
    return texts.cut(" · ".join(parts), MAX_SENTENCE)
