"""What was asked and answered in each turn of a project. It is private, and never published."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from gitproj.errors import StateError
from gitproj.light_typing import Any, NamedTuple
from gitproj.state.database import AMONG, Database
from gitproj.state.homes import state_path
from gitproj.state.sessions import Sessions

MAX_TURNS = 20_000
# In the `undo` column, which otherwise holds the number of the undo that hides the turn.
_REMOVED = -1

_SCHEMA = """
CREATE TABLE turns (
    number INTEGER PRIMARY KEY AUTOINCREMENT, revision, undo,
    session, turn, at, checkout, branch, head, host, prompt, reply, outcome,
    worked, steps_left, line, file_count, paths,
    UNIQUE (session, turn)
);
CREATE INDEX turns_by_revision ON turns (revision);
CREATE INDEX turns_by_branch ON turns (branch, at);
CREATE INDEX turns_with_work ON turns (branch, at) WHERE worked OR outcome != 'done';
CREATE INDEX turns_by_checkout ON turns (checkout, at) WHERE file_count;
CREATE TABLE identity AS SELECT hex(randomblob(8)) AS value
"""
_NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM turns)"


class PastTurn(NamedTuple):
    session: str
    turn: str
    at: str
    checkout: str = ""
    # Empty without a branch. `head` is the commit that HEAD was at.
    branch: str = ""
    head: str = ""
    host: str = ""
    prompt: str = ""
    reply: str = ""
    # Empty until the turn ends.
    outcome: str = ""
    # It changed files or moved the checklist.
    worked: bool = False
    # Its checklist had open items.
    steps_left: bool = False
    # The id of its log line, if it changed files.
    line: str = ""
    file_count: int = 0
    paths: tuple[str, ...] = ()


_COLUMNS = ", ".join(PastTurn._fields)


def _turn(row: Sequence[Any]) -> PastTurn:
    *fields, paths = row
    turn = PastTurn(*fields)
    return turn._replace(worked=bool(turn.worked), steps_left=bool(turn.steps_left), paths=tuple(json.loads(paths)))


def _take_over_handoffs(turns: Turns) -> None:
    """The first release kept each session's last few turns in sessions.db, for all projects together."""
    if not os.path.exists(state_path("sessions.db")):
        return
    sql = """SELECT undo, session, turn, at, branch, host, prompt, reply, outcome FROM handoffs
             WHERE project = ? ORDER BY at"""
    for undo, session, turn, at, place, host, prompt, reply, outcome in Sessions().rows(sql, turns.project):
        branch, _, checkout = place.partition(":")
        turns.save(PastTurn(session, turn, at, checkout, branch, "", host, prompt, reply, outcome, worked=True))
        if undo:
            turns.hide(session, [turn], undo)


