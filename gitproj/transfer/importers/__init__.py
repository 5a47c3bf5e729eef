"""Importing other tools' memory, and gitproj's own export. All is read and checked before anything is written."""

import json
import os
from collections.abc import Callable
from typing import NamedTuple

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.memory import worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import entry_file
from gitproj.transfer.importers import ankita, backlog, beads, exported, markdown
from gitproj.transfer.importers.batch import Batch, read_text

_MARKDOWN = (".md", ".markdown", ".txt")


class Imported(NamedTuple):
    format: str
    added: list[Entry]
    already_there: int
    # Each record that was left out, and why.
    skipped: list[str]
    secrets: int


def read(path: str, root: str, name: str | None = None) -> Batch:
    """Tell the format and read it. `name` picks one of the projects in an Ankita file."""
    if os.path.isdir(path):
        if folder := backlog.find_folder(path):
            return backlog.read(folder)
        for inner in (".beads/issues.jsonl", "issues.jsonl", "projects.json"):
            if os.path.isfile(os.path.join(path, inner)):
                return read(os.path.join(path, inner), root, name)
        return markdown.read_folder(path)
    text = read_text(path)
    if not text.lstrip().startswith("{") and not path.lower().endswith((".json", ".jsonl")):
        if path.lower().endswith(_MARKDOWN) or markdown.has_checklist(text):
            return markdown.read_file(path, text)
        raise _unknown(path)
    try:
        value = json.loads(text)
    except RecursionError:
        raise BadFile(f"{path} is nested too deeply") from None
    except ValueError as error:
        if path.lower().endswith(".jsonl") or "Extra data" in str(error):
            return beads.read(path, text.split("\n"), "line")
        raise BadFile(f"{path} is not valid JSON: {error}") from None
    if isinstance(value, dict) and "gitproj" in value:
        return exported.read(path, value)
    if isinstance(value, dict) and "projects" in value:
        return ankita.read(path, value, root, name)
    # One record, or the array that `bd list --json` prints.
    records = value if isinstance(value, list) else [value]
    if all(isinstance(record, dict) and record.keys() & {"title", "_type"} for record in records[:1]):
        return beads.read(path, map(json.dumps, records), "record")
    raise _unknown(path)


def _unknown(path: str) -> BadFile:
    return BadFile(f"{path} is in no format that gitproj imports", "`gitproj import --help` lists them")


def _new_entries(checkout: Checkout, memory: Memory, batch: Batch) -> list[Entry]:
    known = {(entry.kind, entry.id) for entry in (*memory.scan.entries, *worklog.older_lines(checkout, memory))}
    new = []
    for entry in batch.entries:
        if (entry.kind, entry.id) not in known and not (entry.automatic and entry.id in memory.undone):
            known.add((entry.kind, entry.id))
            new.append(entry)
    # A closing that was here once, of a todo that still is, was taken away by reopening it.
    return [e for e in new if not (e.closes in memory.by_kind[Kind.TODO] and checkout.records.is_accepted(e))]


def import_batch(
    checkout: Checkout, batch: Batch, *, dry_run: bool = False, progress: Callable[[int, int], None] | None = None
) -> Imported:
    def plan(memory: Memory) -> tuple[Change, Imported]:
        new, change, stamp = _new_entries(checkout, memory, batch), Change(), ""
        todos = {entry.id: entry for entry in batch.entries if entry.kind == Kind.TODO}
        for number, entry in enumerate(new, 1):
            stamp = clock.after(stamp)
            dated = entry._replace(at=entry.at or stamp)
            change.writes.append(entry_file(dated, todo=todos.get(entry.closes), by_content=True))
            if progress:
                progress(number, len(new))
        added = [entry for file in change.writes for entry in file.entries]
        return change, Imported(batch.format, added, len(batch.entries) - len(new), batch.skipped, batch.secrets)

    if dry_run:
        return plan(checkout.load())[1]
    with checkout.writing() as memory:
        change, report = plan(memory)
        checkout.apply(change)
        worklog.keep_bound(checkout)
    return report
