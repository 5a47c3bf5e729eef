"""Backlog.md's `backlog/` folder."""

import os
import re

from gitproj import text as texts
from gitproj.store.entry import Entry, Kind
from gitproj.transfer.importers.batch import Batch, read_text, text_of, time_of
from gitproj.transfer.importers.markdown import front_matter, markdown_files

_FOLDERS = {"tasks": Kind.TODO, "completed": Kind.TODO, "decisions": Kind.DECISION}
_DONE = ("done", "complete", "completed", "closed", "finished", "resolved", "cancelled", "canceled", "won't do")


def find_folder(path: str) -> str | None:
    """`path` may be the folder itself, or the repository that holds it."""
    for folder in (os.path.join(path, "backlog"), os.path.join(path, ".backlog"), path):
        named = os.path.basename(os.path.abspath(folder)).lstrip(".") == "backlog"
        if any(os.path.isdir(os.path.join(folder, name)) for name in (_FOLDERS if named else ["tasks"])):
            return folder
    return None


def _last_status(folder: str) -> str:
    """A project with its own words lists them in its config, with the finished state last."""
    path = os.path.join(folder, "config.yml")
    try:
        statuses = front_matter(f"---\n{read_text(path)}\n---")[0].get("statuses") if os.path.isfile(path) else None
    except ValueError:
        return ""
    return texts.key(str(statuses[-1])) if isinstance(statuses, list) and len(statuses) > 1 else ""


def read(folder: str) -> Batch:
    batch, finished = Batch("Backlog.md"), {*_DONE, _last_status(folder)} - {""}
    for name, kind in _FOLDERS.items():
        for path in markdown_files(os.path.join(folder, name)):
            with batch.record(path):
                if os.path.islink(path):
                    batch.skip("it is a symbolic link")
                    continue
                fields, body = front_matter(read_text(path))
                if not (title := text_of(fields, "title")):
                    batch.skip("it has no front matter with a title")
                    continue
                at = time_of(fields, "created_date") or time_of(fields, "date")
                description = re.sub(r"(?m)^<!-- [A-Z_:]+ --> *\n?", "", body).strip()
                # Ids repeat in real projects, and a task keeps its id and date when it is renamed or moved.
                entry_id = batch.id_for(kind, texts.key(text_of(fields, "id")), at)
                done = kind == Kind.TODO and (name == "completed" or texts.key(text_of(fields, "status")) in finished)
                entry = Entry(entry_id, kind, at, title, description=description)
                batch.add_todo(entry, done, time_of(fields, "updated_date"))
    return batch
