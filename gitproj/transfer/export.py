"""The whole memory as JSON, or its standing part as Markdown."""

from typing import Any

from gitproj import text
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory, oldest_first
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import fields

FORMAT = 1


def _is_for_everyone(entry: Entry) -> bool:
    return not (entry.personal or entry.withdrawn)


def as_json(checkout: Checkout, memory: Memory) -> dict[str, Any]:
    """Each entry as it is stored, with its kind beside it. `gitproj import` reads this."""
    entries = oldest_first(worklog.everything(checkout, memory))
    if checkout.for_assistant:
        left_out = memory.held | {entry.id for entry in entries if not _is_for_everyone(entry)}
        entries = [entry for entry in entries if left_out.isdisjoint([entry.id, entry.closes])]
    return {
        "gitproj": FORMAT,
        "project": checkout.project.name,
        "entries": [{"kind": entry.kind, "entry": fields(entry)} for entry in entries],
    }


def _bullet(entry: Entry, boxed: bool) -> str:
    box = "[ ] " if boxed else ""
    why = f" — {text.markdown(entry.why)}" if entry.why else ""
    return f"- {box}{text.markdown(entry.text)}{why}"


def markdown_sections(sections: dict[str, list[Entry]], boxed: str = "") -> list[str]:
    """A heading and a list for each section that has entries. The one titled `boxed` is a checklist."""
    return [
        f"### {title}\n\n" + "\n".join(_bullet(entry, title == boxed) for entry in entries)
        for title, entries in sections.items()
        if entries
    ]


def as_markdown(checkout: Checkout, memory: Memory) -> str:
    """For AGENTS.md, which is committed and which assistants read."""
    memory = memory.without_held()
    notes = memory.entries(Kind.NOTE)
    sections = {
        "Conventions": [note for note in notes if note.pinned],
        "Decisions": memory.standing(Kind.DECISION),
        "Open todos": memory.standing(Kind.TODO),
        "Notes": [note for note in notes if not note.pinned],
    }
    shown = {title: list(filter(_is_for_everyone, entries)) for title, entries in sections.items()}
    blocks = markdown_sections(shown, boxed="Open todos") or ["Nothing is recorded yet."]
    return "\n\n".join([f"## Project memory: {text.markdown(checkout.project.name)}", *blocks])