class Turns(Database):
    MIGRATIONS = (_SCHEMA, _take_over_handoffs)

    def __init__(self, project_id: str) -> None:
        super().__init__(state_path("projects", project_id, "turns.db"))
        self.project = project_id

    def _select(self, condition: str, *values: object) -> list[PastTurn]:
        return list(map(_turn, self.rows(f"SELECT {_COLUMNS} FROM turns WHERE undo IS NULL AND {condition}", *values)))

    def save(self, turn: PastTurn) -> None:
        """Add the turn, or replace what is known of it. One that was undone or removed stays as it is."""
        slots = ", ".join("?" for _ in PastTurn._fields)
        updates = ", ".join(f"{name} = excluded.{name}" for name in ("revision", *PastTurn._fields))
        with self.change():
            # Given no number, SQLite uses one up even for an update, and the bound below counts by numbers.
            self.run(
                f"""INSERT INTO turns (number, revision, {_COLUMNS}) VALUES (?, {_NEXT_REVISION}, {slots})
                    ON CONFLICT DO UPDATE SET {updates} WHERE undo IS NULL""",
                self.number_of(turn.session, turn.turn) or None,
                *(turn._asdict() | {"paths": json.dumps(turn.paths)}).values(),
            )
            self.run("DELETE FROM turns WHERE number <= (SELECT max(number) FROM turns) - ?", MAX_TURNS)

    def get(self, session: str, turn: str) -> PastTurn | None:
        return next(iter(self._select("session = ? AND turn = ?", session, turn)), None)

    def numbered(self, numbers: Iterable[int]) -> dict[int, PastTurn]:
        sql = f"SELECT number, {_COLUMNS} FROM turns WHERE undo IS NULL AND number IN {AMONG}"
        return {number: _turn(row) for number, *row in self.rows(sql, json.dumps(list(numbers)))}

    def number_of(self, session: str, turn: str) -> int:
        return self.value("SELECT number FROM turns WHERE session = ? AND turn = ?", session, turn) or 0

    def with_files(self, checkout: str, since: str, limit: int) -> list[PastTurn]:
        """One checkout's turns that changed files, newest first."""
        return self._select("checkout = ? AND file_count AND at > ? ORDER BY at DESC LIMIT ?", checkout, since, limit)

    def naming(self, path: str) -> list[PastTurn]:
        """The turns with a path that begins like this one."""
        return self._select("instr(paths, ?)", json.dumps(path)[:-1])

    def with_line(self, start: str) -> list[PastTurn]:
        """The turns whose log line's id starts so."""
        return self._select("line != '' AND instr(line, ?) = 1", start)

    def with_lines(self) -> set[tuple[str, str]]:
        """(session, turn) of each turn that stands for its log line."""
        return set(self.rows("SELECT session, turn FROM turns WHERE undo IS NULL AND line != ''"))

    def of_session(self, session: str) -> list[PastTurn]:
        """Oldest first."""
        return self._select("session = ? ORDER BY at", session)

    def on_branch(self, branch: str, limit: int) -> list[PastTurn]:
        """Newest first."""
        return self._select("branch = ? ORDER BY at DESC LIMIT ?", branch, limit)

    def before(self, turn: PastTurn, limit: int) -> list[PastTurn]:
        """On its branch, newest first."""
        return self._select("branch = ? AND at < ? ORDER BY at DESC LIMIT ?", turn.branch, turn.at, limit)

    def latest_work(self, branch: str, limit: int) -> list[PastTurn]:
        """The turns on a branch that did something, or did not end well. Newest first."""
        return self._select("branch = ? AND (worked OR outcome != 'done') ORDER BY at DESC LIMIT ?", branch, limit)

    def latest_stamp(self) -> str:
        return self.value("SELECT at FROM turns ORDER BY revision DESC LIMIT 1") or ""

    def hosts(self) -> dict[str, str]:
        """Each session's assistant."""
        return dict(self.rows("SELECT session, max(host) FROM turns GROUP BY session"))

    def identity(self) -> str:
        """Tells this database from one that was at its path before."""
        return str(self.value("SELECT value FROM identity"))

    def first_number(self) -> int:
        return self.value("SELECT min(number) FROM turns") or 0

    def revision(self) -> int:
        return self.value("SELECT max(revision) FROM turns") or 0

    def changed_since(self, revision: int, limit: int) -> list[tuple[int, int, PastTurn | None]]:
        """(revision, number, turn) in the order of the changes. The turn is None if it is hidden now."""
        sql = f"SELECT revision, number, undo, {_COLUMNS} FROM turns WHERE revision > ? ORDER BY revision LIMIT ?"
        return [
            (changed, number, _turn(row) if undo is None else None)
            for changed, number, undo, *row in self.rows(sql, revision, limit)
        ]

    def hide(self, session: str, turns: Iterable[str], undo: int) -> None:
        sql = f"UPDATE turns SET undo = ?, revision = {_NEXT_REVISION} WHERE session = ? AND turn = ? AND undo IS NULL"
        self.run_each(sql, [(undo, session, turn) for turn in turns])

    def show(self, undo: int) -> None:
        """Bring back the turns that this undo hid."""
        numbers = self.rows("SELECT number FROM turns WHERE undo = ?", undo)
        self.run_each(f"UPDATE turns SET undo = NULL, revision = {_NEXT_REVISION} WHERE number = ?", numbers)

    def remove(self, session: str, turn: str) -> None:
        """Erase what was said, for good."""
        erased = f"prompt = '', reply = '', paths = '[]', undo = {_REMOVED}, revision = {_NEXT_REVISION}"
        self.run(f"UPDATE turns SET {erased} WHERE session = ? AND turn = ?", session, turn)
        with suppress(StateError):
            Sessions().run("DELETE FROM handoffs WHERE session = ? AND turn = ?", session, turn)
