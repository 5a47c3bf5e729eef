"""The YAML block at the top of a Markdown file."""

import re
from typing import Any, NamedTuple

from gitproj.store.safeyaml import YamlError, load_items

_MAX_LOOSE_LINES = 200


class Split(NamedTuple):
    # With lower-case names.
    fields: dict[str, Any]
    body: str
    # How many lines of the file come before the body.
    offset: int


def split(text: str) -> Split:
    """Raises ValueError."""
    lines = text.split("\n")
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() == "---":
        for end in range(start + 1, len(lines)):
            if lines[end].rstrip() in ("---", "..."):
                if fields := mapping("\n".join(lines[start + 1 : end])):
                    return Split(fields, "\n".join(lines[end + 1 :]), end + 1)
                break
    return Split({}, text, 0)


def mapping(text: str) -> dict[str, Any]:
    """Empty if `text` is not one. People and tools leave `@name` and `a: b` unquoted, which is forgiven."""
    try:
        value = next((item.value for item in load_items(text)), None)
    except YamlError:
        if re.search(r"(?m)^<<<<<<< ", text):
            raise
        value = dict(map(_loose_field, re.findall(r"(?m)^[\w-]+:.*(?:\n[ \t-].*)*", text)[:_MAX_LOOSE_LINES]))
    is_mapping = isinstance(value, dict) and not text.lstrip().startswith("- ")
    return {name.lower(): inner for name, inner in value.items()} if is_mapping and value else {}


def _loose_field(typed: str) -> tuple[str, Any]:
    """One field as YAML reads it by itself; else as it was typed."""
    name, _, value = typed.partition(":")
    try:
        return name, load_items(typed)[0].value[name]
    except YamlError, TypeError, KeyError:
        return name, value.strip()
