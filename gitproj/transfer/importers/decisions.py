"""Decision records, in Nygard's and MADR's forms: a title, a status, and the decision under a heading of its own."""

import re
from itertools import takewhile
from typing import NamedTuple

from gitproj import text as texts
from gitproj.store.entry import Entry, Kind
from gitproj.transfer.importers import statuses
from gitproj.transfer.importers.batch import SUPERSEDED, Batch, facts, paragraphs
from gitproj.transfer.importers.document import Block, Document, Shape, date_or_skip, headline

FORMAT = "decision records"
_FOLDERS = ("adr", "adrs", "decisions", "decision records", "architecture decisions")
_STATUS = "status|statut|estado|stato|статус|状态|ステータス|상태"
_DECISION = "decision outcome|decision|the decision|entscheidung|décision|decisión|decisão|решение|决策|決定|결정"
_CONTEXT = "context|context and problem statement|consequences"
# `2. Title`, `ADR-002: Title`, or the file name `0002-title`; but not `3 ways` or `2024-03-04`.
_NUMBERED = re.compile(
    r"(?i)\[?(?:(?:adr|decision|dr|d)[-_ ]*#?(\d{1,6})\b|(0\d{2,5})(?!\d)|(\d{1,3})(?=[.:)]\s|[-_][^\W\d]))"
    r"[-\]\s.:)–—_]*"
)
_REFERENCE = r"[\s:*_|]*+\[?(?:(?:adr|decision)[-_ ]*)?#?(\d{1,6})\b(?!-\d)"
_MORE_REFERENCES = re.compile(r"(?i)(?:,|\band\b)" + _REFERENCE)
_SUPERSEDED_BY = r"(?:super[sc]eded|replaced)[ _-]by"
_SUPERSEDES = r"super[sc]edes|replaces"
_NEXT_FIELD = r"[|·•][ \t]*+[*_]*+|[ \t]\*\*"
_LABELS = f"{_STATUS}|date|authors?|deciders|owner"
_MAX_LINE = 1000


class Record(NamedTuple):
    """A file, or one section of a file that logs several decisions."""

    document: Document
    title: str
    blocks: list[Block]
    is_whole_file: bool

    def source(self) -> str:
        return self.document.source(self.blocks[0].start, self.blocks[-1].end) if self.blocks else ""

    def field(self, names: str, *, first_paragraph: bool = False) -> str:
        """From the front matter, a heading and what is under it, a line like `**Status:** x`, or a table's row."""
        if self.is_whole_file:
            for name in self.document.fields:
                if re.fullmatch(names, name) and (value := self.document.field(name)):
                    return value
        # A label starts its line, or follows another field on it.
        labelled = re.compile(
            rf"(?im)(?:^[-*_#> \t]*+|{_NEXT_FIELD})(?:{names})[*_ \t]*+[:：](?:[*_]++(?=\s))?(?P<rest>.*)"
        )
        for index, block in enumerate(self.blocks):
            if block.shape == Shape.HEADING and re.fullmatch(names, statuses.words(block.title).lstrip("0123456789 ")):
                return self._below(index, first_paragraph)
            text = self.document.text(block)
            if text.startswith("|") and (cell := _cell(text, names)):
                return cell
            if not text.startswith(("```", "~~~", "<!--")) and (line := labelled.search(text)):
                value, *_ = re.split(rf"(?:{_NEXT_FIELD})\w+[*_]*:", line["rest"], maxsplit=1)
                return value.strip() or text[line.end() :].strip() or self._below(index, first_paragraph=True)
        return ""

    def _below(self, index: int, first_paragraph: bool) -> str:
        found = []
        for block in takewhile(lambda block: block.shape != Shape.HEADING, self.blocks[index + 1 :]):
            if block.shape != Shape.COMMENT:
                found.append(self.document.text(block))
                if first_paragraph and block.shape != Shape.ITEM and not found[-1].endswith(":"):
                    break
        return "\n".join(found)

    def number(self) -> str:
        names = [self.document.field("id"), self.document.path.stem] if self.is_whole_file else []
        for name in (*names, self.title):
            if numbered := _NUMBERED.match(name):
                return next(filter(None, numbered.groups()))
        return ""

    def is_decision(self) -> bool:
        if self.is_whole_file and self.document.path.stem.lower() in ("readme", "index"):
            return self.document.path.stem.lower() == "index" and bool(self.field(_DECISION))
        is_filed = self.is_whole_file and statuses.words(self.document.path.absolute().parent.name) in _FOLDERS
        is_called_so = bool(re.match(r"(?i)\W*(adr\b|adr\d|decision\W+\d|decision:)", self.title))
        is_marked = is_called_so or (is_filed and bool(self.number()))
        has_status = bool(self.field(_STATUS))
        if self.field(_DECISION):
            return has_status or is_marked or bool(self.field(_CONTEXT))
        return (has_status and (is_called_so or is_filed)) or (is_marked and is_filed)


