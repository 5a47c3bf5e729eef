"""Why a file is as it is: the entries that belong to it, and the turns that changed it."""

from contextlib import suppress
from typing import Any, NamedTuple

from gitproj.errors import GitError
from gitproj.git.renames import earlier_names
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import oldest_first
from gitproj.memory.view import is_closed
from gitproj.recall import past
from gitproj.recall.files import belonging_to
from gitproj.recall.search import all_lines
from gitproj.state import belonging
from gitproj.store.entry import Entry


class Why(NamedTuple):
    path: str
    earlier_names: list[str]
    # Standing ones first.
    entries: list[Entry]
    # Log lines, newest first, each with what was asked and answered.
    turns: list[Entry]

    def as_json(self) -> dict[str, Any]:
        entries = [entry.as_json() for entry in self.entries]
        turns = [line.as_json() for line in self.turns]
        return {"path": self.path, "earlier_names": self.earlier_names, "entries": entries, "turns": turns}


def why(checkout: Checkout, path: str) -> Why:
    """`path` is a file or a folder, relative to the root."""
    view = checkout.view()
    earlier = []
    if checkout.repo:
        with suppress(GitError):
            earlier = earlier_names(checkout.git, path)
    names = [path, *earlier]
    found = [entry for name in names for entry in belonging_to(view, name)]
    found += view.by_keys(belonging.keys_under(view.index, path)).values()
    found += filter(None, [view.replacement_of(entry) for entry in found if entry.replaced_by])
    entries = sorted(dict.fromkeys(found), key=is_closed)

    # The turns know of work in other worktrees and on other branches, whose lines this checkout does not have.
    private = past.lines_of(view, (turn for name in names for turn in checkout.turns.naming(name)))
    lines = {(line.session, line.turn or line.id): line for line in (*private, *all_lines(checkout, view))}
    touching = [line for line in lines.values() if any(worklog.touches(line, name) for name in names)]
    return Why(path, earlier, entries, with_requests(checkout, oldest_first(touching)[::-1]))
