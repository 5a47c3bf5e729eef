"""Importing other tools' memory, and gitproj's own export. All is read and checked before anything is written."""

import json
import re
from contextlib import suppress
from pathlib import Path

from gitproj.errors import BadFile
from gitproj.transfer.importers import ankita, backlog, beads, exported, markdown
from gitproj.transfer.importers.batch import Batch, read_text
from gitproj.transfer.importers.merge import Imported, import_batch
from gitproj.transfer.sources import BACKLOG_ROOT_CONFIG

__all__ = ["Batch", "Imported", "import_batch", "read"]

_JSON_START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+(?:\{|\]\s*+\Z))')


def read(path: str, root: str, name: str | None = None) -> Batch:
    """Tell the format by the content, and read it. `name` picks one of the projects in an Ankita file."""
    source = Path(path)
    if source.name == BACKLOG_ROOT_CONFIG and (found := backlog.find(source.parent)):
        return backlog.read(found)
    return _read_folder(source, root, name) if source.is_dir() else _read_file(source, root, name)


def _read_folder(folder: Path, root: str, name: str | None) -> Batch:
    if found := backlog.find(folder):
        batch = backlog.read(found)
        taken = found.folder
    elif file := _tools_file(folder):
        batch = _read_file(file, root, name)
        taken = file
    else:
        return markdown.read_folder(folder)
    if taken != folder and folder.resolve().name != ".beads":
        for other in sorted(folder.iterdir()):
            is_plumbing = other.name == BACKLOG_ROOT_CONFIG or (other.name.startswith(".") and other.name != ".beads")
            if not (is_plumbing or taken.is_relative_to(other)):
                batch.skip(f"lies outside {taken.relative_to(folder)}; import it by itself", where=other)
    return batch


def _tools_file(folder: Path) -> Path | None:
    for name in (".beads/issues.jsonl", "issues.jsonl"):
        if (folder / name).is_file():
            return folder / name
    with suppress(OSError, BadFile, ValueError, RecursionError):
        if ankita.is_projects_file(json.loads(read_text(folder / "projects.json"))):
            return folder / "projects.json"
    return None


def _read_file(path: Path, root: str, name: str | None) -> Batch:
    text = read_text(path)
    if not _JSON_START.match(text):
        if markdown.is_readable(path, text):
            return markdown.read_file(path, text)
        if path.suffix.lower() not in (".json", ".jsonl"):
            raise _unknown(path)
    if _is_json_lines(path, text):
        lines = text.split("\n")
        del text  # it may be 50 MB
        return beads.read(path, lines, are_lines=True)
    try:
        value = json.loads(text)
    except RecursionError:
        raise BadFile(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise BadFile(f"{path} is not valid JSON: {error}") from None
    del text
    if isinstance(value, dict) and "gitproj" in value:
        return exported.read(path, value)
    if ankita.is_projects_file(value):
        return ankita.read(path, value, root, name)
    if (records := beads.records_in(value)) is not None:
        return beads.read(path, records, are_lines=False)
    raise _unknown(path)


def _is_json_lines(path: Path, text: str) -> bool:
    """Whether it has a record of beads' to a line. Where the first line is broken, only the suffix can tell."""
    found = re.search(r"\S.*", text)
    first_line = found.group() if found else ""
    try:
        value = json.loads(first_line)
    except ValueError, RecursionError:
        return path.suffix.lower() == ".jsonl" and first_line.strip() not in ("{", "[")
    return beads.is_record(value)


def _unknown(path: Path) -> BadFile:
    return BadFile(f"{path} is in no format that gitproj imports", "`gitproj import --help` lists them")
