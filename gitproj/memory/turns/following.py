"""A checklist's steps follow their session to another branch, and to another worktree."""

from collections.abc import Container, Iterable
from contextlib import suppress

from gitproj.errors import GitprojError
from gitproj.git.repo import Head
from gitproj.memory.branches import Branch
from gitproj.memory.checklist import Item, Side, matching_key
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import View
from gitproj.store.entry import Entry
from gitproj.store.render import File, entry_file


class Following:
    """The session's private steps that come along: to a branch made since, or to one where it lists them again."""

    def __init__(self, checkout: Checkout, session: str, branch: Branch, items: Iterable[Item]) -> None:
        self.checkout = checkout
        self.session = session
        self.branch = branch
        self.sides = {matching_key(item.text): item.side for item in items}

    def _among(self, owner: Checkout, view: View, sides: Container[Side]) -> list[Entry]:
        found = [
            step
            for step in view.steps()
            if step.session == self.session and (owner is not self.checkout or not self.branch.has(step))
            if self.branch.is_newer_than(step.at) or self.sides.get(matching_key(step.text)) in sides
        ]
        published = owner.git_index.tracked("todos") if found else ()
        return [step for step in found if step.file not in published and not view.is_stale([step])]

    def here(self, view: View) -> list[Entry]:
        return self._among(self.checkout, view, [Side.OPEN]) if self.branch.name else []

    def elsewhere(self) -> dict[Checkout, list[Entry]]:
        """By the worktree that holds them. One that the checklist closes comes too, to be closed here."""
        checkout = self.checkout
        found = {}
        for key in checkout.records.checkouts_of(self.session):
            owner = checkout.sibling(key or checkout.project.root)
            if owner is not checkout and owner.root in checkout.other_roots():
                with suppress(GitprojError):  # one worktree's trouble is not another's
                    if steps := self._among(owner, owner.glance(), list(Side)):
                        found[owner] = steps
        return found

    def moved(self, step: Entry, head: Head) -> File:
        now = self.checkout.new_entry(step.kind, step.text, head)
        return entry_file(step._replace(at=now.at, branch=now.branch, commit=now.commit))

    def bring_from_elsewhere(self, head: Head, wait: float) -> bool:
        """Call under the lock. Returns whether there were any."""
        found = self.elsewhere()
        for owner, steps in found.items():
            arriving = Change()
            leaving = Change()
            with owner.locked(wait):
                for step in steps:
                    arriving.add(self.moved(step, head))
                    leaving.replace(step.file, None)
                self.checkout.apply(arriving)
                owner.apply(leaving)
        return bool(found)
