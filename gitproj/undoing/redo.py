"""Redo: put the last undo back."""

from typing import Any

from gitproj.errors import GitprojError
from gitproj.memory import scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.view import Memory
from gitproj.store.parse import parse_file
from gitproj.store.render import entry_file
from gitproj.undoing.plan import Undone
from gitproj.undoing.undo import place_of, report_of


def redo(asking: Checkout) -> Undone:
    """The entries stay hidden until the last step, so a killed redo can be run again."""
    records = asking.records
    records.require_writable()
    if not (last := asking.undos.last(asking.key)):
        raise GitprojError("there is nothing to redo", "`gitproj redo` puts back what `gitproj undo` took here")
    number, _, record = last
    checkout = place_of(asking, record)
    with checkout.writing() as memory:
        ids = asking.undos.undone_ids(number)
        change, to_stage = _restoration(checkout, memory, record, ids)
        notices = [entry for entry in memory.scan.entries if not ids.isdisjoint(entry.hides)]
        change.removes += [notice.file for notice in notices]
        if rest := {entry_id for notice in notices for entry_id in notice.hides} - ids:
            change.writes.append(other := scrub.undone_record(checkout, rest))
            to_stage.add(other.name)
        checkout.apply(change)
        if checkout.repo:
            index = checkout.index
            index.stage(to_stage | {name for name in index.modified() if name.startswith("undone/")})
        checkout.turns.show(number)
        asking.undos.forget(number)
        worklog.keep_bound(checkout)
    return report_of(record)


def _restoration(checkout: Checkout, memory: Memory, record: Any, ids: set[str]) -> tuple[Change, set[str]]:
    """The change that brings the files back, and the names whose place in the index goes back with them."""
    change, to_stage = Change(), set()
    doomed, present = scrub.automatic_among(ids), {entry.id for entry in memory.scan.entries}
    for name, saved in record["files"].items():
        old = parse_file(name, saved.encode("latin-1"))
        left = scrub.scrubbed(old, doomed)
        now = checkout.store.read_bytes(name)
        as_undo_left_it = checkout.store.read_bytes(left.name) == left.data if left else now is None
        if now == old.data or as_undo_left_it:
            change.replace(left.name if left else name, old)
            to_stage |= {name, left.name if left else name} if name in record["tracked"] else set()
        else:
            missing = [entry for entry in old.entries if doomed(entry) and entry.id not in present]
            change.writes += [entry_file(entry, by_content=True) for entry in missing]
    return change, to_stage
