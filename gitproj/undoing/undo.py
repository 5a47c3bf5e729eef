"""Undo: take back exactly what one session, or one of its turns, wrote on its own."""

import os
from typing import Any

from gitproj.git.history import UNPUSHED
from gitproj.memory import checklist, scrub, worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.turn import write_waiting
from gitproj.state import journals
from gitproj.state.sessions import Sessions
from gitproj.store.entry import pack, text_print, unpack
from gitproj.undoing.plan import Counts, Undone, choose, plan
from gitproj.undoing.rewrite import check_rewritable, rewrite_commits


def undo(
    checkout: Checkout, session: str | None = None, turn: str | None = None, *, inside: str | None = None,
    dry_run: bool = False, rewrite: bool = False,
) -> Undone:  # fmt: skip
    """`inside` is the assistant session that asks, if gitproj knows one."""
    sessions = Sessions()
    if not dry_run:
        checkout.records.require_writable()
        sessions.require_writable()
        write_waiting(checkout)
        if rewrite and checkout.repo:
            check_rewritable(checkout)
    if rewrite and not (session or turn or dry_run) and _only_the_rewrite_is_left(checkout):
        return Undone(rewrite=rewrite_commits(checkout))
    finished = None if dry_run else _finish_interrupted(checkout, sessions)
    if finished and not (session or turn) and inside in (None, finished.session):
        report = finished
    else:
        report = _undo(checkout, sessions, session, turn, inside, dry_run)
    if rewrite and checkout.repo and not dry_run:
        return report._replace(unpushed=0, rewrite=rewrite_commits(checkout))
    return report


def _only_the_rewrite_is_left(checkout: Checkout) -> bool:
    """Straight after undoing one turn or an older session, `undo --rewrite` finishes that job and takes no more."""
    last = checkout.undos.last(checkout.key)
    is_fresh = last and last[1] and last[2]["stamp"] == checkout.records.last_automatic_stamp()
    return bool(is_fresh and scrub.undone_but_unpushed(checkout, checkout.load()))


def place_of(asking: Checkout, record: Any) -> Checkout:
    """The checkout that a recorded undo changed, or the asking one if that worktree is gone."""
    place = asking.sibling(record["checkout"])
    return place if os.path.isdir(place.root) else asking


def report_of(record: Any) -> Undone:
    return Undone(record["session"], record["turn"], Counts(*record["counts"]), tuple(map(unpack, record["entries"])))


def _finish_interrupted(checkout: Checkout, sessions: Sessions) -> Undone | None:
    last = checkout.undos.last(checkout.key)
    if not last or last[1]:
        return None
    number, _, record = last
    place = place_of(checkout, record)
    with place.writing():
        return _carry_out(place, sessions, number, record)


def _undo(
    asking: Checkout, sessions: Sessions, session: str | None, turn: str | None, inside: str | None, dry_run: bool
) -> Undone:
    records, memory = asking.records, asking.load()
    entries = worklog.everything(asking, memory)
    session, turn = choose(asking, sessions, entries, session, turn, inside)
    if not session:
        return Undone()
    checkout = asking.sibling(records.session_checkouts().get(session, asking.key))
    if any(entry.session == session and entry.file for entry in entries) or not os.path.isdir(checkout.store.path):
        checkout = asking
    if dry_run:
        memory = checkout.load()
        report = plan(memory, worklog.everything(checkout, memory), session, turn)
        public, unpushed = _exposure(checkout, {entry.id for entry in report.entries})
        return report._replace(public=len(public), unpushed=len(unpushed))
    with checkout.writing() as memory:
        report = plan(memory, worklog.everything(checkout, memory), session, turn)
        _stop_later_writes(checkout, sessions, session, turn)
        # What the session wrote on other branches is hidden too, for when one of them is checked out or merged.
        ids = {
            id_: "" for id_, name in records.written_by(session) if turn in (None, name) and id_ not in memory.undone
        }
        ids |= {entry.id: text_print(entry) for entry in report.entries}
        for entry in report.kept:
            ids.pop(entry.id, None)
        handoffs = [past.turn for past in checkout.turns.of_session(session) if turn in (None, past.turn)]
        if not ids and not handoffs:
            return report._replace(unpushed=scrub.undone_but_unpushed(checkout, memory))
        scrub.in_work_tree(checkout, memory, scrub.automatic_among(set(ids)))  # refuse now what cannot be rewritten
        names = memory.files_holding(ids)
        record = {
            "checkout": checkout.key, "session": session, "turn": turn, "counts": report.counts, "handoffs": handoffs,
            "stamp": records.last_automatic_stamp(),
            "entries": [pack(entry) for entry in report.entries],
            "files": {name: checkout.file(memory, name).data.decode("latin-1") for name in names},
            "tracked": sorted(checkout.index.tracked() & set(names)) if checkout.repo else [],
        }  # fmt: skip
        done = _carry_out(checkout, sessions, checkout.undos.begin(asking.key, session, record, ids), record)
        return report._replace(public=done.public, unpushed=done.unpushed)


def _stop_later_writes(checkout: Checkout, sessions: Sessions, session: str, turn: str | None) -> None:
    """What the session has queued is part of what is undone: deferred turns, waiting todos, a running extraction."""
    records = checkout.records
    with records.change():
        for work in records.deferred(checkout.key, session):
            if turn in (None, work[0]):
                records.finish_turn(session, work[0])
        if turn in (None, records.last_turn(session)):
            records.save_checklist(session, checklist.abandon_waiting(records.checklist(session)))
    journals.cancel(sessions, checkout.project.id, session)


def _exposure(checkout: Checkout, ids: set[str]) -> tuple[set[str], set[str]]:
    """Which of the entries a remote has, and which others are in unpushed commits of this branch."""
    public = scrub.held_by(checkout, ["--remotes"], ids)
    return public, scrub.held_by(checkout, UNPUSHED, ids) - public


def _carry_out(checkout: Checkout, sessions: Sessions, number: int, record: Any) -> Undone:
    """The entries are hidden already. Every step here may be repeated, so that a killed undo can be finished."""
    ids, memory = checkout.undos.undone_ids(number), checkout.load()
    ids &= memory.undone
    checkout.turns.hide(record["session"], record["handoffs"], number)
    change = scrub.in_work_tree(checkout, memory, scrub.automatic_among(ids))
    if checkout.repo:
        scrub.from_index(checkout, record["files"], ids)
    public, unpushed = _exposure(checkout, ids)
    # Two records, so that a rewrite can take away the one that it makes needless.
    uncovered = [group - memory.undone_for_all for group in (public, unpushed)]
    change.writes += [scrub.undone_record(checkout, group) for group in uncovered if group]
    checkout.apply(change)
    if public or unpushed:
        notices = [entry for entry in checkout.load().scan.entries if not (public | unpushed).isdisjoint(entry.hides)]
        checkout.index.stage({entry.file for entry in notices})
    worklog.refill(checkout)
    checkout.undos.finish(number)
    return report_of(record)._replace(public=len(public), unpushed=len(unpushed))
