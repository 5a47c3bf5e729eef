"""Printing. Whatever is printed is made inert first, and nothing is ever read as markup."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TextIO

import typer

from gitproj import clock, text
from gitproj.store.entry import Entry, Kind

AUTOMATIC = "*"
LEGEND = f"{AUTOMATIC} automatic: `gitproj undo` takes it back, `gitproj keep` makes it yours"
_LINE = 600


def _colored(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _styled(line: str, style: str | None, colored: bool) -> str:
    line = text.inert(line)
    if not (style and colored):
        return line
    if style == "dim":
        return typer.style(line, dim=True)
    return typer.style(line, bold=True) if style == "bold" else typer.style(line, fg=style)


def say(line: str = "", style: str | None = None) -> None:
    print(_styled(line, style, _colored(sys.stdout)))


def warn(line: str, style: str | None = "yellow") -> None:
    print(_styled(line, style, _colored(sys.stderr)), file=sys.stderr)


def as_json(value: object) -> None:
    spelled = json.dumps(value, ensure_ascii=False)
    if not spelled.isascii():
        can_show = spelled.isprintable() and sys.stdout.encoding.lower().startswith("utf")
        spelled = spelled if can_show else json.dumps(value)
    print(spelled.replace("\x7f", "\\u007f"))


def told_of_secrets(count: int) -> None:
    if count:
        warn(f"replaced {text.count(count, 'secret')} with [redacted] before saving")


def kind_of(entry: Entry) -> str:
    return {Kind.WORKLOG: "log", Kind.CLOSING: "closed"}.get(entry.kind, entry.kind)


def said(entry: Entry, *, box: bool = True) -> str:
    """What the entry says, on one line."""
    before = ("[x] " if entry.done else "[ ] ") if entry.kind == Kind.TODO and box else "(pinned) " * entry.pinned
    return before + text.cut(text.one_line(entry.text + f" — {entry.why}" * bool(entry.why)), _LINE)


def entry_lines(
    entries: Sequence[Entry], *, kinds: bool = False, held: Collection[str] = (), indent: str = ""
) -> list[str]:
    colored, width = _colored(sys.stdout), max((len(entry.id) for entry in entries), default=0)
    return [
        indent
        + _styled(entry.id.ljust(width), "yellow", colored)
        + _styled(f" {clock.age(entry.at):>8} {AUTOMATIC if entry.automatic else ' '} ", "dim", colored)
        + (f"{kind_of(entry):<9}" if kinds else "")
        + said(entry)
        + _styled(" (held back)", "red", colored) * (entry.id in held)
        for entry in entries
    ]


def show_entries(
    entries: Sequence[Entry], *, kinds: bool = False, held: Collection[str] = (), indent: str = ""
) -> None:
    if entries:
        print("\n".join(entry_lines(entries, kinds=kinds, held=held, indent=indent)))


def listing(
    entries: Sequence[Entry], json_wanted: bool, empty: str, *, kinds: bool = False, held: Collection[str] = ()
) -> None:
    if json_wanted:
        as_json([entry.as_json() for entry in entries])
    elif not entries:
        say(empty)
    else:
        show_entries(entries, kinds=kinds, held=held)
        if sys.stdout.isatty() and any(entry.automatic for entry in entries):
            say(LEGEND, "dim")


def table(rows: Iterable[Sequence[str]]) -> None:
    """The first row is the heading."""
    cells = [[text.one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        say(line.rstrip(), None if number else "dim")


def _width(cell: str) -> int:
    from unicodedata import east_asian_width

    return len(cell) if cell.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in cell)
