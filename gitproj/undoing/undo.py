"""Undo: take back exactly what one session, or one of its turns, wrote on its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from gitproj import clock
from gitproj.errors import StateError
from gitproj.memory import checklist, scrub, worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.index import turn_words
from gitproj.memory.rules import Memory
from gitproj.memory.turns.turn import write_waiting
from gitproj.state import journals
from gitproj.state.sessions import Sessions
from gitproj.state.undos import Place, Undo, UndoRecord
from gitproj.store.entry import Entry, Kind, text_print
from gitproj.store.render import entry_file
from gitproj.undoing import places
from gitproj.undoing.plan import Asked, Target, Undone, choose, plan
from gitproj.undoing.rewrite import check_rewritable, rewrite_commits


class _Opened(NamedTuple):
    checkout: Checkout
    memory: Memory


def undo(
    checkout: Checkout,
    session: str | None = None,
    turn: str | None = None,
    *,
    inside: str | None = None,
    dry_run: bool = False,
    rewrite: bool = False,
) -> Undone:
    """`inside` is the assistant session that asks, if gitproj knows one."""
    # Noted now: once they are written, nothing shows which of the waiting turns came last.
    waiting = checkout.undos.waiting_turns(checkout.key)
    asked = Asked(session, turn, inside, waiting)
    if dry_run:
        return _undo(checkout, asked, dry_run=True)
    checkout.records.require_writable()
    Sessions().require_writable()
    named = bool(session or turn)
    if rewrite and checkout.repo:
        check_rewritable(checkout)
        if not named and not waiting and _only_the_rewrite_is_left(checkout):
            return Undone(rewrite=rewrite_commits(checkout))
    report = _finish_interrupted(checkout)
    if not report or named or inside not in (None, report.session):
        report = _undo(checkout, asked, dry_run=False)
    if rewrite and checkout.repo:
        done = rewrite_commits(checkout)
        return report._replace(unpushed=report.unpushed if done.refused else 0, rewrite=done)
    return report


def _only_the_rewrite_is_left(checkout: Checkout) -> bool:
    """Straight after undoing one turn or an older session, `undo --rewrite` finishes that job and takes no more."""
    last = checkout.undos.last(checkout.key)
    if not (last and last.finished and last.record.stamp == checkout.records.last_automatic_stamp()):
        return False
    return bool(places.exposure(checkout, checkout.load().undone).unpushed)


def _finish_interrupted(asking: Checkout) -> Undone | None:
    last = asking.undos.last(asking.key)
    if not last or last.finished:
        return None
    others = asking.siblings(place.checkout for place in last.record.places)
    with ExitStack() as locks:
        opened = [locks.enter_context(_open(checkout, lock=True)) for checkout in (asking, *others)]
        exposures = [places.exposure(checkout, asking.undos.undone_ids(last.number)) for checkout, _ in opened]
        return _carry_out(asking, opened, exposures, last, Undone.of(last.record))


@contextmanager
def _open(checkout: Checkout, *, lock: bool) -> Iterator[_Opened]:
    if lock and Path(checkout.store.path).is_dir():
        with checkout.writing() as memory:
            yield _Opened(checkout, memory)
    else:
        yield _Opened(checkout, checkout.load())


def _write_waiting_turns(checkout: Checkout) -> None:
    """Written, they are counted, and `redo` can put them back."""
    if checkout.undos.waiting_turns(checkout.key):
        # A turn gives up on the lock at once, so wait for it as a command does.
        with checkout.store.locked():
            pass
        write_waiting(checkout)


def _undo(asking: Checkout, asked: Asked, *, dry_run: bool) -> Undone:
    if not dry_run:
        _write_waiting_turns(asking)
    with ExitStack() as locks:
        here = locks.enter_context(_open(asking, lock=not dry_run))
        entries = _candidates(here, asked)
        if not (target := choose(asking, here.memory, entries, asked)):
            return Undone()
        opened = [here]
        for other in asking.siblings(asking.undos.checkouts_of(target.session)):
            if not dry_run:
                _write_waiting_turns(other)
            opened.append(locks.enter_context(_open(other, lock=not dry_run)))
            entries += _candidates(opened[-1], asked)

        # What the session wrote on other branches is hidden too, for when one of them is checked out or merged.
        written = {entry_id for entry_id, turn in asking.records.written_by(target.session) if target.has(turn)}
        written -= here.memory.undone
        own = {entry.id for entry in entries if entry.session == target.session and target.has(entry.turn)}
        theirs = places.taken_over_elsewhere(asking, written | own, {checkout.key for checkout, _ in opened})
        report = plan(entries, target, theirs)
        if dry_run:
            return _foreseen(opened, target, report)

        _stop_later_writes(opened, target)
        texts = dict.fromkeys(written - theirs - {entry.id for entry in report.kept}, "")
        texts |= {entry.id: text_print(entry) for entry in report.entries}
        turns = [past.turn for past in asking.turns.of_session(target.session) if target.has(past.turn)]
        if not texts and not turns:
            return report._replace(unpushed=len(places.exposure(asking, here.memory.undone).unpushed))
        exposures = [places.exposure(checkout, set(texts)) for checkout, _ in opened]
        record = UndoRecord(
            session=target.session,
            turn=target.turn,
            counts=report.counts,
            # A file's name can hold a secret that was typed by hand.
            entries=tuple(entry._replace(file="") for entry in report.entries),
            hidden_turns=turns,
            stamp=asking.records.last_automatic_stamp(),
            places=tuple(_place(one, set(texts), exposure) for one, exposure in zip(opened, exposures, strict=True)),
        )
        return _carry_out(asking, opened, exposures, asking.undos.begin(asking.key, record, texts), report)


def _candidates(opened: _Opened, asked: Asked) -> list[Entry]:
    """A stranger can give an entry any session's id, so held-back ones go only with a session that a person names."""
    checkout, memory = opened
    entries = worklog.everything(checkout, memory)
    if asked.session and not checkout.for_assistant:
        return entries
    return [entry for entry in entries if entry.id not in memory.held]


