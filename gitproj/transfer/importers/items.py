"""Markdown read item by item: each list item, and each paragraph, becomes an entry."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent
from typing import NamedTuple

from gitproj import text as texts
from gitproj.store.entry import Entry, Kind
from gitproj.transfer.importers import statuses
from gitproj.transfer.importers.batch import Batch, paragraphs
from gitproj.transfer.importers.document import ITEM, MAX_HEADLINE, Block, Document, Shape, headline

FORMAT = "Markdown"
_MAX_LABEL = 80
_MAX_TODO = 500
_DONE_MARKS = "xX✓✔~-"
_STATUSES = statuses.DONE | statuses.IN_PROGRESS | statuses.WAITING
_KINDS = {
    Kind.TODO: re.compile(r"(.+ )?(to ?dos?|to do s)( list)?|todos? .+|(open )?tasks|task list|backlog|next steps"),
    Kind.DECISION: re.compile(r"(\w+ )?decisions|decision log"),
    Kind.NOTE: re.compile(r"notes|references|links|resources|legend|conventions"),
}
# Headings that say nothing about what is under them.
_GENERAL = re.compile(r"((general|project|other) )?(notes|rules|conventions|guidelines|instructions|overview)|general")
_FORBIDS = re.compile(r"\b(never|not|don t|avoid|forbidden)\b")
_PERSONAL = re.compile(r"(the )?user( s)?( (preferences|profile))?|about (me|the user)|(personal|my)( \w+)?")
_POINTER = re.compile(r"\[[^\]]*\]\((?!\w+:)[^)]*\.md\)")
_PRIORITY_TAG = re.compile(
    r"(?i)^\W*(?P<leading>P[0-4]|urgent|critical)[*_]*[:\])]|[(\[](?P<bracketed>P[0-4]|urgent|critical|high|low)[)\]]"
)


def kind_named(heading: str) -> Kind | None:
    """What a heading or a file name, such as `To do`, says that the items under it are."""
    named = statuses.words(heading)
    return next((kind for kind, names in _KINDS.items() if len(named) < _MAX_LABEL and names.fullmatch(named)), None)


class Item(NamedTuple):
    line: int
    text: str
    details: str
    # What is in its checkbox. None if it has none.
    mark: str | None
    # The headings and labels that it stands under, outermost first.
    section: tuple[str, ...]
    is_listed: bool = True


def _boxed(document: Document, block: Block) -> bool:
    item = ITEM.match(document.lines[block.start])
    return bool(item and item["box"])


def _boxes_below(document: Document, block: Block) -> Iterator[Block]:
    """The nearest items with a checkbox, at any depth."""
    for item in block.items:
        if _boxed(document, item):
            yield item
        else:
            yield from _boxes_below(document, item)


def _label(text: str) -> str:
    """Every item under it repeats it, so it is kept short."""
    return headline(text).strip("*_: ")


def _is_label(text: str) -> bool:
    """Whether it only introduces the list after it, like `Later:` or `**Urgent**`."""
    return len(text) <= _MAX_LABEL and bool(
        text.rstrip("*_").endswith(":") or re.fullmatch(r"\*\*[^*]+[^*.!]\*\*", text)
    )


def _list_items(document: Document, block: Block, section: tuple[str, ...]) -> Iterator[Item]:
    """The item, and those below it that are entries of their own."""
    first = ITEM.match(document.lines[block.start].expandtabs(4))
    if not first:
        return
    words = [first["text"].strip()]
    line = block.start + 1
    text_end = block.items[0].start if block.items else block.end
    while line < text_end and _continues(document.lines[line].expandtabs(4), len(first["indent"])):
        words.append(document.lines[line].expandtabs(4).strip())
        line += 1
    text = " ".join(words).strip()
    is_group = bool(block.items) and (_is_label(text) or all(_boxed(document, item) for item in block.items))
    if is_group and not first["box"] and not document.source(line, text_end):
        for item in block.items:
            yield from _list_items(document, item, (*section, _label(text)))
        return
    apart = list(_boxes_below(document, block))
    details: list[str] = []
    for item in apart:
        details += document.lines[line : item.start]
        line = item.end
    details += document.lines[line : block.end]
    mark = first["mark"] if first["box"] else None
    yield Item(block.start, text, dedent("\n".join(details)).strip(), mark, section)
    for item in apart:
        yield from _list_items(document, item, (*section, headline(text)))


def _continues(line: str, indent: int) -> bool:
    return bool(line.strip()) and line[: indent + 1].isspace() and not line.lstrip().startswith(("```", "~~~", "<!--"))


def _attached_end(document: Document, blocks: list[Block], index: int) -> int:
    """The index after the blocks that belong to this one: code, tables, and a list that it introduces."""
    introduces = document.text(blocks[index]).endswith(":")
    for end in range(index + 1, len(blocks)):
        block = blocks[end]
        is_plain_item = block.shape == Shape.ITEM and not has_checkbox(document, [block])
        if not (block.shape == Shape.OTHER or (introduces and is_plain_item)):
            return end
        introduces = introduces and is_plain_item
    return len(blocks)


def has_checkbox(document: Document, blocks: list[Block]) -> bool:
    listed = (block for block in blocks if block.shape == Shape.ITEM)
    return any(_boxed(document, block) or any(_boxes_below(document, block)) for block in listed)


def _items(batch: Batch, document: Document, blocks: list[Block], kind: Kind) -> Iterator[Item]:
    headings: dict[int, str] = {}
    label: tuple[str, ...] = ()
    is_bare_list = kind == Kind.TODO and all(block.shape != Shape.ITEM for block in blocks)
    index = 0
    while index < len(blocks):
        block = blocks[index]
        end = index + 1
        section = tuple(headings.values())
        if block.shape == Shape.COMMENT:
            batch.skip("is a comment", where=document.where(block.start))
        elif block.shape == Shape.HEADING:
            headings = {level: title for level, title in headings.items() if level < block.level}
            if block != document.title_block or _FORBIDS.search(statuses.words(block.title)):
                headings[block.level] = _label(block.title)
            label = ()
        elif block.shape == Shape.ITEM:
            yield from _list_items(document, block, section + label)
        elif end < len(blocks) and blocks[end].shape == Shape.ITEM and _is_label(document.text(block)):
            label = (_label(document.text(block)),)
        elif kind == Kind.TODO and block.shape == Shape.OTHER:
            batch.skip("is code, a table or a quotation outside any todo", where=document.where(block.start))
        elif is_bare_list:
            for line in range(block.start, block.end):
                yield Item(line, document.lines[line].strip(), "", None, section)
        else:
            if kind != Kind.TODO:
                end = _attached_end(document, blocks, index)
            details = document.source(block.end, blocks[end - 1].end)
            yield Item(block.start, document.text(block), details, None, section, is_listed=False)
            label = ()
        index = end


def _innermost[T](found: Iterable[T | None]) -> T | None:
    return next((value for value in reversed(list(found)) if value is not None), None)


def _heading_words(heading: str) -> str:
    """Without a remark in brackets, a count or a date: `Done (March)` is `done`."""
    return statuses.words(re.sub(r"\([^()]*\)|(?<![Pp])\d+", "", heading)).removesuffix(" tasks").removesuffix(" items")


def _priority(item: Item) -> int | None:
    if tag := _PRIORITY_TAG.search(item.text):
        return statuses.priority(tag["leading"] or tag["bracketed"])
    parts = (part for heading in item.section for part in reversed(re.split(r"[:(—–]| - ", heading)))
    return _innermost(statuses.priority(part) for part in parts if not part.strip(") ").isdecimal())


def _add_todo(batch: Batch, item: Item, base: Entry) -> None:
    status = _innermost(words for words in map(_heading_words, item.section) if words in _STATUSES)
    if item.mark is None:
        done = status in statuses.DONE or bool(re.match(r"~~[^~]+~~|[✅✓✔]|DONE\b", item.text))
    else:
        done = bool(item.mark) and item.mark in _DONE_MARKS
    text = item.text if len(item.text) <= _MAX_TODO else headline(item.text)
    section = " › ".join(item.section)
    todo = base._replace(
        id=batch.id_for(FORMAT, texts.key(item.text)),
        kind=Kind.TODO,
        text=text,
        description=paragraphs("" if text == item.text else item.text, item.details, section and f"Under: {section}"),
        priority=_priority(item),
        in_progress=item.mark == "/" or status in statuses.IN_PROGRESS,
        paths=(),
    )
    batch.add_record(todo, done)


def _add_statement(batch: Batch, item: Item, base: Entry) -> None:
    """A note or a decision. It begins with its headings, since `use tabs` may have stood under `Never`."""
    telling = [part for part in item.section if not (kind_named(part) or _GENERAL.fullmatch(statuses.words(part)))]
    prefix = f"{' › '.join(telling)}: " if telling else ""
    whole = paragraphs(item.text, item.details)
    if len(whole) <= MAX_HEADLINE and item.details and base.kind != Kind.DECISION:
        text = whole
        description = ""
    else:
        text = headline(item.text)
        description = item.details if text == " ".join(item.text.split()) else whole
    personal = base.personal or any(_PERSONAL.fullmatch(statuses.words(heading)) for heading in item.section)
    entry_id = batch.id_for(FORMAT, base.kind, "personal" if personal else "", texts.key(prefix + whole))
    entry = base._replace(id=entry_id, text=text and prefix + text, description=description, personal=personal)
    if entry.kind == Kind.DECISION:
        verdicts = (statuses.against(heading) or None for heading in item.section)
        is_struck = item.text.startswith("~~")
        entry = entry._replace(withdrawn=_innermost(verdicts) or ("struck out" if is_struck else ""))
    batch.add_record(entry)


def add_all(batch: Batch, document: Document, blocks: list[Block], base: Entry) -> None:
    """An item with a checkbox is a todo. Another is what its heading names, or else of the kind of `base`."""
    is_index = document.path.stem.lower() in ("memory", "readme", "index")
    for item in _items(batch, document, blocks, base.kind):
        with batch.record(document.where(item.line)):
            kind = _innermost(map(kind_named, item.section)) or base.kind
            if is_index and item.is_listed and _POINTER.match(item.text.lstrip("*_")):
                batch.skip("only points to another file")
            elif item.mark is not None or (kind == Kind.TODO and item.is_listed):
                _add_todo(batch, item, base)
            else:
                _add_statement(batch, item, base._replace(kind=kind if item.is_listed else Kind.NOTE))


def add_checkboxes(batch: Batch, document: Document, base: Entry) -> None:
    """The todos in a document, all of which is kept as one note besides."""
    for item in _items(Batch(FORMAT), document, document.blocks, Kind.NOTE):
        if item.mark is not None:
            with batch.record(document.where(item.line)):
                _add_todo(batch, item, base)
