"""Which files an entry belongs to: those that it was put `--on`, and those that its text names."""

import json
import os
import re
from enum import StrEnum

from gitproj.state.database import AMONG
from gitproj.state.index import MemoryIndex, State
from gitproj.text import composed

_WORD = r"[\w@.+~-]++(?:/[\w@.+~\[\]-]*+)*+"
_WITHOUT_EXTENSION = ("Makefile", "Dockerfile", "Gemfile", "Rakefile", "Jenkinsfile", "Procfile", "Justfile")
_MAX_MENTIONS = 50
_MAX_ALTERNATIVES = 50


class How(StrEnum):
    PATH = "path"
    GLOB = "glob"
    MENTION = "mention"


def is_glob(path: str) -> bool:
    return any(mark in path for mark in "*?[{")


def names_of(paths: tuple[str, ...], text: str) -> dict[str, How]:
    """What the index files an entry under."""
    names: dict[str, How] = {}
    if "." in text.rstrip(".") or "/" in text or "file" in text:
        for word in re.findall(_WORD, composed(text)):
            word = word.rstrip(".").removeprefix("./")
            if len(names) < _MAX_MENTIONS and ("." in word or "/" in word or word in _WITHOUT_EXTENSION):
                names[word.rstrip("/")] = How.MENTION
    for path in paths:
        name = composed(path).removeprefix("./").rstrip("/")
        names |= dict.fromkeys(_alternatives(name), How.GLOB) if is_glob(name) else {name: How.PATH}
    return names


def _alternatives(pattern: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`."""
    found = [pattern]
    while len(found) < _MAX_ALTERNATIVES and (braces := re.search(r"\{(?P<choices>[^{},]*+,[^{}]*+)\}", found[0])):
        first = found.pop(0)
        found += [first[: braces.start()] + choice + first[braces.end() :] for choice in braces["choices"].split(",")]
    return found


def _glob_matches(pattern: str, parts: list[str]) -> bool:
    """As in .gitignore: a pattern without a slash matches at any depth, and one that matches a folder takes it all.

    It goes name by name, since the expression that `glob` makes of many stars can take years to fail.
    """
    from fnmatch import fnmatchcase

    # How many of the path's names the pattern so far can stand for.
    reached = {0}
    for piece in pattern.split("/") if "/" in pattern else ["**", pattern]:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {done + 1 for done in reached if done < len(parts) and fnmatchcase(parts[done], piece)}
        if not reached:
            return False
    return True


def with_folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts), 0, -1)]


def keys_for(index: MemoryIndex, root: str, path: str) -> list[int]:
    """The index's keys of the entries that belong to this path, which is relative to the root. The closest first."""
    path = composed(path)
    parts = path.split("/")
    own = with_folders(path)
    # A text may give only the end of a path. Where the root has a file of just that name, it means that one.
    endings = ["/".join(parts[start:]) for start in range(1, len(parts))]
    names = [path, *endings, *own[1:], "."]
    found = []
    for name, how, key in index.rows(f"SELECT name, how, key FROM belongs WHERE name IN {AMONG}", json.dumps(names)):
        if name in own or name == "." or (how == How.MENTION and not os.path.lexists(os.path.join(root, name))):
            found.append((names.index(name), -key))
    found += [(len(names), -key) for key in _keys_of_earlier_names(index, root, path)]
    for pattern, key in index.rows("SELECT name, key FROM belongs WHERE how = 'glob'"):
        if _glob_matches(pattern, parts):
            found.append((len(parts), -key))
    return list(dict.fromkeys(-key for _, key in sorted(found)))


def _keys_of_earlier_names(index: MemoryIndex, root: str, path: str) -> list[int]:
    """An entry stays with its own path for as long as something is there."""
    sql = """WITH RECURSIVE earlier (name) AS (SELECT ?1 UNION SELECT old FROM renames JOIN earlier ON new = name)
             SELECT name FROM earlier WHERE name != ?1"""
    names = {name for earlier in index.column(sql, path) for name in with_folders(earlier)}
    if gone := [name for name in names if not os.path.lexists(os.path.join(root, name))]:
        return index.column(f"SELECT key FROM belongs WHERE how = 'path' AND name IN {AMONG}", json.dumps(gone))
    return []


def followed_paths(index: MemoryIndex) -> list[str]:
    """The paths that entries are on, and those that they are known to have been renamed to."""
    return index.column("SELECT name FROM belongs WHERE how = 'path' UNION SELECT new FROM renames")


def note_renames(index: MemoryIndex, renames: list[tuple[str, str]]) -> None:
    rows = [(composed(old), composed(new)) for old, new in renames if (old + new).isprintable()]
    with index.change():
        index.run_each("REPLACE INTO renames (old, new) VALUES (?, ?)", rows)


def ids_to_give(index: MemoryIndex, keys: list[int]) -> list[str]:
    """Of these entries, the ids of those that stand, and of what replaces the others."""
    sql = f"""SELECT iif(safe_state = {State.STANDING}, id, replaced_by) FROM entries
              WHERE key IN {AMONG} AND safe_state != {State.HIDDEN}"""
    return [name for name in index.column(sql, json.dumps(keys)) if name]


def keys_under(index: MemoryIndex, folder: str) -> list[int]:
    """Of the entries that belong to something inside this folder."""
    if folder == ".":
        return index.column("SELECT DISTINCT key FROM belongs WHERE how != 'mention'")
    sql = "SELECT DISTINCT key FROM belongs WHERE name > ?1 || '/' AND name < ?1 || '0'"
    return index.column(sql, composed(folder))
