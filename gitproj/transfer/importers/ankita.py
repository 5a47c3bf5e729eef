"""Ankita's `projects.json`."""

import os
from typing import Any

from gitproj import text as texts
from gitproj.errors import BadFile, GitprojError
from gitproj.store.entry import Entry, Kind, Source, checked_id
from gitproj.text import ON
from gitproj.transfer.importers.batch import Batch, text_of, time_of

_LISTS = {
    "conventions": Kind.NOTE,
    "notes": Kind.NOTE,
    "decisions": Kind.DECISION,
    "worklog": Kind.WORKLOG,
    "todos": Kind.TODO,
}


def _choose(path: str, projects: Any, root: str, name: str | None) -> dict[str, Any]:
    if not isinstance(projects, list) or not all(isinstance(project, dict) for project in projects):
        raise BadFile(f"{path}: `projects` must be a list of objects")
    for project in projects:
        place = os.path.expanduser(str(project.get("path")).replace("\0", ""))
        named = name and texts.key(name) in (texts.key(str(project.get("name"))), texts.key(str(project.get("id"))))
        if named or (not name and os.path.isabs(place) and os.path.realpath(place) == root):
            return dict(project)
    names = ", ".join(str(project.get("name")) for project in projects) or "none"
    wanted = f"is called {name!r}" if name else f"has the path {root}"
    raise GitprojError(f"no project in {path} {wanted}; it has: {names}", "choose one with --name")


def _source(record: dict[str, Any], name: str) -> Source | None:
    tag = record.get(name)
    if not isinstance(tag, dict) or not text_of(tag, "kind").startswith("auto"):
        return None
    return Source(*(checked_id(text_of(tag, key) or "unknown", f"`{key}`") for key in ("kind", "sessionId", "turnId")))


def read(path: str, data: dict[str, Any], root: str, name: str | None) -> Batch:
    project, batch = _choose(path, data["projects"], root, name), Batch("Ankita")
    with batch.record(f"{path}: summary"):
        owner = text_of(project, "id")
        if summary := text_of(project, "summary"):
            batch.add(Entry(batch.id_for(owner, "summary"), Kind.NOTE, "", summary, pinned=True))
    for section, kind in _LISTS.items():
        if not isinstance(records := project.get(section) or [], list):
            raise BadFile(f"{path}: `{section}` must be a list")
        for number, value in enumerate(records, 1):
            with batch.record(f"{path}: {section}, record {number}"):
                record = {"text": value} if isinstance(value, str) else value
                text, at = text_of(record, "text"), time_of(record, "at")
                entry = Entry(batch.id_for(owner, section, at, texts.key(text)), kind, at, text)
                entry = entry._replace(pinned=section == "conventions").tagged(_source(record, "source"))
                done = kind == Kind.TODO and text_of(record, "done").lower() in ON
                batch.add_todo(entry, done, time_of(record, "doneAt"), _source(record, "doneSource"))
    return batch
