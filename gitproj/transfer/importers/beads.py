"""beads' `issues.jsonl`."""

import json
from collections.abc import Iterable
from typing import Any

from gitproj.store.entry import Entry, Kind
from gitproj.transfer.importers.batch import Batch, text_of, time_of

_PARTS = {
    "description": "",
    "design": "Design:\n",
    "acceptance_criteria": "Acceptance criteria:\n",
    "notes": "Notes:\n",
}


def read(path: str, lines: Iterable[str], unit: str) -> Batch:
    batch = Batch("beads")
    newest: dict[tuple[bool, str], tuple[str, str, Any]] = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            with batch.record(where := f"{path}: {unit} {number}"):
                record = json.loads(line)
                is_memory = text_of(record, "_type") == "memory"
                if not (name := text_of(record, "key" if is_memory else "id")):
                    raise ValueError(f"it has no `{'key' if is_memory else 'id'}`")
                versions = [newest[is_memory, name]] if (is_memory, name) in newest else []
                versions.append((time_of(record, "updated_at") or time_of(record, "created_at"), where, record))
                *older, newest[is_memory, name] = sorted(versions, key=lambda version: version[0])
                batch.skipped += [f"{place}: a newer record has the id {name}" for _, place, _ in older]
    for (is_memory, name), (updated, where, record) in newest.items():
        with batch.record(where):
            at, status = time_of(record, "created_at"), text_of(record, "status").lower()
            if is_memory:
                value = text_of(record, "value")
                batch.add(Entry(batch.id_for("memory", name), Kind.NOTE, at, value, description=f"key: {name}"))
            elif status == "tombstone":
                batch.skip(f"{name} was deleted (a tombstone)")
            else:
                kind = Kind.DECISION if text_of(record, "issue_type").lower() == "decision" else Kind.TODO
                parts = [label + part for key, label in _PARTS.items() if (part := text_of(record, key))]
                entry = Entry(batch.id_for(name), kind, at, text_of(record, "title"), description="\n\n".join(parts))
                batch.add_todo(entry, kind == Kind.TODO and status == "closed", time_of(record, "closed_at") or updated)
    return batch
