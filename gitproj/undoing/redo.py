"""Redo: put the last undo back."""

from contextlib import suppress

from gitproj.errors import GitprojError, StateError
from gitproj.git.history import refs_containing
from gitproj.memory import scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.state.undos import Place
from gitproj.store.entry import Entry
from gitproj.store.parse import parse_file
from gitproj.store.render import entry_file
from gitproj.undoing.plan import Undone


def redo(asking: Checkout) -> Undone:
    """The entries stay hidden until the last step, so a killed redo can be run again."""
    asking.records.require_writable()
    if not (last := asking.undos.last(asking.key)):
        raise GitprojError("there is nothing to redo", "`gitproj redo` puts back what `gitproj undo` took here")
    ids = asking.undos.undone_ids(last.number)
    others = {other.key: other for other in asking.siblings(one.checkout for one in last.record.places)}
    # The entries of a worktree that is gone come back here. Every place is checked before any is changed.
    work = [(others.get(place.checkout, asking), place) for place in last.record.places]
    work = [(checkout, _fitted(checkout, place, ids)) for checkout, place in work]
    for checkout, place in work:
        _put_back(checkout, place, ids)
    with suppress(StateError):  # another user of this checkout may own the ledger
        asking.ledger.forget_undone(ids)
    asking.turns.show(last.number)
    asking.undos.forget(last.number)
    for checkout in (asking, *others.values()):
        with checkout.writing():
            worklog.keep_bound(checkout)
    return Undone.of(last.record)


def _fitted(checkout: Checkout, place: Place, ids: set[str]) -> Place:
    """The place as it applies to the branch that is checked out now. Raises if the redo belongs on another."""
    head = checkout.head()
    same_branch = checkout.branch().owns(place.branch, place.commit, place.at)
    if not checkout.repo or not place.files or (same_branch and (head.branch or head.commit == place.commit)):
        return place

    def concerns(entry: Entry) -> bool:
        return entry.id in ids or not ids.isdisjoint(entry.hides)

    elsewhere = scrub.in_commits(checkout, ["--branches", "--not", "HEAD"], ids, concerns)
    branches = refs_containing(checkout.git, {version.commit for version, _ in elsewhere}, "refs/heads/")
    if branches and checkout.key == place.checkout:
        branch = place.branch if place.branch in branches else branches[0]
        cause = f"what the last undo took belongs to commits of {branch}, which this branch does not have"
        raise GitprojError(cause, f"run `git switch {branch}` in {checkout.root}, then `gitproj redo` again")
    # What this branch never had comes back as private entries.
    had = {file.name for _, file in scrub.in_commits(checkout, ["HEAD"], ids)}
    return place._replace(tracked=[name for name in place.tracked if name in had])


def _put_back(checkout: Checkout, place: Place, ids: set[str]) -> None:
    with checkout.writing() as memory:
        # What undo left in place needs no putting back, unless a rewrite took it. Any other change to it was meant.
        taken = ids - scrub.held_by(checkout, ["HEAD"], set(place.left))
        change, to_stage = _restoration(checkout, memory, place, taken)
        notices = [entry for entry in memory.scan.entries if not ids.isdisjoint(entry.hides)]
        change.removes += [notice.file for notice in notices]
        if rest := {entry_id for notice in notices for entry_id in notice.hides} - ids:
            others = scrub.undone_record(checkout, rest)
            change.writes.append(others)
            to_stage.add(others.name)
        checkout.apply(change)
        if checkout.repo:
            index = checkout.git_index
            index.stage(to_stage | {name for name in index.modified() if name.startswith("undone/")})


def _restoration(checkout: Checkout, memory: Memory, place: Place, ids: set[str]) -> tuple[Change, set[str]]:
    """The change that brings the files back, and the names whose place in the index goes back with them."""
    change = Change()
    to_stage = set()
    doomed = scrub.automatic_among(ids)
    present = {entry.id for entry in memory.scan.entries}
    for name, saved in place.files.items():
        old = parse_file(name, saved.encode("latin-1"))
        left = scrub.scrubbed(old, doomed)
        if left is old:
            continue
        now = checkout.store.read_bytes(name)
        as_undo_left_it = checkout.store.read_bytes(left.name) == left.data if left else now is None
        if now == old.data or as_undo_left_it:
            name_now = left.name if left else name
            change.replace(name_now, old)
            if name in place.tracked:
                to_stage |= {name, name_now}
        else:
            missing = [entry for entry in old.entries if doomed(entry) and entry.id not in present]
            change.writes += [entry_file(entry, by_content=True) for entry in missing]
    return change, to_stage
