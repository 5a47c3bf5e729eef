"""Where other tools keep a project's memory. It only looks for names, so that `track` can afford to ask."""

import os
import re
from pathlib import Path
from typing import NamedTuple

BACKLOG_ROOT_CONFIG = "backlog.config.yml"
_DECISION_FOLDERS = [
    f"{parent}{name}"
    for parent in ("", "doc/", "docs/", "doc/architecture/", "docs/architecture/")
    for name in ("adr", "adrs", "decisions")
]
# By the pattern that finds it under a root. What is imported is the match, or the folder `up` levels above it.
_PLACES = (
    (".beads/issues.jsonl", 0, "beads issues"),
    (BACKLOG_ROOT_CONFIG, 0, "Backlog.md tasks"),
    ("backlog/tasks/*.md", 2, "Backlog.md tasks"),
    (".backlog/tasks/*.md", 2, "Backlog.md tasks"),
    *((f"{folder}/*.md", 1, "decision records") for folder in _DECISION_FOLDERS),
    ("todo.md", 0, "a todo list"),
    ("todos.md", 0, "a todo list"),
    ("tasks.md", 0, "a todo list"),
    ("memory-bank/*.md", 1, "a memory bank"),
    ("agents.md", 0, "instructions for assistants"),
    ("claude.md", 0, "instructions for assistants"),
    ("gemini.md", 0, "instructions for assistants"),
)


class Source(NamedTuple):
    # What to give `gitproj import` in the root: relative to it, or absolute if it lies elsewhere.
    path: str
    what: str


def _claude_memory(root: str) -> Path:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return home / "projects" / re.sub("[^a-zA-Z0-9]", "-", root) / "memory"


def found_in(root: str) -> list[Source]:
    """What `gitproj import` could bring into the project at `root`."""
    found: list[Source] = []
    for pattern, up, what in _PLACES:
        # A link is passed over, as when CLAUDE.md points at AGENTS.md.
        match = next((path for path in Path(root).glob(pattern, case_sensitive=False) if not path.is_symlink()), None)
        if match and not (up and Source(BACKLOG_ROOT_CONFIG, what) in found):
            place = match.parents[up - 1] if up else match
            found.append(Source(place.relative_to(root).as_posix(), what))
    if any((memory := _claude_memory(root)).glob("*.md")):
        found.append(Source(str(memory), "Claude Code's memory"))
    return found
