"""Printing. Whatever is printed is made inert first, and nothing is ever read as markup."""

import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

import typer

from gitproj import clock, text
from gitproj.cli.wrapping import width, wrap
from gitproj.memory.excerpts import start_of
from gitproj.store.entry import Entry, Kind

AUTOMATIC = "*"
LEGEND = f"{AUTOMATIC} automatic: `gitproj undo` takes it back, `gitproj keep` makes it yours"
_HELD = "(held back)"
_LINE = 600
_REQUEST = 160
# With less room than this beside its label, a text starts on a line of its own.
_NARROWEST = 24


def prepare_streams() -> None:
    """Pipes and files get UTF-8, whatever the locale or code page. A terminal keeps the encoding that it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _colored(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _styled(line: str, style: str | None, colored: bool) -> str:
    line = text.inert(line)
    if not (style and colored):
        return line
    if style == "dim":
        return typer.style(line, dim=True)
    if style == "bold":
        return typer.style(line, bold=True)
    return typer.style(line, fg=style)


def say(line: str = "", style: str | None = None) -> None:
    print(_styled(line, style, _colored(sys.stdout)))


def warn(line: str, style: str | None = "yellow") -> None:
    print(_styled(line, style, _colored(sys.stderr)), file=sys.stderr)


def as_json(value: object) -> None:
    spelled = json.dumps(value, ensure_ascii=False)
    if not spelled.isascii():
        can_show = spelled.isprintable() and sys.stdout.encoding.lower().startswith("utf")
        if not can_show:
            spelled = json.dumps(value)
    print(spelled.replace("\x7f", "\\u007f"))


def told_of_secrets(count: int) -> None:
    if count:
        warn(f"replaced {text.count(count, 'secret')} with [redacted] before saving")


def kind_of(entry: Entry) -> str:
    return {Kind.WORKLOG: "log", Kind.CLOSING: "closed"}.get(entry.kind, entry.kind)


def said(entry: Entry, *, box: bool = True, whole: bool = False) -> str:
    """What the entry says, on one line, with its marks. Long texts are cut unless they are wanted `whole`."""

    def line(value: str, limit: int) -> str:
        return text.one_line(value) if whole else start_of(text.one_line(value), limit)

    parts = []
    if box and entry.kind == Kind.TODO:
        parts.append("[x]" if entry.done else "[ ]")
    if marks := _marks(entry):
        parts.append(f"({', '.join(marks)})")
    if entry.kind == Kind.TURN:
        parts.append(f'"{line(entry.text, _REQUEST)}"')
    else:
        parts.append(line(f"{entry.text} — {entry.why}" if entry.why else entry.text, _LINE))
    if entry.kind == Kind.WORKLOG:
        if entry.prompt:
            parts.append(f'— "{line(entry.prompt, _REQUEST)}"')
        elif entry.subject:
            parts.append(f"— {line(entry.author, _REQUEST)}: {line(entry.subject, _REQUEST)}")
    elif entry.paths and entry.kind != Kind.TURN:
        parts.append(f"(on {line(', '.join(entry.paths), _REQUEST)})")
    if entry.began_with:
        parts.append(f'after "{line(entry.began_with, _REQUEST)}"')
    if entry.worktree:
        parts.append(f"(in worktree {text.one_line(os.path.basename(entry.worktree))})")
    return " ".join(parts)


def _marks(entry: Entry) -> list[str]:
    """How the entry stands, which a reader needs before its text."""
    marks = []
    if entry.pinned:
        marks.append("pinned")
    if entry.replaced_by:
        marks.append("replaced")
    if entry.withdrawn:
        marks.append(entry.withdrawn)
    if entry.priority is not None:
        marks.append(f"P{entry.priority}")
    if entry.in_progress and not entry.done:
        marks.append("in progress")
    if entry.personal:
        marks.append("personal")
    return [text.cut(text.one_line(mark), _REQUEST) for mark in marks]


def show_entries(
    entries: Sequence[Entry], *, kinds: bool = False, indent: str = "", asides: Mapping[Entry, str] | None = None
) -> None:
    """One entry to a line, or on a terminal to as many lines as it needs. `asides` are words to add after it."""
    colored = _colored(sys.stdout)
    columns = _columns()
    id_width = max((len(entry.id) for entry in entries), default=0)
    lines = []
    for entry in entries:
        name = entry.id.ljust(id_width)
        when = f" {clock.age(entry.at):>8} {AUTOMATIC if entry.automatic else ' '} "
        kind = f"{kind_of(entry):<9}" if kinds else ""
        line = indent + _styled(name, "yellow", colored) + _styled(when, "dim", colored) + kind
        body = said(entry)
        if asides and (aside := asides.get(entry)):
            body += f" {text.one_line(aside)}"
        if entry.held:
            body += f" {_HELD}"
        body = _hanging(body, width(indent + name + when + kind), columns)
        if entry.held and body.endswith(_HELD):
            body = body.removesuffix(_HELD) + _styled(_HELD, "red", colored)
        lines.append(line + body)
    if lines:
        print("\n".join(lines))


def listing(entries: Sequence[Entry], json_wanted: bool, empty: str, *, kinds: bool = False) -> None:
    if json_wanted:
        as_json([entry.as_json() for entry in entries])
    elif not entries:
        say(empty)
    else:
        show_entries(entries, kinds=kinds)
        legend(entries)


def legend(entries: Sequence[Entry]) -> None:
    if sys.stdout.isatty() and any(entry.automatic for entry in entries):
        say(LEGEND, "dim")


def exchange(entry: Entry) -> dict[str, str]:
    """Why a turn happened, by label. It is empty where nothing is known."""
    parts = {
        "asked": entry.prompt,
        "after": entry.began_with,
        "answered": entry.reply,
        "commit": entry.subject and f"{entry.subject} ({entry.author})",
    }
    return {label: part for label, part in parts.items() if part}


def labelled(label: str, value: str, style: str | None = None) -> None:
    """`value` after `label`, with its further lines under its first."""
    margin = width(label)
    columns = _columns()
    lines = [_hanging(line, margin, columns) for line in text.inert(value).split("\n")]
    say(label + ("\n" + " " * margin).join(lines), style)


def table(rows: Iterable[Sequence[str]]) -> None:
    """The first row is the heading. On a terminal the last column wraps."""
    cells = [[text.one_line(cell) for cell in row] for row in rows]
    *widths, _last_width = (max(map(width, column)) for column in zip(*cells, strict=True))
    columns = _columns()
    style: str | None = "dim"
    for *first, last in cells:
        start = "".join(cell + " " * (room - width(cell) + 2) for cell, room in zip(first, widths, strict=True))
        if " " in last:  # a path stays in one piece, to be copied
            last = _hanging(last, width(start), columns)
        say((start + last).rstrip(), style)
        style = None


def _columns() -> int | None:
    """The terminal's width, or None where the output is piped."""
    if not sys.stdout.isatty():
        return None
    import shutil

    return shutil.get_terminal_size().columns


def _hanging(line: str, margin: int, columns: int | None) -> str:
    """`line` for a place `margin` cells from the left, wrapped so that it stays to the right of that place."""
    if columns is None:
        return line
    if columns - margin >= _NARROWEST:
        return ("\n" + " " * margin).join(wrap(line, columns - margin))
    if margin + width(line) <= columns:
        return line
    return "".join(f"\n    {part}" for part in wrap(line, columns - 4))
