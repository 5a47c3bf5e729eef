"""Changing an entry file that a person may have shaped, keeping their comments and unknown keys."""

import io
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import ID_ALPHABET, Entry, Kind
from gitproj.store.parse import parse_file
from gitproj.store.render import File, entry_file, fields, is_generated, log_file
from gitproj.store.safeyaml import load_items, tidy

_CONTENT_TAIL = re.compile(rf"-[{ID_ALPHABET}]{{10}}\.yaml$")
_GENERATED_ID = 8


def without(file: File, ids: Collection[str]) -> File | None:
    """The file without these entries, perhaps under a new name. None if nothing is left to keep."""
    left = [entry for entry in file.entries if entry.id not in ids]
    if not left:
        return None
    if is_generated(file):
        return log_file(left)
    # ruamel.yaml ties a comment to the entry above it, so cutting lines keeps more than deleting through it would.
    text = texts.decode(file.data)
    lines = text.split("\n")
    for entry, item in reversed(list(zip(file.entries, load_items(text), strict=True))):
        if entry.id in ids:
            del lines[item.start : item.end]
    with suppress(BadFile):
        return _verified(file, "\n".join(lines), left)
    return _round_trip(file, lambda entry: None if entry.id in ids else entry)


def with_entry(file: File, changed: Entry) -> File:
    """The file with `changed` in place of the entry that has its id."""

    def swap(entry: Entry) -> Entry:
        return changed if entry.id == changed.id else entry

    if is_generated(file):
        return log_file([swap(entry) for entry in file.entries])
    return _round_trip(file, swap)


def fitting_name(entry: Entry, todo: Entry | None = None) -> str:
    """What the entry's own file should be called, by its text or, for a closing, by its `todo`'s.

    A name that a person chose stays.
    """
    if entry.kind in (Kind.WORKLOG, Kind.UNDONE) or (entry.closes and not todo):
        return entry.file
    stem, _, _ = entry_file(entry, todo=todo, by_content=True).name.rpartition("-")
    if by_content := _CONTENT_TAIL.search(entry.file):
        return stem + by_content.group()
    by_id = entry_file(entry, todo=todo).name
    # A person may well end a name with a short id of their own.
    if len(entry.id) >= _GENERATED_ID and entry.file.endswith(by_id.removeprefix(stem)):
        return by_id
    return entry.file


def renamed(file: File, name: str) -> File:
    if name == file.name:
        return file
    return file._replace(name=name, entries=tuple(entry._replace(file=name) for entry in file.entries))


def _updated(node: Any, old: Entry, new: Entry) -> Any:
    if new == old:
        return node
    if not isinstance(node, dict):
        node = CommentedMap(text=DoubleQuotedScalarString(old.text))
    before = fields(old)
    after = fields(new)
    spelled = {str(name).strip().lower(): name for name in node}
    if "id" not in spelled:  # it was derived from the text, which may be about to change
        del before["id"]
    for name in (*before, "source", "hash"):
        if name not in after and (name != "source" or isinstance(node.get(name), dict)):
            node.pop(spelled.get(name, name), None)
    for name, value in after.items():
        if value != before.get(name) or (name == "kept" and name not in spelled):
            node[spelled.get(name, name)] = DoubleQuotedScalarString(value) if isinstance(value, str) else value
    return node


def _round_trip(file: File, change: Callable[[Entry], Entry | None]) -> File:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    text = texts.decode(file.data)
    output = io.StringIO()
    entries = iter(file.entries)
    try:
        documents = list(yaml.load_all(tidy(text).replace("\r\n", "\n")))
        places: list[tuple[list[Any], int]] = []
        for number, top in enumerate(documents):
            places += [(top, index) for index in range(len(top))] if isinstance(top, list) else [(documents, number)]
        filled = [(holder, index, next(entries)) for holder, index in places if holder[index] is not None]
        for holder, index, entry in reversed(filled):
            if new := change(entry):
                holder[index] = _updated(holder[index], entry, new)
            else:
                del holder[index]
        yaml.dump_all(documents, output)
    except YAMLError, ValueError, StopIteration:
        raise _cannot_revise(file) from None
    revised = output.getvalue().replace("\n", "\r\n") if "\r\n" in text else output.getvalue()
    return _verified(file, revised, [new for entry in file.entries if (new := change(entry))])


def _verified(file: File, text: str, expected: list[Entry]) -> File:
    revised = parse_file(file.name, text.encode(), expected[0].at)
    if [(entry.id, entry.text) for entry in revised.entries] != [(entry.id, entry.text) for entry in expected]:
        raise _cannot_revise(file)
    return revised


def _cannot_revise(file: File) -> BadFile:
    return BadFile(f".ankita/{file.name} cannot be rewritten without changing more than was asked", "edit it by hand")
