"""beads' `issues.jsonl`, and what `bd list --json` prints."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from gitproj.store.entry import Entry, Kind
from gitproj.transfer.importers import statuses
from gitproj.transfer.importers.batch import (
    MAX_CHARACTERS,
    SUPERSEDED,
    Batch,
    facts,
    flag_of,
    list_of,
    paragraphs,
    spelled,
    text_of,
    time_of,
)

FORMAT = "beads"
_SECTIONS = {"design": "Design", "acceptance_criteria": "Acceptance criteria", "notes": "Notes"}
_FACTS = {
    "labels": "Labels",
    "assignee": "Assignee",
    "due_at": "Due",
    "defer_until": "Deferred until",
    "external_ref": "See",
    "close_reason": "Closed",
}
# The holder of a dependency comes before the label, and the issue that it names after.
_DEPENDENCIES = {"blocks": "Blocked by", "parent-child": "Part of", "supersedes": "Supersession"}
# Kinds of record that agents coordinate with. They are not work.
_MACHINERY = ("message", "agent", "role", "rig", "event", "gate")


class _Version(NamedTuple):
    updated: str
    place: int


class _Dependency(NamedTuple):
    type: str
    ref: str


def records_in(value: Any) -> list[Any] | None:
    """The records of a JSON document, if it is beads': one, an array, or an array in `data` or `issues`."""
    for wrapper in ("data", "issues"):
        if isinstance(value, dict) and "id" not in value and isinstance(value.get(wrapper), dict | list):
            value = value[wrapper]
    records = value if isinstance(value, list) else [value]
    return records if all(map(is_record, records[:1])) else None


def is_record(value: Any) -> bool:
    """GitHub's and GitLab's issues have a title too, but a `state` where beads has a `status`."""
    return isinstance(value, dict) and bool(value.keys() & {"title", "_type", "_schema"}) and "state" not in value


def read(path: Path, records: list[Any], *, are_lines: bool) -> Batch:
    """To save memory, a line is parsed once to choose and once to convert it, and `records` is used up."""
    batch = Batch(FORMAT)
    batch.whole = are_lines  # a listing has no comments

    def where(index: int) -> str:
        unit = "line" if are_lines else "record"
        return f"{path}: {unit} {index + 1}"

    def record_at(index: int) -> Any:
        return json.loads(records[index]) if are_lines else records[index]

    newest: dict[tuple[str, str], _Version] = {}
    for index in range(len(records)):
        if are_lines and not records[index].strip():
            continue
        with batch.record(where(index)):
            record = record_at(index)
            if text_of(record, "_schema") and "id" not in record:
                continue
            if (shape := text_of(record, "_type") or "issue") not in ("issue", "memory"):
                batch.skip(f"is a record of the type {shape[:40]!r}")
                continue
            naming = "key" if shape == "memory" else "id"
            if not (name := text_of(record, naming)):
                raise ValueError(f"it has no `{naming}`")
            version = _Version(_updated(record), index)
            if rival := newest.get((shape, name)):
                older, version = sorted([rival, version])
                batch.skip("takes its place", f"a newer record of {name}", where(older.place))
            newest[shape, name] = version
    for (shape, name), version in newest.items():
        with batch.record(where(version.place)):
            add = _add_memory if shape == "memory" else _add_issue
            add(batch, name, record_at(version.place))
        records[version.place] = None
    batch.link_decisions()
    return batch


def _updated(record: dict[str, Any]) -> str:
    return time_of(record, "updated_at") or time_of(record, "created_at")


def _add_memory(batch: Batch, key: str, record: dict[str, Any]) -> None:
    note_id = batch.id_for(FORMAT, "memory", key)
    batch.add_record(Entry(note_id, Kind.NOTE, time_of(record, "created_at"), text_of(record, "value"), ref=key))


def _why_not_kept(record: dict[str, Any], status: str, issue_type: str) -> str:
    if status == "tombstone":
        return "was deleted (a tombstone)"
    is_wisp = any(flag_of(record, name) for name in ("ephemeral", "wisp", "wisp_plane"))
    if is_wisp or text_of(record, "storage_class") == "ephemeral":
        return "is ephemeral"
    if flag_of(record, "is_template"):
        return "is a template"
    return f"is of the type {issue_type}, which is not work" if issue_type in _MACHINERY else ""


