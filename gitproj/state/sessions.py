"""Assistant sessions in progress, across projects: their phase, their tools, and what they were given."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum

from gitproj import clock
from gitproj.errors import StateError
from gitproj.light_typing import Any, NamedTuple
from gitproj.state.database import Database
from gitproj.state.homes import state_path

KEEP_DAYS = 60
_TOOL_DAYS = 2
# The versions of what has none: an entry that a model was told is gone, and a turn.
GONE = -1
TURN = -2

_SCHEMA = """
CREATE TABLE sessions (id PRIMARY KEY, at, state);
CREATE INDEX sessions_by_time ON sessions (at);
CREATE TABLE snapshots (session PRIMARY KEY, snapshot);
CREATE TABLE edits (session, path, stamp, at, PRIMARY KEY (session, path)) WITHOUT ROWID;
CREATE TABLE handoffs (
    project, session, turn, branch, host, at, prompt, reply, outcome, undo, PRIMARY KEY (project, session, turn));
CREATE INDEX handoffs_by_branch ON handoffs (project, branch, at);
CREATE TABLE journals (project, session, state, PRIMARY KEY (project, session));
CREATE TABLE marks (name PRIMARY KEY, at) WITHOUT ROWID
"""
_TOOLS_AND_RECALL = """
CREATE INDEX edits_by_time ON edits (at);
CREATE TABLE commands (at, session, root);
CREATE INDEX commands_by_time ON commands (at);
CREATE TABLE given (session, context, project, at, id, version, whole, reason);
CREATE INDEX given_by_session ON given (session, context)
"""


class Phase(StrEnum):
    """Where a session's latest turn stands."""

    # No prompt has been seen.
    NEW = "new"
    # It is in no project.
    OUTSIDE = "outside"
    RUNNING = "running"
    ENDED = "ended"
    # It has ended, but work goes on, so its snapshot is also the next turn's.
    BACKGROUND = "background"


class Item(NamedTuple):
    """One item of a checklist, with the status that the assistant gave it."""

    text: str
    status: str


class Task(NamedTuple):
    """An item of the assistant's list, and the project in which it first appeared. A whole list gives no ids."""

    id: str
    project: str
    text: str
    status: str


class Session(NamedTuple):
    host: str = ""
    phase: Phase = Phase.NEW
    # The project chosen with `/project NAME`.
    pinned: str = ""

    # The latest turn. `root` is where it is now, and `visited` the worktrees that it has left, the first one first.
    turn: str = ""
    began: str = ""
    project: str = ""
    root: str = ""
    cwd: str = ""
    visited: tuple[str, ...] = ()
    # A root that has too many files to compare, so that only the first prompt spends time finding that out.
    too_large: str = ""

    # What the checklist showed during the turn.
    checklist: tuple[Item, ...] = ()
    # The assistant's list as it last stood.
    tasks: tuple[Task, ...] = ()

    # Counts up when the assistant loses its context.
    context: int = 0
    # The project whose brief that context has, and when it last heard what had changed.
    briefed: str = ""
    told_at: str = ""

    # Where in the transcript this session came to its present project.
    journal_from: int = 0
    # Secrets that were replaced since the user was last told.
    redacted: int = 0


class Edit(NamedTuple):
    session: str
    path: str
    stamp: int


class Command(NamedTuple):
    """A tool call that could have changed any file, and when it ended."""

    at: str
    session: str


class Given(NamedTuple):
    """An entry or a turn that a model was given."""

    id: str
    # Changes when what it says, or whether it stands, does.
    version: int
    # False if only its headline was given.
    whole: bool
    # For a person: why it was given.
    reason: str
    at: str = ""

    @property
    def is_turn(self) -> bool:
        return self.version == TURN


def _session(stored: str) -> Session:
    state = Session(**json.loads(stored))
    return state._replace(
        phase=Phase(state.phase),
        visited=tuple(state.visited),
        checklist=tuple(Item(*item) for item in state.checklist),
        tasks=tuple(Task(*task) for task in state.tasks),
    )


def _give_sessions_phases(sessions: Sessions) -> None:
    """The first release kept a session as a mapping of optional keys."""
    for session, stored in sessions.rows("SELECT id, state FROM sessions"):
        old = json.loads(stored)
        if old.get("open"):
            phase = Phase.RUNNING
        elif old.get("project"):
            phase = Phase.BACKGROUND if old.get("background") else Phase.ENDED
        else:
            phase = Phase.OUTSIDE if "turn" in old else Phase.NEW
        new = {name: value for name, value in old.items() if name in Session._fields and name != "briefed"}
        tasks = [[task, old.get("project", ""), *item] for task, item in old.get("tasks", {}).items()]
        sessions.run(
            "UPDATE sessions SET state = ? WHERE id = ?", json.dumps(new | {"phase": phase, "tasks": tasks}), session
        )


