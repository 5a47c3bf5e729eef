"""Rewriting and renaming the files that hold an entry."""

from collections.abc import Iterable
from functools import partial

from gitproj.git import history
from gitproj.memory import scrub
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import MAX_FILE_BYTES, File

# git takes two files for a rename when half their bytes are alike. This leaves a margin.
_ALIKE = 0.55


def removal(checkout: Checkout, memory: Memory, entries: list[Entry]) -> Change:
    going = {(entry.kind, entry.id) for entry in entries}
    return scrub.in_work_tree(checkout, memory, lambda entry: (entry.kind, entry.id) in going)


def with_version(file: File, entry: Entry) -> File:
    """The file with this version of the entry, or the same object if it does not hold the entry."""
    from gitproj.store.revise import with_entry

    for old in file.entries:
        if (old.kind, old.id) == (entry.kind, entry.id):
            # An entry that was typed without a time has that of its file, which a blob lacks.
            return with_entry(file, entry._replace(file=file.name, at=old.at))
    return file


def revise(checkout: Checkout, memory: Memory, entry: Entry) -> Entry:
    """Store this version of an entry. No word that it has lost stays in the index."""
    from gitproj.memory import taken_back
    from gitproj.store.revise import renamed

    old = memory.by_kind[entry.kind][entry.id]
    reworded = taken_back.wording(old) != taken_back.wording(entry)
    closings = memory.closings_of([entry.id]) if reworded else []
    ids = {entry.id, *(closing.id for closing in closings)}
    files = {name: with_version(checkout.file(memory, name), entry) for name in memory.files_holding(ids)}
    names = {}
    if reworded:
        names = _mergeable(checkout, files, fitting_names(checkout, memory, [entry, *closings], entry))

    def correction(file: File) -> File:
        revised = with_version(file, entry)
        return renamed(revised, names.get(file.name, revised.name))

    if checkout.repo and (reworded or files.keys() & checkout.git_index.differing_from(checkout.head().commit)):
        scrub.correct_index(checkout, files, ids, correction)
    change = Change()
    for name, file in files.items():
        change.replace(name, renamed(file, names.get(name, file.name)))
    checkout.apply(change, partial(checkout.records.accept, [entry]))
    taken_back.note_edit(checkout, old, entry)
    return entry._replace(file=names.get(old.file, files[old.file].name))


def fitting_names(
    checkout: Checkout, memory: Memory, entries: Iterable[Entry], todo: Entry | None = None
) -> dict[str, str]:
    """New names for those of the entries' files that are named after words which an entry no longer has.

    A closing is named after its todo, as the memory has it unless `todo` is given.
    """
    from gitproj.store.revise import fitting_name

    names: dict[str, str] = {}
    for entry in entries:
        name = fitting_name(entry, todo or memory.by_kind[Kind.TODO].get(entry.closes))
        if name == entry.file or any(name in taken for taken in (memory.by_file, memory.scan.problems, names.values())):
            continue
        # A file that a person made has a name that they chose, however it ends.
        file = checkout.file(memory, entry.file)
        if len(file.entries) == 1 and file.data.startswith(b'id: "'):
            names[entry.file] = name
    return names


def renaming(checkout: Checkout, memory: Memory, names: dict[str, str]) -> Change:
    from gitproj.store.revise import renamed

    change = Change()
    for old, new in names.items():
        change.replace(old, renamed(checkout.file(memory, old), new))
    return change


def _mergeable(checkout: Checkout, files: dict[str, File], names: dict[str, str]) -> dict[str, str]:
    """Those renames that cannot cause a conflict which the edit alone would not.

    Where another branch has had the file, git must see the rename to merge what was done to the file there.
    A closing then keeps its name, since reopening deletes it, and a rename conflicts with a deletion.
    """
    if not (names and checkout.repo):
        return names
    index = checkout.git_index
    head = checkout.head()
    others = [f"--exclude={head.branch}", "--branches", "--remotes"]
    theirs = history.shared_blobs(checkout.git, head.commit, others, [index.prefix + name for name in names])
    unmerged = index.tracked() - index.blobs().keys()

    def is_safe(name: str) -> bool:
        blobs = theirs[index.prefix + name]
        if name in unmerged or (blobs and any(entry.closes for entry in files[name].entries)):
            return False
        versions = history.read_objects(checkout.git, blobs, MAX_FILE_BYTES)
        return all(_alike(data or b"", files[name].data) for _, data in versions)

    return {old: new for old, new in names.items() if is_safe(old)}


def _alike(old: bytes, new: bytes) -> bool:
    shared = set(old.splitlines()) & set(new.splitlines())
    return sum(len(line) + 1 for line in shared) > _ALIKE * max(len(old), len(new))