def _foreseen(opened: list[_Opened], target: Target, report: Undone) -> Undone:
    ids = {entry.id for entry in report.entries}
    waiting = [turn for checkout, _ in opened for turn in checkout.undos.waiting_turns(checkout.key)]
    count = sum(session == target.session and target.has(turn) for session, turn in waiting)
    return report.exposed([places.exposure(checkout, ids) for checkout, _ in opened])._replace(waiting=count)


def _place(opened: _Opened, ids: set[str], exposure: places.Exposure) -> Place:
    """What `redo` will need. Raises BadFile for a file that cannot be rewritten, while nothing has changed yet."""
    checkout, memory = opened
    doomed = scrub.automatic_among(ids)
    files = []
    for name in memory.files_holding(ids):
        file = checkout.file(memory, name)
        scrub.scrubbed(file, doomed)
        if name in memory.scan.with_secrets:
            # The file's bytes hold the secret, and its entries do not.
            files += [entry_file(entry, by_content=True) for entry in file.entries if doomed(entry)]
        else:
            files.append(file)
    saved = {file.name: file.data.decode("latin-1") for file in files}
    tracked = sorted(checkout.git_index.tracked() & saved.keys()) if checkout.repo else []
    head = checkout.head()
    # A teammate may have closed or edited one of these since the last fetch. Deleting its file would orphan their
    # closing, and conflict with their edit.
    left = sorted(scrub.in_head(checkout, memory, exposure.public))
    return Place(checkout.key, head.branch, head.commit, clock.now(), saved, tracked, left)


def _stop_later_writes(opened: list[_Opened], target: Target) -> None:
    """What the session has queued is part of what is undone: deferred turns, waiting todos, a running extraction."""
    asking = opened[0].checkout
    records = asking.records
    with records.change():
        for checkout, _ in opened:
            for session, turn in asking.undos.waiting_turns(checkout.key):
                if session == target.session and target.has(turn):
                    records.finish_turn(session, turn)
        if target.has(records.last_turn(target.session)):
            records.save_checklist(target.session, checklist.abandon_waiting(records.checklist(target.session)))
    journals.cancel(Sessions(), asking.project.id, target.session)


def _carry_out(
    asking: Checkout, opened: list[_Opened], exposures: list[places.Exposure], begun: Undo, report: Undone
) -> Undone:
    """The entries are hidden already. Every step here may be repeated, so that a killed undo can be finished."""
    ids = asking.undos.undone_ids(begun.number)
    with suppress(StateError):  # another user of this checkout may own the ledger
        asking.ledger.note_undone(ids)
    asking.turns.hide(begun.record.session, begun.record.hidden_turns, begun.number)
    turn_words.erase_hidden(asking)
    for one, exposure in zip(opened, exposures, strict=True):
        _take_out(one, ids, exposure, begun.record)
    asking.undos.finish(begun.number)
    return report.exposed(exposures)


def _take_out(opened: _Opened, ids: set[str], exposure: places.Exposure, record: UndoRecord) -> None:
    checkout, memory = opened
    # A person may have taken an entry over since the undo was killed.
    ids = ids - memory.closed_by_hand - {entry.id for entry in memory.everything() if not entry.automatic}
    left = {entry_id for place in record.places if place.checkout == checkout.key for entry_id in place.left}
    change = scrub.in_work_tree(checkout, memory, scrub.automatic_among(ids - left))
    saved = [name for place in record.places for name in place.files]
    scrub.from_index(checkout, [*saved, *memory.files_holding(ids)], ids - left)
    # Two records, so that a rewrite can take away the one that it makes needless.
    uncovered = [(group & ids) - memory.undone_for_all for group in exposure]
    notices = [scrub.undone_record(checkout, group) for group in uncovered if group]
    change.writes += notices
    if change.writes or change.removes:
        checkout.apply(change)
    if committed := (exposure.public | exposure.unpushed) & ids:
        earlier = [entry.file for entry in memory.scan.entries if not committed.isdisjoint(entry.hides)]
        checkout.git_index.stage([*earlier, *(notice.name for notice in notices)])
    took_lines = any(entry.kind == Kind.WORKLOG for entry in record.entries)
    if took_lines and checkout.copies.newest_dropped_private(checkout.key, 1):
        worklog.refill(checkout)
