"""The bytes and the name of a new entry file.

Values are spelled as JSON, which every YAML reader takes the same way. The bytes depend on the entries alone, never
on a library's version: undo relies on that to give the work tree, the index and rewritten commits the same file.
"""

import json
import re
import unicodedata
from collections.abc import Sequence

from gitproj.errors import GitprojError
from gitproj.light_typing import Any, NamedTuple
from gitproj.store.entry import FOLDERS, Entry, Kind, derived_id
from gitproj.store.hashes import content_hash, stored_text, verbatim_hash

MAX_FILE_BYTES = 1_000_000
_NOT_YAML = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF)}
FILLER_HEADING = "# Filler of this file's own, so that git never takes two log files for a rename.\n"
_FILLER_LINE = 64
# git calls two files a rename when half their bytes are alike. With this much filler, at most 45% can be.
_FILLER_SHARE = 1.25


class File(NamedTuple):
    name: str
    data: bytes
    entries: tuple[Entry, ...]
    secrets: int = 0


def fields(entry: Entry) -> dict[str, Any]:
    """The entry as it is stored. `parse.entry_from` is the inverse."""
    stored: dict[str, Any] = {
        "id": entry.id,
        "text": stored_text(entry),
        "why": entry.why,
        "description": entry.description,
        "replaces": entry.replaces,
        "also_replaces": list(entry.also_replaces),
        "withdrawn": entry.withdrawn,
        "pinned": entry.pinned,
        "done": entry.done,
        "in_progress": entry.in_progress,
        "personal": entry.personal,
        "closes": entry.closes,
        "undone": list(entry.hides),
        "ref": entry.ref,
        "order": entry.order,
        "at": entry.at,
        "outcome": entry.outcome,
        "count": entry.file_count,
        "paths": list(entry.paths),
        "branch": entry.branch,
        "commit": entry.commit,
    }
    stored = {name: value for name, value in stored.items() if value}
    if entry.priority is not None:
        stored["priority"] = entry.priority
    if entry.verbatim:
        stored["verbatim"] = verbatim_hash(entry)
    tag = {"turn": entry.turn, "session": entry.session}
    if entry.source_kind:
        stored["source"] = tag | {"kind": entry.source_kind}
    elif entry.session or entry.turn:
        stored["kept"] = tag
    if entry.automatic and entry.text:
        stored["hash"] = entry.format1_hash or content_hash(entry)
    unknown = json.loads(entry.extra or "{}")
    return stored | {name: value for name, value in unknown.items() if name not in stored}


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(name)}: {_spell(inner)}" for name, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).translate(_NOT_YAML)


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() and name.lower() != "null" else _spell(name)


def _lines(entry: Entry) -> list[str]:
    lines = []
    for name, value in fields(entry).items():
        if isinstance(value, list) and value:
            lines += [f"{_key(name)}:", *(f"- {_spell(element)}" for element in value)]
        else:
            lines.append(f"{_key(name)}: {_spell(value)}")
    return lines


def _slug(text: str, limit: int = 32) -> str:
    plain = unicodedata.normalize("NFKD", text[:200]).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:limit].rstrip("-")


def _compact(at: str) -> str:
    return at[:19].replace("-", "").replace(":", "")


def _file(name: str, text: str, entries: Sequence[Entry]) -> File:
    data = text.encode()
    if len(data) > MAX_FILE_BYTES:
        raise GitprojError(f"the entry would take {len(data):,} bytes; the limit is {MAX_FILE_BYTES:,}", "shorten it")
    return File(name, data, tuple(entry._replace(file=name) for entry in entries))


def entry_file(entry: Entry, *, todo: Entry | None = None, by_content: bool = False) -> File:
    """A file of one entry. A closing is named after its `todo`.

    With `by_content`, two people who write the same id get the same name only for the same bytes, so they cannot
    conflict.
    """
    if entry.kind == Kind.WORKLOG:
        return log_file([entry])
    text = "\n".join(_lines(entry)) + "\n"
    tail = derived_id(text) if by_content else _slug(entry.id)
    if entry.kind == Kind.CLOSING:
        stem = f"{_slug(todo.text if todo else '') or 'todo'}-{_slug(entry.closes)}.done-{tail}"
    elif entry.kind == Kind.UNDONE:
        stem = f"{_compact(entry.at)}-{tail}"
    else:
        stem = f"{_slug(entry.text) or entry.kind}-{tail}"
    return _file(f"{FOLDERS[entry.kind]}/{stem}.yaml", text, [entry])


def log_file(lines: Sequence[Entry]) -> File:
    """A file of work-log lines. Other lines give another name, so a published log file is never modified."""
    from hashlib import shake_128

    text = "".join("- " + "\n  ".join(_lines(line)) + "\n" for line in lines)
    own = derived_id(text)
    rows = int((len(text.encode()) + len(FILLER_HEADING)) * _FILLER_SHARE) // _FILLER_LINE + 1
    tags = shake_128(own.encode()).hexdigest(4 * rows)
    filler = "".join(f"# {tags[8 * row : 8 * row + 8]} ".ljust(_FILLER_LINE - 1, ".") + "\n" for row in range(rows))
    return _file(f"log/{_compact(lines[-1].at)}-{own}.yaml", text + FILLER_HEADING + filler, lines)


def is_generated(file: File) -> bool:
    """Whether this is a log file that no person has touched, so that nothing is lost by writing it anew."""
    if not file.entries or file.entries[0].kind != Kind.WORKLOG or FILLER_HEADING.rstrip().encode() not in file.data:
        return False
    return log_file(file.entries).data == file.data.replace(b"\r\n", b"\n")
