"""What an undo would take, worked out without changing anything."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory, oldest_first
from gitproj.state.undos import UndoRecord, WaitingTurn
from gitproj.store.entry import Entry, Kind
from gitproj.undoing.places import Exposure
from gitproj.undoing.rewrite import Rewrite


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
    # Of a dry run: the turns that would go too, and are not counted because they still wait to be written.
    waiting: int = 0

    @staticmethod
    def of(record: UndoRecord) -> Undone:
        return Undone(record.session, record.turn, Counts(*record.counts), record.entries)

    def exposed(self, exposures: list[Exposure]) -> Undone:
        public = {entry_id for exposure in exposures for entry_id in exposure.public}
        unpushed = {entry_id for exposure in exposures for entry_id in exposure.unpushed}
        return self._replace(public=len(public), unpushed=len(unpushed))

    @property
    def total(self) -> int:
        return self.counts.total

    def lines(self, verb: str = "undid") -> list[str]:
        """The report, in the same words wherever undo was asked for."""
        lines = [f"{verb} {self.counts}"]
        if self.waiting:
            lines.append(f"and what is still to be written of {text.count(self.waiting, 'turn')}")
        if self.kept:
            lines.append(
                f"kept {text.count(len(self.kept), 'entry')} that a person edited, closed, kept or typed again"
            )
        if self.public:
            lines.append(
                f"already public: {text.count(self.public, 'entry')} had been pushed. Pushed commits are never "
                "rewritten; your next commit hides them for everyone"
            )
        if self.unpushed and not self.rewrite:
            lines.append(
                f"unpushed commits still hold {text.count(self.unpushed, 'undone entry')}; "
                "`gitproj undo --rewrite-only` takes them out"
            )
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            **self.counts._asdict(),
            "session": self.session,
            "turn": self.turn,
            "kept": len(self.kept),
            "public": self.public,
            "unpushed": self.unpushed,
            "waiting": self.waiting,
            "rewrite": self.rewrite and self.rewrite._asdict(),
            "entries": [entry.as_json() for entry in self.entries if entry.kind != Kind.CLOSING],
        }


class Asked(NamedTuple):
    """`session` and `turn` are as they were typed, and `inside` is the assistant session that asks."""

    session: str | None
    turn: str | None
    inside: str | None
    waiting: list[WaitingTurn]


class Target(NamedTuple):
    session: str
    # None for all of the session's turns.
    turn: str | None = None

    def has(self, turn: str | None) -> bool:
        return self.turn in (None, turn)


def by_prefix(prefix: str, names: Iterable[str], what: str) -> str:
    candidates = sorted({name for name in names if name and prefix and name.startswith(prefix)})
    if prefix in candidates:
        return prefix
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise GitprojError(f"no {what} starts with {prefix!r}", "`gitproj sessions --turns` lists them")
    listed = "".join(f"\n  {name}" for name in candidates[:8])
    raise GitprojError(f"{prefix!r} starts {text.count(len(candidates), what)}:{listed}", "give more of the id")


def _session(checkout: Checkout, memory: Memory, entries: list[Entry], asked: Asked) -> str | None:
    if asked.session is not None:
        known = {entry.session for entry in entries} | {waiting.session for waiting in asked.waiting}
        known.update(checkout.records.session_checkouts(), checkout.turns.hosts())
        return by_prefix(asked.session, known, "session")
    if asked.inside:
        return asked.inside
    if asked.waiting:
        return asked.waiting[-1].session
    strangers = {entry.session for entry in memory.everything() if entry.id in memory.held}
    strangers -= {entry.session for entry in entries}
    return next((session for session in checkout.undos.writers(checkout.key) if session not in strangers), None)


def choose(checkout: Checkout, memory: Memory, entries: list[Entry], asked: Asked) -> Target | None:
    """`entries` are those that undo may take from this checkout."""
    records = checkout.records
    session = _session(checkout, memory, entries, asked)
    if asked.turn is None:
        return Target(session) if session else None
    own = [entry.turn for entry in oldest_first(entries) if entry.session == session]
    waiting = [turn for owner, turn in asked.waiting if owner == session]
    if asked.turn == "last":
        if not session:
            return None
        latest_first = [*reversed(waiting), records.last_turn(session), *reversed(own)]
        return next((Target(session, turn) for turn in latest_first if turn), None)
    if session:
        turns = {*own, *waiting}
        turns.update(turn for _, turn in records.written_by(session))
        turns.update(past.turn for past in checkout.turns.of_session(session))
        if asked.session is not None or any(turn.startswith(asked.turn) for turn in turns):
            return Target(session, by_prefix(asked.turn, turns, "turn"))
    # A turn id may name its session by itself, but never a teammate's.
    here = records.session_checkouts()
    turn = by_prefix(asked.turn, (entry.turn for entry in entries if entry.session in here), "turn")
    owners = {entry.session for entry in entries if entry.turn == turn and entry.session in here}
    if len(owners) > 1:
        raise GitprojError(f"{len(owners)} sessions have a turn {turn!r}", "add --session")
    return Target(owners.pop(), turn)


def plan(entries: list[Entry], target: Target, taken_over: set[str]) -> Undone:
    """`entries` may hold one entry once for each worktree. `taken_over` are ids that a person made theirs elsewhere."""
    closings = [entry for entry in entries if entry.kind == Kind.CLOSING]
    theirs = taken_over | {entry.id for entry in entries if not entry.automatic}
    theirs |= {closing.closes for closing in closings if not closing.automatic}
    own = {entry.id: entry for entry in entries if entry.session == target.session and target.has(entry.turn)}
    kept = [entry for entry in own.values() if entry.id in theirs]
    going = {entry.id: entry for entry in own.values() if entry.id not in theirs}
    going |= {closing.id: closing for closing in closings if closing.closes in going}

    unclosed = {closing.closes for closing in closings if closing.id in going}
    unclosed -= {closing.closes for closing in closings if closing.id not in going} | going.keys()
    reopened = {entry.id for entry in entries if entry.kind == Kind.TODO and entry.id in unclosed and not entry.done}
    kinds = Counter(entry.kind for entry in going.values())
    counts = Counts(kinds[Kind.WORKLOG], kinds[Kind.TODO], len(reopened), kinds[Kind.NOTE], kinds[Kind.DECISION])
    return Undone(target.session, target.turn, counts, tuple(oldest_first(going.values())), tuple(oldest_first(kept)))