def _cell(table: str, names: str) -> str:
    """The value beside a label or, in a table that has its labels across the top, below it."""
    header, _, *rows = (
        [cell.strip() for cell in row.strip().strip("|").split("|")] for row in f"{table}\n".split("\n")
    )
    rows = [row for row in rows if any(row)]
    labels = [statuses.words(cell) for cell in header]
    if len(rows) == 1 and (len(header) > 2 or all(re.fullmatch(_LABELS, label) for label in labels)):
        pairs = zip(labels, rows[0], strict=False)
        return next((value for label, value in pairs if re.fullmatch(names, label)), "")
    return next(
        (" ".join(values) for label, *values in (header, *rows) if re.fullmatch(names, statuses.words(label))), ""
    )


def _sections(document: Document, level: int) -> list[Record]:
    sections: list[Record] = []
    inside = False
    for block in document.blocks:
        if block.shape == Shape.HEADING and block.level <= level:
            inside = block.level == level
            if inside:
                sections.append(Record(document, block.title, [], is_whole_file=False))
        if inside:
            sections[-1].blocks.append(block)
    return sections


def whole(document: Document) -> Record:
    headings = (block.title for block in document.blocks if block.shape == Shape.HEADING and block.level == 1)
    title = document.title or next(headings, "") or document.path.stem.replace("-", " ")
    return Record(document, title, document.blocks, is_whole_file=True)


def records_in(document: Document) -> list[Record]:
    """Empty if it is no decision record, and holds none."""
    record = whole(document)
    is_one = record.is_decision()
    # The options and parts of a numbered record may have a status each.
    if not (is_one and _NUMBERED.match(document.path.stem)):
        for level in (3, 2, 1):
            found = [section for section in _sections(document, level) if section.is_decision()]
            if len(found) > 1 or (found and level > 1 and found[0].blocks[0] != document.title_block):
                return found
    return [record] if is_one else []


def _references(record: Record, relation: str, status: str, *, prefix: str) -> list[str]:
    """The refs of the records that this one names after these words, in its status, a line or a field."""
    found = []
    banners = re.findall(rf"(?im)^[^\w\n]*+(?:this \w+ (?:is|was|has been) )?((?:{relation})\b.*)", record.source())
    for line in (*status.split("\n"), *banners, f"@ {record.field(relation)}"):
        # A link's address and a remark in brackets may hold other numbers.
        plain = re.sub(r"\([^()]*\)", "", line[:_MAX_LINE])
        if first := re.search(rf"(?i)(?<!partially )(?<!partly )(?:^@|{relation}){_REFERENCE}", plain):
            found += [first[1], *_MORE_REFERENCES.findall(plain, first.end())]
    return [f"{prefix}{int(number)}" for number in found]


def described(batch: Batch, record: Record, entry: Entry, prefix: str) -> Entry:
    """`entry` with what the record decides, and whether that stands. Refs are `prefix` and a number."""
    status = record.field(_STATUS)
    for old in _references(record, _SUPERSEDES, status, prefix=prefix):
        batch.supersede(old, entry.ref)
    successors = _references(record, _SUPERSEDED_BY, status, prefix=prefix)
    for new in successors:
        batch.supersede(entry.ref, new)
    withdrawn = statuses.withdrawn(status)
    if successors or statuses.words(record.field(_SUPERSEDED_BY)) not in ("", "none", "n a", "nothing", "null"):
        withdrawn = SUPERSEDED
    elif not status:
        tags = re.findall(r"[(\[](\w+)[)\]]", record.title)
        withdrawn = next(filter(None, map(statuses.against, tags)), "")
    why = headline(record.field(_DECISION, first_paragraph=True))
    if statuses.words(why) == statuses.words(entry.text):
        why = ""
    return entry._replace(kind=Kind.DECISION, why=why, withdrawn=withdrawn)


def add(batch: Batch, record: Record) -> None:
    document = record.document
    name = statuses.words(document.path.stem if record.is_whole_file else record.title)
    if re.fullmatch(r"(adr |\d+ )*template( (bare|minimal|short|full))*", name) or record.title.startswith("{"):
        batch.skip("is a template")
        return
    numbered = _NUMBERED.match(record.title)
    title = record.title[numbered.end() :] if numbered else record.title
    title = re.sub(r"(?i)^(adr|decision):\s*", "", title) or record.title
    number = record.number()
    # The id leaves out the status and the body, which change when the decision is replaced.
    entry_id = batch.id_for(FORMAT, number.lstrip("0"), texts.key(title))
    at = date_or_skip(batch, record.field("date", first_paragraph=True))
    labels = {name: name.capitalize() for name in document.fields if name != "title" and record.is_whole_file}
    entry = Entry(entry_id, Kind.DECISION, at, title, ref=number and f"ADR-{int(number)}")
    entry = entry._replace(description=paragraphs(facts(document.fields, labels), record.source()))
    batch.add_record(described(batch, record, entry, "ADR-"))
