"""Undo: take back exactly what one session, or one of its turns, wrote on its own."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.git.history import UNPUSHED
from gitproj.memory import checklist, scrub, worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.rewrite import Rewrite, check_rewritable, rewrite_commits
from gitproj.memory.view import Memory, oldest_first
from gitproj.store.entry import CLOSING, DECISION, NOTE, TODO, WORKLOG, Entry
from gitproj.store.records import pack, text_print, unpack
from gitproj.store.sessions import Sessions


class Counts(NamedTuple):
    worklog: int = 0
    todos: int = 0
    reopened: int = 0
    notes: int = 0
    decisions: int = 0

    @property
    def total(self) -> int:
        return sum(self)

    def __str__(self) -> str:
        return (
            f"{self.total} automatic {'entry' if self.total == 1 else 'entries'} (work log {self.worklog}, "
            f"todos {self.todos}, reopened {self.reopened}, notes {self.notes}, decisions {self.decisions})"
        )


class Undone(NamedTuple):
    """What an undo did, or with `dry_run` would do."""

    session: str | None = None
    turn: str | None = None
    counts: Counts = Counts()
    # The entries that go, with the closings among them.
    entries: tuple[Entry, ...] = ()
    # Entries that the session wrote, and that a person has made theirs since.
    kept: tuple[Entry, ...] = ()
    # How many of the entries are in commits that a remote has, and in unpushed commits of this branch.
    public: int = 0
    unpushed: int = 0
    rewrite: Rewrite | None = None

    @property
    def total(self) -> int:
        return self.counts.total

    def lines(self, verb: str = "undid") -> list[str]:
        """The report, in the same words wherever undo was asked for."""
        lines = [f"{verb} {self.counts}"]
        if self.kept:
            lines.append(
                f"kept {text.count(len(self.kept), 'entry')} that a person edited, closed, kept or typed again"
            )
        if self.public:
            lines.append(
                f"already public: {text.count(self.public, 'entry')} had been pushed. Pushed commits are never "
                "rewritten; your next commit hides them for everyone"
            )
        if self.unpushed:
            lines.append(
                f"unpushed commits still hold {text.count(self.unpushed, 'undone entry')}; "
                "`gitproj undo --rewrite` takes them out"
            )
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total, **self.counts._asdict(), "session": self.session, "turn": self.turn,
            "kept": len(self.kept), "public": self.public, "unpushed": self.unpushed,
            "rewrite": self.rewrite and self.rewrite._asdict(),
            "entries": [entry.as_json() for entry in self.entries if entry.kind != CLOSING],
        }  # fmt: skip


def by_prefix(prefix: str, names: Iterable[str], what: str) -> str:
    candidates = sorted({name for name in names if name and prefix and name.startswith(prefix)})
    if prefix in candidates or len(candidates) == 1:
        return prefix if prefix in candidates else candidates[0]
    if not candidates:
        raise GitprojError(f"no {what} starts with {prefix!r}", "`gitproj sessions --turns` lists them")
    listed = "".join(f"\n  {name}" for name in candidates[:8])
    raise GitprojError(f"{prefix!r} starts {text.count(len(candidates), what)}:{listed}", "give more of the id")


def undo(
    checkout: Checkout, session: str | None = None, turn: str | None = None, *, inside: str | None = None,
    dry_run: bool = False, rewrite: bool = False,
) -> Undone:  # fmt: skip
    """`inside` is the assistant session that asks, if gitproj knows one."""
    sessions = Sessions()
    if not dry_run:
        checkout.records.require_writable()
        sessions.require_writable()
        if rewrite and checkout.repo:
            check_rewritable(checkout)
    if rewrite and not (session or turn or dry_run) and _only_the_rewrite_is_left(checkout):
        return Undone(rewrite=rewrite_commits(checkout))
    if not dry_run and (finished := finish_interrupted(checkout, sessions)) and not (session or turn):
        report = finished
    else:
        report = _undo(checkout, sessions, session, turn, inside, dry_run)
    if rewrite and checkout.repo and not dry_run:
        return report._replace(unpushed=0, rewrite=rewrite_commits(checkout))
    return report


def _only_the_rewrite_is_left(checkout: Checkout) -> bool:
    """After `undo --turn`, `undo --rewrite` must finish that job, not take the rest of the session."""
    last = checkout.records.last_undo(checkout.key)
    return bool(last and last[1] and last[2]["turn"] and last[2]["stamp"] == checkout.records.last_automatic_stamp())


def finish_interrupted(checkout: Checkout, sessions: Sessions) -> Undone | None:
    last = checkout.records.last_undo(checkout.key)
    if not last or last[1]:
        return None
    number, _, record = last
    place = checkout.sibling(record["checkout"])
    place = place if os.path.isdir(place.root) else checkout
    with place.writing():
        return _carry_out(place, sessions, number, record)


def _choose(
    checkout: Checkout, sessions: Sessions, entries: list[Entry], session: str | None, turn: str | None,
    inside: str | None,
) -> tuple[str | None, str | None]:  # fmt: skip
    records, project = checkout.records, checkout.project.id
    named = session is not None
    if session is not None:
        known = {*(entry.session for entry in entries), *records.session_checkouts(), *sessions.handoff_hosts(project)}
        session = by_prefix(session, known, "session")
    session = session or inside or records.latest_session(checkout.key)
    if turn is None:
        return session, None
    own = [entry for entry in entries if entry.session == session]
    if turn == "last":
        last = (session and records.last_turn(session)) or next((e.turn for e in reversed(oldest_first(own))), None)
        return (session, last) if last else (None, None)
    turns = {entry.turn for entry in own}
    if session:
        turns |= {*(name for _, name in records.written_by(session)), *sessions.handoff_turns(project, session)}
    if named or any(name.startswith(turn) for name in turns):
        return session, by_prefix(turn, turns, "turn")
    # A turn id may name its session by itself, but never a teammate's.
    here = records.session_checkouts()
    turn = by_prefix(turn, (entry.turn for entry in entries if entry.session in here), "turn")
    if len(owners := {entry.session for entry in entries if entry.turn == turn and entry.session in here}) > 1:
        raise GitprojError(f"{len(owners)} sessions have a turn {turn!r}", "add --session")
    return owners.pop(), turn


def _plan(memory: Memory, entries: list[Entry], session: str, turn: str | None) -> Undone:
    own = [entry for entry in entries if entry.session == session and turn in (None, entry.turn)]
    kept = {e.id: e for e in own if not e.automatic or (e.kind == TODO and e.id in memory.closed_by_hand)}
    going = {entry.id: entry for entry in own if entry.id not in kept}
    going |= {closing.id: closing for closing in memory.closings_of(e.id for e in going.values() if e.kind == TODO)}
    still_closed = {closing.closes for closing in memory.by_kind[CLOSING].values() if closing.id not in going}
    unclosed = {entry.closes for entry in going.values() if entry.kind == CLOSING} - still_closed - going.keys()
    reopened = [todo for todo in map(memory.by_kind[TODO].get, unclosed) if todo and not todo.done]
    kinds = Counter(entry.kind for entry in going.values())
    counts = Counts(kinds[WORKLOG], kinds[TODO], len(reopened), kinds[NOTE], kinds[DECISION])
    return Undone(session, turn, counts, tuple(oldest_first(going.values())), tuple(oldest_first(kept.values())))


def _entries(checkout: Checkout, memory: Memory) -> list[Entry]:
    return memory.everything() + worklog.older_lines(checkout, memory)


def _undo(
    asking: Checkout, sessions: Sessions, session: str | None, turn: str | None, inside: str | None, dry_run: bool
) -> Undone:
    records, memory = asking.records, asking.load()
    entries = _entries(asking, memory)
    session, turn = _choose(asking, sessions, entries, session, turn, inside)
    if not session:
        return Undone()
    checkout = asking.sibling(records.session_checkouts().get(session, asking.key))
    if any(entry.session == session and entry.file for entry in entries) or not os.path.isdir(checkout.store.path):
        checkout = asking
    if dry_run:
        memory = checkout.load()
        report = _plan(memory, _entries(checkout, memory), session, turn)
        public, unpushed = _exposure(checkout, {entry.id for entry in report.entries})
        return report._replace(public=len(public), unpushed=len(unpushed))
    with checkout.writing() as memory:
        report = _plan(memory, _entries(checkout, memory), session, turn)
        _stop_later_writes(checkout, sessions, session, turn)
        # What the session wrote on other branches is hidden too, for when one of them is checked out or merged.
        ids = {
            id_: "" for id_, name in records.written_by(session) if turn in (None, name) and id_ not in memory.undone
        }
        ids |= {entry.id: text_print(entry) for entry in report.entries}
        for entry in report.kept:
            ids.pop(entry.id, None)
        handoffs = [name for name in sessions.handoff_turns(checkout.project.id, session) if turn in (None, name)]
        if not ids and not handoffs:
            return report._replace(
                unpushed=len(scrub.ids_in(scrub.in_commits(checkout, UNPUSHED, memory.undone), memory.undone))
            )
        scrub.in_work_tree(checkout, memory, scrub.automatic_among(set(ids)))  # refuse now what cannot be rewritten
        names = memory.files_holding(ids)
        record = {
            "checkout": checkout.key, "session": session, "turn": turn, "counts": report.counts, "handoffs": handoffs,
            "stamp": records.last_automatic_stamp(),
            "entries": [pack(entry) for entry in report.entries],
            "files": {name: checkout.file(memory, name).data.decode("latin-1") for name in names},
            "tracked": sorted(checkout.index.tracked() & set(names)) if checkout.repo else [],
        }  # fmt: skip
        done = _carry_out(checkout, sessions, records.begin_undo(asking.key, session, record, ids), record)
        return report._replace(public=done.public, unpushed=done.unpushed)


def _stop_later_writes(checkout: Checkout, sessions: Sessions, session: str, turn: str | None) -> None:
    """What the session has queued is part of what is undone: deferred turns, waiting todos, a running extraction."""
    from gitproj.memory.extraction import cancel

    records = checkout.records
    with records.change():
        for work in records.deferred(checkout.key, session):
            if turn in (None, work[0]):
                records.finish_turn(session, work[0])
        if turn in (None, records.last_turn(session)):
            records.save_checklist(session, checklist.abandon_waiting(records.checklist(session)))
    cancel(sessions, checkout.project.id, session)


def _exposure(checkout: Checkout, ids: set[str]) -> tuple[set[str], set[str]]:
    """Which of the entries a remote has, and which others are in unpushed commits of this branch."""
    public = scrub.ids_in(scrub.in_commits(checkout, ["--remotes"], ids), ids)
    return public, scrub.ids_in(scrub.in_commits(checkout, UNPUSHED, ids), ids) - public


def _carry_out(checkout: Checkout, sessions: Sessions, number: int, record: Any) -> Undone:
    """The entries are hidden already. Every step here may be repeated, so that a killed undo can be finished."""
    ids, memory = checkout.records.undone_ids(number), checkout.load()
    ids &= memory.undone
    sessions.hide_handoffs(checkout.project.id, record["session"], record["handoffs"], number)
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
    checkout.records.finish_undo(number)
    entries = tuple(map(unpack, record["entries"]))
    return Undone(
        record["session"], record["turn"], Counts(*record["counts"]), entries,
        public=len(public), unpushed=len(unpushed),
    )  # fmt: skip
