"""What an undo would take, worked out without changing anything."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.view import Memory, oldest_first
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Entry, Kind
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
                "`gitproj undo --rewrite-only` takes them out"
            )
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total, **self.counts._asdict(), "session": self.session, "turn": self.turn,
            "kept": len(self.kept), "public": self.public, "unpushed": self.unpushed,
            "rewrite": self.rewrite and self.rewrite._asdict(),
            "entries": [entry.as_json() for entry in self.entries if entry.kind != Kind.CLOSING],
        }  # fmt: skip


def by_prefix(prefix: str, names: Iterable[str], what: str) -> str:
    candidates = sorted({name for name in names if name and prefix and name.startswith(prefix)})
    if prefix in candidates or len(candidates) == 1:
        return prefix if prefix in candidates else candidates[0]
    if not candidates:
        raise GitprojError(f"no {what} starts with {prefix!r}", "`gitproj sessions --turns` lists them")
    listed = "".join(f"\n  {name}" for name in candidates[:8])
    raise GitprojError(f"{prefix!r} starts {text.count(len(candidates), what)}:{listed}", "give more of the id")


def choose(
    checkout: Checkout, sessions: Sessions, entries: list[Entry], session: str | None, turn: str | None,
    inside: str | None,
) -> tuple[str | None, str | None]:  # fmt: skip
    records = checkout.records
    named = session is not None
    if session is not None:
        known = {*(entry.session for entry in entries), *records.session_checkouts(), *checkout.turns.hosts()}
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
        turns |= {
            *(name for _, name in records.written_by(session)),
            *(past.turn for past in checkout.turns.of_session(session)),
        }
    if named or any(name.startswith(turn) for name in turns):
        return session, by_prefix(turn, turns, "turn")
    # A turn id may name its session by itself, but never a teammate's.
    here = records.session_checkouts()
    turn = by_prefix(turn, (entry.turn for entry in entries if entry.session in here), "turn")
    if len(owners := {entry.session for entry in entries if entry.turn == turn and entry.session in here}) > 1:
        raise GitprojError(f"{len(owners)} sessions have a turn {turn!r}", "add --session")
    return owners.pop(), turn


def plan(memory: Memory, entries: list[Entry], session: str, turn: str | None) -> Undone:
    own = [entry for entry in entries if entry.session == session and turn in (None, entry.turn)]
    kept = {e.id: e for e in own if not e.automatic or (e.kind == Kind.TODO and e.id in memory.closed_by_hand)}
    going = {entry.id: entry for entry in own if entry.id not in kept}
    going |= {
        closing.id: closing for closing in memory.closings_of(e.id for e in going.values() if e.kind == Kind.TODO)
    }
    still_closed = {closing.closes for closing in memory.by_kind[Kind.CLOSING].values() if closing.id not in going}
    unclosed = {entry.closes for entry in going.values() if entry.kind == Kind.CLOSING} - still_closed - going.keys()
    reopened = [todo for todo in map(memory.by_kind[Kind.TODO].get, unclosed) if todo and not todo.done]
    kinds = Counter(entry.kind for entry in going.values())
    counts = Counts(kinds[Kind.WORKLOG], kinds[Kind.TODO], len(reopened), kinds[Kind.NOTE], kinds[Kind.DECISION])
    return Undone(session, turn, counts, tuple(oldest_first(going.values())), tuple(oldest_first(kept.values())))
