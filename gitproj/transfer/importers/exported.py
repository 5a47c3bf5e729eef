"""gitproj's own `export --json`."""

from pathlib import Path
from typing import Any

from gitproj.errors import BadFile
from gitproj.memory.rules import SHOWN_KINDS
from gitproj.store.entry import Kind
from gitproj.store.parse import entry_from
from gitproj.store.safeyaml import MAX_DEPTH, Bare
from gitproj.transfer.export import FORMAT
from gitproj.transfer.importers.batch import Batch, text_of

NAME = "gitproj export"


def _as_typed(value: Any, depth: int = 1) -> Any:
    """JSON's numbers and booleans, as the YAML reader would have given them."""
    if depth >= MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {name: _as_typed(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [_as_typed(inner, depth + 1) for inner in value]
    return Bare(str(value).lower()) if isinstance(value, int | float) else value


def read(path: Path, export: dict[str, Any]) -> Batch:
    if export["gitproj"] not in (FORMAT, str(FORMAT)):
        raise BadFile(
            f"{path} has export format {export['gitproj']!r:.20}; this gitproj reads {FORMAT}", "upgrade gitproj"
        )
    if not isinstance(export.get("entries"), list):
        raise BadFile(f"{path}: `entries` must be a list")
    batch = Batch(NAME)
    for number, record in enumerate(export["entries"], 1):
        with batch.record(f"{path}: entry {number}"):
            if (kind := text_of(record, "kind")) not in (*SHOWN_KINDS, Kind.CLOSING):
                raise ValueError(f"{kind[:40]!r} is not a kind of entry")
            entry, secrets = entry_from(_as_typed(record.get("entry")), Kind(kind), "")
            batch.secrets += secrets
            batch.add(entry)
    return batch
