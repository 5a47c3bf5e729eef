"""Markdown files: telling what each one is, and keeping a document as one note."""

import re
from itertools import groupby
from pathlib import Path

from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import Entry, Kind, climbs, text_print
from gitproj.transfer.importers import backlog, decisions, items, statuses
from gitproj.transfer.importers.batch import Batch, WholeFileNote, facts, list_of, paragraphs, spelled
from gitproj.transfer.importers.document import ITEM, Document, Shape, date_or_skip, documents_in, headline, is_markdown
from gitproj.transfer.importers.items import FORMAT

_INSTRUCTIONS = re.compile(
    r"(agents?|claude|gemini|memory|(cursor|cline|windsurf)rules)( local| override)?( md)?"
    r"|(\w+ ){0,2}(rules|conventions|guidelines|instructions)"
)
# Front matter that has a place of its own in an entry. The rest goes into the description.
_READ_FIELDS = ("description", "summary", "title", "id", "name", "type", "metadata", "date", "created", "paths")
# A title this short names a subject and says nothing about it, so a short first paragraph is added to it.
_SUBJECT_WORDS = 3
_MAX_LEAD = 160


def is_readable(path: Path, text: str) -> bool:
    """Any text is Markdown, so a file with another format's suffix has to show a checkbox."""
    if is_markdown(path):
        return True
    if path.suffix.lower() in ("", ".txt"):
        return "\0" not in text
    return any(item and item["box"] for item in map(ITEM.match, text.split("\n")))


def _is_personal(document: Document) -> bool:
    """Claude Code marks a memory about its user with `type: user`, at the top or under `metadata`."""
    types = f"type: {document.field('type')}\n{document.field('metadata')}"
    if re.search(r"""(?im)\btype:\s*["']?user\b(?![ -]\w)""", types):
        return True
    if document.field("personal", "private").lower() in texts.ON:
        return True
    path = document.path.resolve()
    return path.stem.lower().endswith(".local") or path == (Path.home() / ".claude" / "CLAUDE.md").resolve()


def _paths(document: Document) -> tuple[str, ...]:
    """The globs to which a rule applies, as Claude Code, Cursor and Copilot name them."""
    typed = [spelled(value) for name in ("paths", "globs", "applyto") for value in list_of(document.fields, name)]
    globs = [glob.strip() for listed in typed for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", listed)]
    return tuple(glob for glob in globs if glob.strip("*/") and not climbs(glob))


def _listed_kind(document: Document) -> Kind | None:
    """What the file's plain list items are, if it is read item by item."""
    name = statuses.words(document.path.stem)
    if (kind := items.kind_named(name)) in (Kind.TODO, Kind.DECISION) and "name" not in document.fields:
        return kind
    if document.field("description", "summary"):
        return None
    if _INSTRUCTIONS.fullmatch(name):
        return Kind.NOTE
    if kind := items.kind_named(document.title):
        return kind
    if _INSTRUCTIONS.fullmatch(statuses.words(document.title)):
        return Kind.NOTE
    has_prose = any(block.shape in (Shape.PARAGRAPH, Shape.OTHER) for block in document.blocks)
    if not has_prose and items.has_checkbox(document, document.blocks):
        return Kind.TODO
    is_index = name in ("readme", "index") and not has_prose
    return Kind.NOTE if is_index or not (document.title or document.fields) else None


def _headline(document: Document) -> str:
    if summary := document.field("description", "summary"):
        return headline(summary)
    content = [block for block in document.blocks if block.shape not in (Shape.HEADING, Shape.COMMENT)]
    first = next(iter(content), None)
    lead = headline(document.text(first)) if first else ""
    if not (title := document.title):
        return lead or document.field("name")
    is_subject = len(title.split()) <= _SUBJECT_WORDS or len(content) == 1
    if first and first.shape == Shape.PARAGRAPH and is_subject and len(document.text(first)) <= _MAX_LEAD:
        return f"{title}: {lead}"
    return headline(title)


def _add_document(batch: Batch, document: Document, base: Entry) -> None:
    text = _headline(document)
    # It stays the same note when its body changes.
    note_id = batch.id_for(FORMAT, "document", document.path.name, texts.key(text))
    labels = {name: name.capitalize() for name in document.fields if name not in _READ_FIELDS}
    description = paragraphs(document.body.strip(), facts(document.fields, labels))
    if summary := document.field("description", "summary"):
        description = paragraphs(
            document.field("title"), "" if text == " ".join(summary.split()) else summary, description
        )
    note = base._replace(id=note_id, text=text, description="" if description == text else description)
    batch.add_record(note._replace(ref=document.field("id", "name") or document.path.stem))
    if not summary:
        items.add_checkboxes(batch, document, base)


def _add(batch: Batch, document: Document) -> str:
    """Returns the name of the format that the file turned out to have."""
    if backlog.is_record(document):
        folder = document.path.resolve().parent
        backlog.add(batch, document, folder.name, backlog.config_of(folder.parent))
        return backlog.FORMAT
    base = Entry("", Kind.NOTE, "", personal=_is_personal(document), paths=_paths(document))
    records = [] if base.personal else decisions.records_in(document)
    if records:
        for record in records:
            with batch.record(document.path if record.is_whole_file else document.where(record.blocks[0].start)):
                decisions.add(batch, record)
        taken = {block.start for record in records for block in record.blocks}
        items.add_all(batch, document, [block for block in document.blocks if block.start not in taken], base)
        return decisions.FORMAT
    base = base._replace(at=date_or_skip(batch, document.field("date", "created")))
    if kind := _listed_kind(document):
        items.add_all(batch, document, document.blocks, base._replace(kind=kind))
    else:
        _add_document(batch, document, base)
    return FORMAT


def _add_file(batch: Batch, document: Document) -> str:
    entries_before = len(batch.entries)
    skipped_before = len(batch.skipped)
    with batch.record(document.path):
        format_name = _add(batch, document)
        if len(batch.entries) == entries_before and len(batch.skipped) == skipped_before:
            batch.skip("has no text")
    whole = document.body.strip() or document.field("description", "title")
    note = Entry(batch.id_for(FORMAT, document.path.name, texts.key(whole)), Kind.NOTE, "", whole)
    former = WholeFileNote(note.id, text_print(note))
    batch.whole_file_notes |= {entry.id: former for entry in batch.entries[entries_before:]}
    return format_name


def read_file(path: Path, text: str) -> Batch:
    batch = Batch(FORMAT)
    with batch.record(path):
        document = Document(path, text)
    batch.format = _add_file(batch, document)
    batch.link_decisions()
    return batch


def read_folder(folder: Path) -> Batch:
    batch = Batch(FORMAT)
    formats = set()
    # Decision records are numbered within their folder.
    for _, documents in groupby(documents_in(batch, folder), key=lambda document: document.path.parent):
        start = len(batch.entries)
        formats |= {_add_file(batch, document) for document in documents}
        batch.link_decisions(start)
    if not formats:
        raise BadFile(f"{folder} holds nothing that gitproj imports", "`gitproj import --help` lists the formats")
    batch.format = " and ".join(sorted(formats))
    return batch
