"""Rewriting the files that hold an entry."""

from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry


def removal(checkout: Checkout, memory: Memory, entries: list[Entry]) -> Change:
    from gitproj.store.revise import without

    change = Change()
    going = {(entry.kind, entry.id) for entry in entries}
    for name in sorted({entry.file for entry in memory.scan.entries if (entry.kind, entry.id) in going}):
        ids = {entry.id for entry in memory.by_file[name] if (entry.kind, entry.id) in going}
        change.replace(name, without(checkout.file(memory, name), ids))
    return change


def revise(checkout: Checkout, memory: Memory, entry: Entry) -> Entry:
    from gitproj.store.revise import with_entry

    change = Change()
    for name in sorted({old.file for old in memory.scan.entries if (old.kind, old.id) == (entry.kind, entry.id)}):
        change.replace(name, with_entry(checkout.file(memory, name), entry._replace(file=name)))
    checkout.apply(change, lambda: checkout.records.accept([entry]))
    return entry
