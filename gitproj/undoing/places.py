"""Where an undone session's entries are beyond this checkout: in other worktrees, on other branches, on a remote."""

from typing import NamedTuple

from gitproj.git.history import UNPUSHED
from gitproj.memory import scrub
from gitproj.memory.checkout import Checkout
from gitproj.store.entry import Entry
from gitproj.undoing.rewrite import pushed_among


class Exposure(NamedTuple):
    # The entries that a remote has.
    public: set[str]
    # The others that commits of this branch hold.
    unpushed: set[str]


def exposure(checkout: Checkout, ids: set[str]) -> Exposure:
    if not (ids and checkout.repo):
        return Exposure(set(), set())
    committed = scrub.in_commits(checkout, UNPUSHED, ids)
    public = scrub.held_by(checkout, pushed_among(checkout, committed).revisions, ids)
    return Exposure(public, (scrub.automatic_ids(committed) & ids) - public)


def taken_over_elsewhere(asking: Checkout, ids: set[str], loaded: set[str]) -> set[str]:
    """Those entries that a person has edited, kept or closed on another branch or in another worktree.

    `loaded` are the keys of the checkouts that the caller has looked into.
    """

    def is_takeover(entry: Entry) -> bool:
        return not entry.automatic and (entry.closes or entry.id) in ids

    committed = scrub.in_commits(asking, ["--branches", "--remotes", "--not", "HEAD"], ids, is_takeover)
    entries = [entry for _, file in committed for entry in file.entries]
    for other in asking.siblings(asking.undos.all_checkouts() - loaded) if ids else ():
        entries += other.load().without_held().everything()
    return {entry.closes or entry.id for entry in entries if is_takeover(entry)}
