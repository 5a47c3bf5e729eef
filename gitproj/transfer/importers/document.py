"""A Markdown file as its front matter and its blocks. Text is cut from the source, so that it stays as it was typed."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt

from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.secrets import redact
from gitproj.transfer.importers import frontmatter
from gitproj.transfer.importers.batch import Batch, read_text, spelled, time_of

SUFFIXES = (".md", ".markdown", ".mdc", ".mdx")
MAX_HEADLINE = 300
MAX_NESTING = 100
MAX_LINES = 200_000
# The number or bullet of a list item, and its checkbox if it has one.
ITEM = re.compile(
    r"(?P<indent>\s*+)(?:[-*+•–]|\d{1,9}[.)])\s*+(?P<box>\[\s?(?P<mark>[xX✓✔/~>!?-]?)\s?\](?![(\[:]))?\s*+(?P<text>.*)"
)
# Without indented code, a list that is indented too far is still a list. Inline markup is never needed.
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["code", "reference", "inline"])
# What people type for a list item, and Markdown does not take for one.
_LOOSE_BULLET = re.compile(r"^(\s*+)(?:[•–]\s*+|[-*+](?=\[\s?[xX]?\s?\](?![(\[:])))")
_LONE_TAG = re.compile(r"\s*+</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>\s*+")
_SUMMARY_TAG = re.compile(r"\s*+(?:<details[^<>]*+>\s*+)?<summary>(?P<title>.*)</summary>\s*+")


class Shape(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "list item"
    COMMENT = "comment"
    # Code, a table, a quotation or HTML.
    OTHER = "block"


_SHAPES = {"heading_open": Shape.HEADING, "paragraph_open": Shape.PARAGRAPH, "list_item_open": Shape.ITEM}
_BLOCKS = (*_SHAPES, "fence", "table_open", "blockquote_open", "html_block")


class Block(NamedTuple):
    shape: Shape
    # Lines of the body, from 0. `end` is exclusive.
    start: int
    end: int
    # Of a heading.
    level: int
    title: str
    # Of a list item: the items one level below it.
    items: list[Block]


class Document:
    def __init__(self, path: Path, text: str) -> None:
        """Raises ValueError."""
        self.path = path
        self.fields, self.body, self._offset = frontmatter.split(text)
        if self.body.count("\n") > MAX_LINES:
            raise ValueError(f"it has more than {MAX_LINES:,} lines")
        self.lines = self.body.split("\n")

    @cached_property
    def blocks(self) -> list[Block]:
        """Those at the top, with a list as its items."""
        tokens = _PARSER.parse("\n".join(map(_tidy, self.lines)))
        blocks: list[Block] = []
        # The blocks that are open, by their depth in the parser's tree.
        around: dict[int, Block] = {}
        for index, token in enumerate(tokens):
            if token.level >= MAX_NESTING - 1:  # the parser would pass over the rest
                raise ValueError("it is nested too deeply")
            if token.nesting < 0:
                around.pop(token.level, None)
            if token.type not in _BLOCKS or not token.map:
                continue
            shape = _SHAPES.get(token.type, Shape.OTHER)
            if token.type == "html_block" and re.fullmatch(r"(?s)\s*<!--.*-->\s*", token.content):
                shape = Shape.COMMENT
            start, end = token.map
            block = Block(shape, start, end, 0, "", [])
            if shape == Shape.HEADING:
                block = block._replace(level=int(token.tag.removeprefix("h")), title=tokens[index + 1].content)
            if not around:
                blocks.append(block)
            elif shape == Shape.ITEM and (parent := around.get(token.level - 2)):
                parent.items.append(block)
            if token.nesting > 0:
                around[token.level] = block
        return blocks

    @cached_property
    def title_block(self) -> Block | None:
        """The heading that the file opens with, if no other is of its rank."""
        headings = [block for block in self.blocks if block.shape == Shape.HEADING]
        first = next((block for block in self.blocks if block.shape != Shape.COMMENT), None)
        if not first or first.shape != Shape.HEADING:
            return None
        return first if all(other.level > first.level for other in headings[1:]) else None

    @property
    def title(self) -> str:
        return self.field("title") or (self.title_block.title if self.title_block else "")

    def field(self, *names: str) -> str:
        """The first of these that the front matter has."""
        return next((value for name in names if (value := spelled(self.fields.get(name)))), "")

    def source(self, start: int, end: int) -> str:
        return dedent("\n".join(self.lines[start:end])).strip("\n").rstrip()

    def text(self, block: Block) -> str:
        return self.source(block.start, block.end)

    def where(self, line: int) -> str:
        return f"{self.path}: line {self._offset + line + 1}"


def _tidy(line: str) -> str:
    """The line for the parser. A tag by itself would make HTML of the lists that follow it."""
    if _LONE_TAG.fullmatch(line):
        return ""
    if summary := _SUMMARY_TAG.fullmatch(line):
        return f"###### {summary['title']}"
    return _LOOSE_BULLET.sub(r"\1- ", line.replace("\xa0", " "))


def headline(text: str) -> str:
    """`text` on one line, or its first sentence where that would be long."""
    line = " ".join(text.split())
    if len(line) <= MAX_HEADLINE:
        return line
    # A secret that was cut in two would no longer be recognised.
    clean, _ = redact(text)
    line = " ".join(clean.split())
    sentence = re.match(rf".{{20,{MAX_HEADLINE}}}?(?:[.!?](?= )|[。！？])", line)
    return sentence.group() if sentence else texts.cut(line, MAX_HEADLINE)


def date_or_skip(batch: Batch, typed: str) -> str:
    """A document is worth having without its date."""
    try:
        return time_of({"date": typed}, "date")
    except ValueError:
        batch.skip("is not a date like 2027-01-04", f"the date {typed[:40]!r}")
        return ""


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _natural(name: str) -> list[str]:
    """Sorts `task-2` before `task-10`."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def documents_in(batch: Batch, folder: Path, known: tuple[str, ...] = ()) -> Iterator[Document]:
    """The Markdown files in a folder and below it. Every other file is named, unless its name is `known`."""
    for parent, folders, names in folder.walk(on_error=_fail):
        for name in folders[:]:
            if name.startswith(".") or name == "node_modules":
                folders.remove(name)
                if name not in (".git", ".ankita"):
                    batch.skip("is a folder that is read only when it is named", where=parent / name)
        folders.sort(key=_natural)
        for name in sorted(names, key=_natural):
            path = parent / name
            if name.startswith(".") or name in known:
                continue
            if path.is_symlink():
                batch.skip("is a symbolic link", where=path)
            elif not is_markdown(path):
                batch.skip("is not Markdown", where=path)
            else:
                with batch.record(path):
                    document = Document(path, read_text(path))
                yield document


def _fail(error: OSError) -> None:
    raise BadFile(f"{error.filename}: {error.strerror}")
