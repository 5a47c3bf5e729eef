"""A Markdown checklist, and a folder of Markdown notes."""

import os
import re
from typing import Any

from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import Entry, Kind
from gitproj.store.safeyaml import YamlError, load_items
from gitproj.transfer.importers.batch import Batch, read_text, text_of, time_of

_ITEM = re.compile(r"(\s*)(?:[-*+•–]|\d{1,9}[.)])\s*\[\s?([xX✓✔/~-]?)\s?\](?![(\[:])\s*(.*)")
_FRONT_LINES = 200
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s")
_INDEX_LINE = re.compile(r"\s*(?:#.*|[-*] \[[^\]]*\]\([^)]*\).*)?")


def has_checklist(text: str) -> bool:
    return any(map(_ITEM.match, text.split("\n")))


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """A file's leading YAML block, which is empty if there is none, and the rest. Raises ValueError."""
    lines = text.lstrip().split("\n")
    ends = (number for number, line in enumerate(lines) if number and line.rstrip() in ("---", "..."))
    if lines[0].rstrip() != "---" or (end := next(ends, None)) is None:
        return {}, text.strip()
    body = "\n".join(lines[end + 1 :]).strip()
    try:
        values = [item.value for item in load_items("\n".join(lines[:end]))]
    except YamlError:
        # People and tools leave `@name` and `a: b` unquoted. Only one-line values at the top are needed here.
        pairs = [line.partition(":") for line in lines[1:end][:_FRONT_LINES] if re.match(r"[\w-]+:", line)]
        if not pairs or any(line.startswith("<<<<<<< ") for line in lines):
            raise
        values = [{name: _scalar(value.strip(), lines, name) for name, _, value in pairs}]
    fields = values[0] if values and isinstance(values[0], dict) else {}
    return {name.lower(): value for name, value in fields.items()}, body


def _scalar(typed: str, lines: list[str], name: str) -> Any:
    """The value as YAML reads it by itself, with its continuation lines; else as it was typed."""
    start = next(number for number, line in enumerate(lines) if line.startswith(f"{name}:"))
    end = next(number for number in range(start + 1, len(lines)) if not lines[number].startswith((" ", "\t")))
    try:
        return load_items("\n".join(lines[start:end]))[0].value[name]
    except YamlError, TypeError, KeyError:
        return typed


def markdown_files(folder: str) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        found += [os.path.join(parent, name) for name in names if name.lower().endswith(".md") and name[0] != "."]
    return sorted(found)


def _add_checklist(batch: Batch, path: str, text: str) -> None:
    # Each item: its line, its indentation, its mark, the lines of its text, and the lines below it.
    items: list[tuple[int, int, str, list[str], list[str]]] = []
    fence, inside = "", False
    for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
        stripped = line.strip()
        below = inside and len(line) - len(line.lstrip()) > items[-1][1]
        if fence or stripped.startswith(("```", "~~~", "<!--")):
            opening = "" if fence else "-->" if stripped.startswith("<") else stripped[:3]
            fence = "" if (fence or opening) in stripped[len(opening) :] else fence or opening
            if below:
                items[-1][4].append(stripped)
        elif item := _ITEM.match(line):
            items.append((number, len(item[1]), item[2], [item[3].strip()], []))
            inside = True
        elif below and stripped:
            wrapped = not items[-1][4] and not _BULLET.match(line) and number == items[-1][0] + len(items[-1][3])
            (items[-1][3] if wrapped else items[-1][4]).append(stripped)
        elif stripped:
            inside = False
            if _BULLET.match(line):
                batch.skipped.append(f"{path}: line {number}: a list item with no checkbox")
    for number, _, mark, words, details in items:
        with batch.record(f"{path}: line {number}"):
            title = " ".join(words)
            todo = Entry(batch.id_for(texts.key(title)), Kind.TODO, "", title, description="\n".join(details))
            batch.add_todo(todo, done=mark not in ("", "/"))


def _add_note(batch: Batch, path: str, text: str) -> None:
    with batch.record(path):
        fields, body = front_matter(text)
        if os.path.basename(path) == "MEMORY.md" and all(map(_INDEX_LINE.fullmatch, body.split("\n"))):
            batch.skip("it only lists the other notes")
            return
        summary = text_of(fields, "description") or text_of(fields, "title")
        at = time_of(fields, "date") or time_of(fields, "created")
        note_id = batch.id_for(os.path.basename(path), texts.key(body or summary))
        batch.add(Entry(note_id, Kind.NOTE, at, body or summary, description=summary if body else ""))


def read_file(path: str, text: str) -> Batch:
    batch = Batch("Markdown")
    (_add_checklist if has_checklist(text) else _add_note)(batch, path, text)
    return batch


def read_folder(folder: str) -> Batch:
    batch = Batch("Markdown")
    if not (paths := markdown_files(folder)):
        raise BadFile(f"{folder} holds nothing that gitproj imports", "`gitproj import --help` lists the formats")
    for path in paths:
        if os.path.islink(path):
            batch.skipped.append(f"{path}: it is a symbolic link")
        else:
            is_todo_file = os.path.basename(path).lower() in ("todo.md", "todos.md")
            (_add_checklist if is_todo_file else _add_note)(batch, path, read_text(path))
    return batch
