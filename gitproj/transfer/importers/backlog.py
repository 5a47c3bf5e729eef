"""Backlog.md's folder of tasks, decisions and documents."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gitproj import text as texts
from gitproj.errors import BadFile
from gitproj.store.entry import Entry, Kind, derived_id
from gitproj.transfer.importers import decisions, frontmatter, statuses
from gitproj.transfer.importers.batch import Batch, facts, list_of, paragraphs, read_text, spelled, text_of, time_of
from gitproj.transfer.importers.document import Document, documents_in
from gitproj.transfer.sources import BACKLOG_ROOT_CONFIG

FORMAT = "Backlog.md"
_CONFIGS = ("config.yml", "config.yaml")
_KINDS = {"tasks": Kind.TODO, "completed": Kind.TODO, "decisions": Kind.DECISION, "docs": Kind.NOTE}
_LEFT_OUT = {"drafts": "is a draft", "archive": "is archived", "milestones": "is a milestone"}
_FACTS = {
    "labels": "Labels",
    "tags": "Tags",
    "assignee": "Assignee",
    "reporter": "Reporter",
    "milestone": "Milestone",
    "due_date": "Due",
    "dependencies": "Blocked by",
    "parent_task_id": "Part of",
    "references": "See",
    "documentation": "Documentation",
    "modified_files": "Files",
}


class Backlog(NamedTuple):
    folder: Path
    config: dict[str, Any]


def is_record(document: Document) -> bool:
    """Whether its front matter is that of a task, a decision or a document of Backlog.md's."""
    has_id = re.fullmatch(r"[A-Za-z][\w-]*-\d+(\.\d+)*", document.field("id"))
    is_named_so = re.match(r"(?i)(task|decision|doc)-\d", document.field("id"))
    return bool(has_id and document.field("title") and (is_named_so or "created_date" in document.fields))


def _config(path: Path) -> dict[str, Any]:
    try:
        return frontmatter.mapping(read_text(path)) if path.is_file() else {}
    except ValueError as error:
        raise BadFile(f"{path}: {error}") from None


def _holds_records(folder: Path) -> bool:
    for name in ("tasks", "completed", "decisions"):
        for path in (folder / name).glob("*.md"):
            with suppress(ValueError, BadFile):
                if not path.is_symlink() and is_record(Document(path, read_text(path))):
                    return True
    return False


def find(path: Path) -> Backlog | None:
    """`path` may be the folder itself, or the repository that holds it."""
    root_config = _config(path / BACKLOG_ROOT_CONFIG)
    if named := spelled(root_config.get("backlog_directory") or root_config.get("backlogdirectory")):
        folder = path / named.replace("\0", "")
        if not (folder.is_dir() and folder.resolve().is_relative_to(path.resolve())):
            raise BadFile(f"{path / BACKLOG_ROOT_CONFIG}: `backlog_directory` names no folder in {path}")
        return Backlog(folder, root_config)
    for folder in (path / "backlog", path / ".backlog", path):
        has_tasks = (folder / "tasks").is_dir()
        is_backlog = _holds_records(folder)
        if has_tasks or is_backlog:
            config = config_of(folder)
            if is_backlog or ("statuses" in config and "project_name" in config):
                return Backlog(folder, config)
    return None


def config_of(folder: Path) -> dict[str, Any]:
    """The one at the root of the repository comes before the folder's own."""
    for parent in folder.resolve().parents:
        if config := _config(parent / BACKLOG_ROOT_CONFIG):
            return config
        if (parent / ".git").exists():
            break
    return next(filter(None, (_config(folder / name) for name in _CONFIGS)), {})


def _kind_of(document: Document, folder: str) -> Kind:
    if folder in _KINDS:
        return _KINDS[folder]
    if document.field("id").lower().startswith("decision"):
        return Kind.DECISION
    return Kind.TODO if "status" in document.fields else Kind.NOTE


def _with_progress(todo: Entry, status: str, config: dict[str, Any]) -> Entry:
    """A project with words of its own lists them in order, from not begun to finished."""
    listed = [statuses.words(spelled(name)) for name in list_of(config, "statuses")]
    said = statuses.words(status)
    if said in statuses.DONE | statuses.IN_PROGRESS | statuses.WAITING or said not in listed[1:]:
        return todo._replace(done=said in statuses.DONE, in_progress=said in statuses.IN_PROGRESS)
    if said == statuses.words(spelled(config.get("default_status"))):
        return todo
    return todo._replace(done=said == listed[-1], in_progress=said != listed[-1])


def _origin(document: Document, kind: Kind) -> tuple[str, str, str, str]:
    """Ids repeat in real projects, and a task keeps its id and its date when it is renamed or moved."""
    return FORMAT, kind, texts.key(text_of(document.fields, "id")), _created(document)


def _created(document: Document) -> str:
    return time_of(document.fields, "created_date") or time_of(document.fields, "date")


def add(batch: Batch, document: Document, folder: str, config: dict[str, Any]) -> None:
    """`folder` is the name of the one in the backlog that holds the document."""
    fields = document.fields
    kind = _kind_of(document, folder)
    if folder in _LEFT_OUT:
        batch.skip(_LEFT_OUT[folder])
        if folder == "archive":
            with suppress(ValueError):
                batch.gone.add(derived_id(*_origin(document, Kind.TODO), "1"))
        return
    title = text_of(fields, "title")
    if folder == "docs" and document.path.stem.lower() != "readme":
        title = document.title or document.path.stem
    if not title:
        batch.skip("has no front matter with a title")
        return
    body = re.sub(r"(?m)^<!-- [A-Z_:]+ --> *\n?", "", document.body).strip()
    origin = _origin(document, kind) if "id" in fields or kind != Kind.NOTE else (FORMAT, kind, texts.key(title))
    entry = Entry(batch.id_for(*origin), kind, _created(document), title, ref=text_of(fields, "id"))
    labels = _FACTS
    if kind == Kind.DECISION:
        entry = decisions.described(batch, decisions.whole(document), entry, "decision-")
    elif kind == Kind.TODO:
        status = text_of(fields, "status")
        entry = _with_progress(entry, status, config)._replace(priority=statuses.priority(document.field("priority")))
        if statuses.words(status) not in ("to do", "in progress", "done"):
            labels = {"status": "Status"} | labels
        if entry.priority is None:
            labels = {"priority": "Priority"} | labels
    done = entry.done or folder == "completed"
    entry = entry._replace(done=False, description=paragraphs(body, facts(fields, labels)))
    batch.add_record(entry, done, time_of(fields, "updated_date"))


def _ordinal(document: Document) -> float:
    """Its place on the board, if someone has dragged it there."""
    typed = document.field("ordinal")
    return float(typed) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", typed) else math.inf


def read(backlog: Backlog) -> Batch:
    batch = Batch(FORMAT)
    ordinals: dict[str, float] = {}
    for document in documents_in(batch, backlog.folder, known=(*_CONFIGS, BACKLOG_ROOT_CONFIG)):
        folder, *_ = document.path.relative_to(backlog.folder).parts
        with batch.record(document.path):
            if folder in (*_KINDS, *_LEFT_OUT):
                add(batch, document, folder, backlog.config)
                ordinals[str(document.path)] = _ordinal(document)
            else:
                batch.skip("is in none of Backlog.md's folders")
    batch.link_decisions()
    board = sorted((entry for entry in batch.entries if entry.order), key=lambda e: ordinals[batch.places[e.id]])
    orders = {entry.id: order for order, entry in enumerate(board, 1)}
    batch.entries = [entry._replace(order=orders.get(entry.id, 0)) for entry in batch.entries]
    return batch
