"""The hashes by which a file shows that a person has edited it since gitproj wrote it."""

import zlib

from gitproj import text as texts
from gitproj.store.entry import Entry, Kind, sentence


def _crc(parts: list[str]) -> str:
    # Empty parts at the end do not count, so that adding a field leaves the hash of entries without it as it was.
    return format(zlib.crc32("\0".join(parts).rstrip("\0").encode()), "08x")


def stored_text(entry: Entry) -> str:
    """Empty for a log line whose text is built from its other keys."""
    if entry.outcome and entry.text == sentence(entry.outcome, entry.file_count, entry.paths):
        return ""
    return entry.text


def _said(entry: Entry, text: str) -> list[str]:
    return [text, entry.why, entry.description, "pinned" if entry.pinned else "", "done" if entry.done else ""]


def _links(entry: Entry) -> list[str]:
    links = [f"ref={entry.ref}#{entry.order}"] if entry.ref or entry.order else []
    # For a decision even if it replaces none, so that this is never the first release's hash.
    if entry.kind == Kind.DECISION or entry.replaces:
        links.append(f"replaces={' '.join(entry.replaced_ids)}")
    return links


def content_hash(entry: Entry) -> str:
    """Changes when a person edits what is stored of an automatic entry."""
    return _crc(
        [
            *_said(entry, stored_text(entry)),
            entry.outcome,
            str(entry.file_count or ""),
            "" if entry.priority is None else str(entry.priority),
            "in progress" if entry.in_progress else "",
            entry.withdrawn,
            "personal" if entry.personal else "",
            *entry.paths,
            *_links(entry),
        ]
    )


def format1_hash(entry: Entry) -> str:
    """The first release left out what a decision replaces, and hashed a log line's sentence, as it was worded then."""
    if entry.kind == Kind.DECISION:
        later = (entry.also_replaces, entry.withdrawn, entry.paths, entry.ref, entry.order, entry.personal)
        return "" if any(later) else _crc(_said(entry, entry.text))
    if entry.kind != Kind.WORKLOG or entry.replaces:
        return ""
    wording = " · ".join(filter(None, [entry.outcome, f"{entry.file_count} file(s)", ", ".join(entry.paths[:5])]))
    return _crc(_said(entry, stored_text(entry) or texts.cut(wording, 400)))


def verbatim_hash(entry: Entry) -> str:
    """Stands for the words that a person insisted on, so that what is typed into the file later is checked again."""
    return _crc([entry.text, entry.why])
