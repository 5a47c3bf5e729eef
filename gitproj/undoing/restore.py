"""Bringing back lost entries from their copies in the state folder."""

from pathlib import PurePosixPath
from typing import NamedTuple

from gitproj.errors import GitprojError
from gitproj.git import trees
from gitproj.memory import scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.state import settings
from gitproj.state.copies import Copy, version_of
from gitproj.state.registry import Registered
from gitproj.state.turns import MAX_TURNS
from gitproj.store.entry import Entry, new_id
from gitproj.store.render import File
from gitproj.undoing.missing import Missing, Search


class BroughtIn(NamedTuple):
    entries: list[Entry]
    turns: int


def lost(checkout: Checkout, memory: Memory) -> list[Entry]:
    return [missing.entry for missing in Search(checkout, memory, checkout).lost()]


def restore(checkout: Checkout, *, forget: bool = False) -> list[Entry]:
    """Put the lost entries back, as private ones or as edits. With `forget`, give them up instead.

    What would get in the way of `git stash pop` stays lost.
    """
    checkout.records.require_writable()
    with checkout.writing() as memory:
        found = Search(checkout, memory, checkout).lost()
        if forget:
            _give_up(checkout, found)
        else:
            found = _put_back(checkout, memory, found)
        return [missing.entry for missing in found]


def bring_in(checkout: Checkout, older: Registered) -> BroughtIn:
    """Take over what an older project at this path left in the state folder. That project keeps it too."""
    if checkout.for_assistant:
        raise GitprojError("only a person can bring in another project's memory", "run this in your own terminal")
    if older.id == checkout.project.id:
        raise GitprojError(f"{older.name} is this project", "run `gitproj restore` without --from")
    if older.root != checkout.project.root:
        raise GitprojError(
            f"{older.name} was at {older.root}, not here",
            "to copy entries between projects, use `gitproj export` and `gitproj import`",
        )
    source = Checkout(older)
    checkout.records.require_writable()
    with checkout.writing() as memory:
        entries = [missing.entry for missing in _put_back(checkout, memory, Search(checkout, memory, source).lost())]
        known = {entry.id for entry in worklog.everything(checkout, checkout.load())}
        unwanted = known | source.undos.undone_ids() | checkout.undone_ids() | checkout.ledger.removed_ids()
        lines = [line for line in source.copies.dropped() if line.id not in unwanted]
        checkout.copies.drop(checkout.key, lines, private=True)
        turns = _bring_in_turns(checkout, source) if settings.is_on("handoff") else 0
        return BroughtIn(entries + lines, turns)


def _bring_in_turns(checkout: Checkout, source: Checkout) -> int:
    past = [turn for _revision, _number, turn in source.turns.changed_since(0, MAX_TURNS) if turn]
    brought = 0
    with checkout.turns.change():
        for turn in sorted(past, key=lambda turn: turn.at):
            if not checkout.turns.get(turn.session, turn.turn):
                checkout.turns.save(turn)
                # One that was undone here stays hidden.
                if checkout.turns.get(turn.session, turn.turn):
                    brought += 1
    return brought


def _by_copy(found: list[Missing]) -> dict[Copy, list[Missing]]:
    groups: dict[Copy, list[Missing]] = {}
    for missing in found:
        groups.setdefault(missing.copy, []).append(missing)
    return groups


def _part_of(copy: Copy, group: list[Missing], ids: set[str]) -> File | None:
    """The copy with only these entries."""
    file = File(copy.name, copy.data, group[0].in_file)
    if ids.issuperset(entry.id for entry in file.entries):
        return file
    return scrub.scrubbed(file, lambda entry: entry.id not in ids)


def _give_up(checkout: Checkout, found: list[Missing]) -> None:
    with checkout.records.change():
        for copy, group in _by_copy(found).items():
            others = {entry.id for entry in group[0].in_file} - {missing.entry.id for missing in group}
            checkout.copies.forget(copy.checkout, [copy.name])
            if rest := _part_of(copy, group, others):
                checkout.copies.keep(copy.checkout, [rest])


def _clear_of_the_stash(checkout: Checkout, memory: Memory, found: list[Missing]) -> list[Missing]:
    """git pops a stash over ignored files, but not over an edit, nor over a file that it stashed as untracked."""
    if not found or not checkout.repo:
        return found
    stashed = trees.stashed(checkout.git, checkout.git_index.prefix)
    taken = stashed.untracked | (stashed.changed & checkout.git_index.tracked())
    in_the_way = {entry.id for name in taken for entry in memory.by_file.get(name, ())}
    return [missing for missing in found if missing.copy.name not in taken and missing.entry.id not in in_the_way]


def _under_a_free_name(file: File) -> File:
    from gitproj.store.revise import renamed

    path = PurePosixPath(file.name)
    return renamed(file, str(path.with_stem(f"{path.stem[:100]}-{new_id()}")))


def _put_back(checkout: Checkout, memory: Memory, found: list[Missing]) -> list[Missing]:
    """Returns those that are back."""
    found = _clear_of_the_stash(checkout, memory, found)
    lost_ids = {missing.entry.id for missing in found}
    change = Change()
    # The files as they will be. An older version of a lost entry makes way.
    files: dict[str, File | None] = {}
    # Copies that belong to no checkout, and whose entries this one now has.
    spent = []
    for name in memory.files_holding(lost_ids):
        files[name] = None
        if rest := scrub.scrubbed(checkout.file(memory, name), lambda entry: entry.id in lost_ids):
            files[rest.name] = rest
    for copy, group in _by_copy(found).items():
        wanted = {missing.entry.id for missing in group}
        there = files.get(copy.name, checkout.file(memory, copy.name))
        staying = there.entries if there else ()
        # Where the copy has all that its file still holds, it takes the file's place, with its comments and order.
        is_free = set(map(version_of, staying)) <= set(map(version_of, group[0].in_file))
        if is_free:
            wanted |= {entry.id for entry in staying}
        if file := _part_of(copy, group, wanted):
            file = file if is_free or file.name != copy.name else _under_a_free_name(file)
            files[file.name] = file
            is_whole = len(file.entries) == len(group[0].in_file)
            if copy.checkout != checkout.key and (file.name == copy.name or is_whole):
                spent.append(copy)
    for name, file in files.items():
        change.replace(name, file)
    change.made = [missing.entry for missing in found if missing.entry.automatic]

    def forget_spent_copies() -> None:
        for copy in spent:
            checkout.copies.forget(copy.checkout, [copy.name])

    checkout.apply(change, forget_spent_copies)
    worklog.keep_bound(checkout)
    return found
