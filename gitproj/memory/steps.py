"""Steps: the todos that a checklist made. Each belongs to a branch."""

from contextlib import suppress
from typing import NamedTuple

from gitproj.errors import GitError
from gitproj.git.reflog import branch_tips
from gitproj.git.repo import trusted_tips
from gitproj.memory.branches import SHARED_NAMES, Branch
from gitproj.memory.checkout import Checkout
from gitproj.memory.trust import named_branches
from gitproj.store.entry import Entry


class Todos(NamedTuple):
    # All but the private steps of other branches, and those that are left over.
    here: list[Entry]
    # Steps whose branch was merged or deleted.
    left_over: list[Entry]
    # Steps of branches that are still at work.
    elsewhere: list[Entry]

    def listed(self) -> list[Entry]:
        return self.here + self.left_over


def sort_out(checkout: Checkout, todos: list[Entry]) -> Todos:
    """Open todos, by where they belong."""
    if not checkout.repo or not any(todo.is_step for todo in todos):
        return Todos(todos, [], [])
    branch = checkout.branch()
    found = Todos([], [], [])
    others: list[Entry] = []
    for todo in todos:
        if todo.is_step and not branch.has(todo):
            others.append(todo)
        else:
            found.here.append(todo)
    at_work: dict[str, Branch] = {}
    published: set[str] = set()
    if others:
        with suppress(GitError):
            published = checkout.git_index.tracked("todos")
            at_work = _at_work(checkout)
    for step in others:
        # For a published one this clone's branches do not count, so that all clones of a commit agree.
        is_published = step.file in published
        if is_published and step.branch in SHARED_NAMES:
            found.here.append(step)
        elif not is_published and any(other.has(step) for other in at_work.values()):
            found.elsewhere.append(step)
        else:
            found.left_over.append(step._replace(left_over=True))
    return found


def _at_work(checkout: Checkout) -> dict[str, Branch]:
    """The local branches that have not been merged."""
    git = checkout.git
    named = named_branches()
    targets = trusted_tips(git, named) or [checkout.head().commit]
    merged = branch_tips(git, merged_into=[commit for commit in targets if commit])
    found = {}
    for name in branch_tips(git):
        branch = Branch(git, checkout.repo, name)
        if name not in merged or name in (*SHARED_NAMES, *named) or branch.is_unused:
            found[name] = branch
    return found
