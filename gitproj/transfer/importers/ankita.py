"""Ankita's `projects.json`."""

import os
from pathlib import Path
from typing import Any

from gitproj import text as texts
from gitproj.errors import BadFile, GitprojError
from gitproj.store.entry import Entry, Kind, Source, checked_id
from gitproj.transfer.importers.batch import Batch, flag_of, list_of, spelled, text_of, time_of

FORMAT = "Ankita"
_LISTS = {
    "conventions": Kind.NOTE,
    "notes": Kind.NOTE,
    "decisions": Kind.DECISION,
    "worklog": Kind.WORKLOG,
    "todos": Kind.TODO,
}
# Each value becomes a note that starts with the label.
_FACTS = {
    "client": "Client",
    "repo": "Repository",
    "databases": "Database",
    "environments": "Environment",
    "contacts": "Contact",
    "links": "Link",
}
_BOOKKEEPING = ("id", "name", "path", "status", "archived", "createdAt", "lastUsedAt")


def is_projects_file(value: Any) -> bool:
    return isinstance(value, dict) and "projects" in value


def _choose(path: Path, projects: Any, root: str, name: str | None) -> dict[str, Any]:
    if not isinstance(projects, list) or not all(isinstance(project, dict) for project in projects):
        raise BadFile(f"{path}: `projects` must be a list of objects")
    for project in projects:
        if name:
            is_wanted = texts.key(name) in (texts.key(str(project.get(key))) for key in ("name", "id"))
        else:
            # Not pathlib, whose `expanduser` fails on the name of a user who is not on this machine.
            place = os.path.expanduser(texts.storable(str(project.get("path"))).replace("\0", ""))
            is_wanted = os.path.isabs(place) and os.path.realpath(place) == root
        if is_wanted:
            return dict(project)
    names = ", ".join(str(project.get("name")) for project in projects) or "none"
    wanted = f"is called {name!r}" if name else f"has the path {root}"
    raise GitprojError(f"no project in {path} {wanted}; it has: {names}", "choose one with --name")


def _source(record: dict[str, Any], name: str) -> Source | None:
    tag = record.get(name)
    if not isinstance(tag, dict) or not text_of(tag, "kind").startswith("auto"):
        return None
    return Source(*(checked_id(text_of(tag, key) or "unknown", f"`{key}`") for key in ("kind", "sessionId", "turnId")))


def _add_listed(batch: Batch, owner: str, section: str, value: Any) -> None:
    record = {"text": value} if isinstance(value, str) else value
    text = text_of(record, "text")
    at = time_of(record, "at")
    entry = Entry(batch.id_for(FORMAT, owner, section, at, texts.key(text)), _LISTS[section], at, text)
    entry = entry._replace(pinned=section == "conventions").tagged(_source(record, "source"))
    if entry.kind == Kind.TODO:
        entry = entry._replace(ref=text_of(record, "id"))
    batch.add_record(entry, flag_of(record, "done"), time_of(record, "doneAt"), _source(record, "doneSource"))


def _add_fact(batch: Batch, owner: str, section: str, value: Any) -> None:
    words = spelled(value)
    note = Entry(batch.id_for(FORMAT, owner, section, *sorted(texts.key(words).split(", "))), Kind.NOTE, "")
    # An address book is not for a repository's history.
    batch.add_record(note._replace(text=words and f"{_FACTS[section]}: {words}", personal=section == "contacts"))


def read(path: Path, data: dict[str, Any], root: str, name: str | None) -> Batch:
    project = _choose(path, data["projects"], root, name)
    batch = Batch(FORMAT)
    with batch.record(f"{path}: summary"):
        owner = text_of(project, "id")
        if summary := text_of(project, "summary"):
            batch.add_record(Entry(batch.id_for(FORMAT, owner, "summary"), Kind.NOTE, "", summary, pinned=True))
    for section in (*_LISTS, *_FACTS):
        if section in _LISTS and not isinstance(project.get(section) or [], list):
            raise BadFile(f"{path}: `{section}` must be a list")
        add = _add_listed if section in _LISTS else _add_fact
        for number, value in enumerate(list_of(project, section), 1):
            with batch.record(f"{path}: {section}, record {number}"):
                add(batch, owner, section, value)
    for key, value in project.items():
        if value and key not in (*_LISTS, *_FACTS, *_BOOKKEEPING, "summary"):
            batch.skip("is not a field that gitproj knows", f"`{key[:40]}`", path)
    return batch