def _add_issue(batch: Batch, ref: str, record: dict[str, Any]) -> None:
    entry_id = batch.id_for(FORMAT, ref)
    status = statuses.words(text_of(record, "status"))
    issue_type = text_of(record, "issue_type").lower()
    if why := _why_not_kept(record, status, issue_type):
        batch.skip(why, ref)
        batch.gone.add(entry_id)
        return
    done = status in statuses.DONE
    entry = Entry(entry_id, Kind.TODO, time_of(record, "created_at"), text_of(record, "title"), ref=ref)
    entry = entry._replace(description=_description(batch, record, status, issue_type))
    if issue_type == "decision":
        entry = entry._replace(kind=Kind.DECISION, withdrawn=_withdrawn(batch, ref, record, done))
    elif status == "pinned":
        entry = entry._replace(kind=Kind.NOTE, pinned=True)
    else:
        priority = statuses.priority(typed := text_of(record, "priority"))
        if typed and priority is None:
            batch.skip("is not one from 0 to 4", f"the priority {typed[:40]!r}")
        entry = entry._replace(priority=priority, in_progress=status in statuses.IN_PROGRESS)
    batch.add_record(entry, done, time_of(record, "closed_at") or _updated(record))


def _dependencies(record: dict[str, Any]) -> list[_Dependency]:
    """An export has the edges, and `bd show` the issues at their other end."""
    found = []
    for edge in list_of(record, "dependencies"):
        if isinstance(edge, dict):
            edge_type = text_of(edge, "type") or text_of(edge, "dependency_type")
            found.append(_Dependency(edge_type or "blocks", text_of(edge, "depends_on_id") or text_of(edge, "id")))
        else:
            found.append(_Dependency("blocks", spelled(edge)))
    return found


def _withdrawn(batch: Batch, ref: str, record: dict[str, Any], closed: bool) -> str:
    """Closing a decision means that it was made, unless something else says that it fell."""
    reason = text_of(record, "close_reason")
    successors = [text_of(record, "superseded_by"), *re.findall(r"(?i)^super[sc]eded by:? ([\w.-]*\w)", reason)]
    for dependency in _dependencies(record):
        if dependency.type == "supersedes":
            # `bd supersede` closes the old issue and gives it the edge. On an open one, a person meant the reverse.
            if closed:
                successors.append(dependency.ref)
            else:
                batch.supersede(dependency.ref, ref)
    for successor in filter(None, successors):
        batch.supersede(ref, successor)
    if any(successors):
        return SUPERSEDED
    remarks = [text_of(record, "status"), reason]
    # A label must be the very word: `duplicate-detection` is a subject, not a verdict.
    labels = [statuses.words(spelled(label)) for label in list_of(record, "labels")]
    remarks += [label for label in labels if statuses.against(label) == label]
    return next(filter(None, map(statuses.against, remarks)), "")


def _comment(comment: Any) -> str:
    if not isinstance(comment, dict):
        return f"Comment:\n{spelled(comment)}"
    by = spelled([comment.get("author"), spelled(comment.get("created_at"))[:10]])
    heading = f"Comment ({by})" if by else "Comment"
    return f"{heading}:\n{spelled(comment.get('text') or comment.get('body'))}"


def _description(batch: Batch, record: dict[str, Any], status: str, issue_type: str) -> str:
    lines = []
    if issue_type not in ("", "task", "decision"):
        lines.append(f"Type: {issue_type}")
    if status not in ("", "open", "closed", "in progress"):
        lines.append(f"Status: {status}")
    lines += facts(record, _FACTS).splitlines()
    for dependency in _dependencies(record):
        label = _DEPENDENCIES.get(dependency.type) or dependency.type.replace("-", " ").capitalize()
        lines.append(f"{label}: {dependency.ref}")
    sections = [f"{label}:\n{part}" for name, label in _SECTIONS.items() if (part := text_of(record, name))]
    parts = [text_of(record, "description"), *sections, "\n".join(lines)]
    room = MAX_CHARACTERS - len(text_of(record, "title")) - len(paragraphs(*parts))
    comments = list_of(record, "comments")
    for number, comment in enumerate(map(_comment, comments), 1):
        room -= len(comment) + len("\n\n")
        if room < 0:
            batch.skip("do not fit in one entry", f"comments {number} to {len(comments)}")
            break
        parts.append(comment)
    if not comments and text_of(record, "comment_count") not in ("", "0"):
        batch.skip("are not in a listing; `bd export` has them", "its comments")
    return paragraphs(*parts)