class Sessions(Database):
    MIGRATIONS = (_SCHEMA, _TOOLS_AND_RECALL, _give_sessions_phases)
    # Every hook writes here, and a power cut can lose nothing that was acknowledged.
    DURABLE = False

    def __init__(self) -> None:
        super().__init__(state_path("sessions.db"))

    def get(self, session: str) -> Session:
        return _session(self.value("SELECT state FROM sessions WHERE id = ?", session) or "{}")

    def update(self, session: str, **changes: Any) -> Session:
        """Parallel tool calls fire parallel hooks, so reading and saving are one transaction."""
        with self.change():
            state = self.get(session)._replace(**changes)
            self.run("REPLACE INTO sessions VALUES (?, ?, ?)", session, clock.now(), json.dumps(state._asdict()))
        return state

    @contextmanager
    def holding(self, session: str) -> Iterator[Session]:
        """The session, which no other hook changes until the block ends."""
        with self.change():
            yield self.get(session)

    def running(self, since: str) -> dict[str, Session]:
        """The sessions that are in a turn, and were heard from after that time. The latest first."""
        sql = "SELECT id, state FROM sessions WHERE at > ? AND state ->> 'phase' = ? ORDER BY at DESC"
        return {session: _session(state) for session, state in self.rows(sql, since, Phase.RUNNING)}

    def prune(self) -> None:
        """At a session's start and at its close, since some assistants report only one of them."""
        old = clock.days_ago(KEEP_DAYS)
        tools = clock.days_ago(_TOOL_DAYS)
        with suppress(StateError), self.change():
            for table in ("snapshots", "journals", "given"):
                self.run(f"DELETE FROM {table} WHERE session IN (SELECT id FROM sessions WHERE at < ?)", old)
            self.run("DELETE FROM sessions WHERE at < ?", old)
            self.run("DELETE FROM edits WHERE at < ?", tools)
            self.run("DELETE FROM commands WHERE at < ?", tools)

    def snapshot(self, session: str) -> Any:
        return json.loads(self.value("SELECT snapshot FROM snapshots WHERE session = ?", session) or "null")

    def save_snapshot(self, session: str, snapshot: object) -> None:
        if snapshot:
            self.run("REPLACE INTO snapshots VALUES (?, ?)", session, json.dumps(snapshot))
        else:
            self.run("DELETE FROM snapshots WHERE session = ?", session)

    def note_edits(self, edits: Iterable[Edit]) -> None:
        at = clock.now()
        self.run_each("REPLACE INTO edits VALUES (?, ?, ?, ?)", [(*edit, at) for edit in edits])

    def edits_since(self, at: str) -> list[Edit]:
        return [Edit(*row) for row in self.rows("SELECT session, path, stamp FROM edits WHERE at >= ?", at)]

    def note_command(self, session: str, root: str) -> None:
        self.run("INSERT INTO commands VALUES (?, ?, ?)", clock.now(), session, root)

    def commands_since(self, at: str, root: str) -> list[Command]:
        sql = "SELECT at, session FROM commands WHERE at >= ? AND root = ? ORDER BY at"
        return [Command(*row) for row in self.rows(sql, at, root)]

    def note_given(self, session: str, context: str, project: str, items: Iterable[Given]) -> None:
        at = clock.now()
        rows = [(session, context, project, at, item.id, item.version, item.whole, item.reason) for item in items]
        self.run_each("INSERT INTO given VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def given(self, session: str, context: str, project: str) -> dict[str, Given]:
        """What one context of the session has, by id."""
        sql = """SELECT id, version, whole, reason, at FROM given
                 WHERE session = ? AND context = ? AND project = ? ORDER BY rowid"""
        return {item.id: item for item in map(Given._make, self.rows(sql, session, context, project))}

    def ever_given(self, session: str, project: str) -> list[Given]:
        sql = "SELECT id, version, whole, reason, at FROM given WHERE session = ? AND project = ? ORDER BY rowid"
        return list(map(Given._make, self.rows(sql, session, project)))

    def given_to(self, project: str) -> list[str]:
        """The sessions that were given anything of this project."""
        return self.column("SELECT DISTINCT session FROM given WHERE project = ?", project)

    def mark(self, name: str) -> None:
        """Note that something happened now: a host's hook fired, or a repository was offered."""
        self.run("REPLACE INTO marks VALUES (?, ?)", name, clock.now())

    def marked(self, name: str) -> str | None:
        at: str | None = self.value("SELECT at FROM marks WHERE name = ?", name)
        return at
