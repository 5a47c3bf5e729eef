"""Assistant sessions in progress, across projects: open turns, handoffs, journals and when hooks last fired."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from gitproj import clock
from gitproj.state.database import Database
from gitproj.state.homes import state_path

KEEP_DAYS = 60
HANDOFFS_PER_SESSION = 5

_SCHEMA = """
CREATE TABLE IF NOT EXISTS sessions (id PRIMARY KEY, at, state);
CREATE INDEX IF NOT EXISTS sessions_by_time ON sessions (at);
CREATE TABLE IF NOT EXISTS snapshots (session PRIMARY KEY, snapshot);
CREATE TABLE IF NOT EXISTS edits (session, path, stamp, at, PRIMARY KEY (session, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS handoffs (
    project, session, turn, branch, host, at, prompt, reply, outcome, undo, PRIMARY KEY (project, session, turn));
CREATE INDEX IF NOT EXISTS handoffs_by_branch ON handoffs (project, branch, at);
CREATE TABLE IF NOT EXISTS journals (project, session, state, PRIMARY KEY (project, session));
CREATE TABLE IF NOT EXISTS marks (name PRIMARY KEY, at) WITHOUT ROWID
"""


class Session(TypedDict, total=False):
    host: str
    # The project chosen with `/project NAME`.
    pinned: str
    # The latest turn: its id, where it runs, when it began, and whether it is still to end.
    turn: str
    project: str
    root: str
    cwd: str
    began: str
    open: bool
    # Work goes on after the turn's end, so its snapshot is also the next turn's.
    background: bool
    # A root that has too many files to compare, so that only the first prompt spends time finding that out.
    too_large: str
    # What the checklist showed during the turn, and each of the host's task ids' text and status.
    checklist: list[list[str]]
    tasks: dict[str, list[str]]
    # Stands for the memory as the assistant was last given it.
    briefed: str
    # Where in the transcript this session came to its present project.
    journal_from: int
    # Secrets that were replaced since the user was last told.
    redacted: int


class Sessions(Database):
    MIGRATIONS = (_SCHEMA,)
    # Every hook writes here, and a power cut can lose nothing that was acknowledged.
    DURABLE = False

    def __init__(self) -> None:
        super().__init__(state_path("sessions.db"))

    def _json(self, sql: str, *values: object) -> Any:
        return next((json.loads(value) for value in self.column(sql, *values)), None)

    def get(self, session: str) -> Session:
        return self._json("SELECT state FROM sessions WHERE id = ?", session) or Session()

    @contextmanager
    def editing(self, session: str) -> Iterator[Session]:
        """Parallel tool calls fire parallel hooks, so reading and saving are one transaction."""
        with self.change():
            state = self.get(session)
            yield state
            self.run("REPLACE INTO sessions VALUES (?, ?, ?)", session, clock.now(), json.dumps(state))

    def latest(self, limit: int) -> list[tuple[str, Session]]:
        rows = self.rows("SELECT id, state FROM sessions ORDER BY at DESC LIMIT ?", limit)
        return [(session, json.loads(state)) for session, state in rows]

    def prune(self) -> None:
        old = clock.days_ago(KEEP_DAYS)
        with self.change():
            for table in ("snapshots", "journals"):
                self.run(f"DELETE FROM {table} WHERE session IN (SELECT id FROM sessions WHERE at < ?)", old)
            self.run("DELETE FROM sessions WHERE at < ?", old)
            self.run("DELETE FROM edits WHERE at < ?", clock.days_ago(2))

    def snapshot(self, session: str) -> Any:
        return self._json("SELECT snapshot FROM snapshots WHERE session = ?", session)

    def save_snapshot(self, session: str, snapshot: object) -> None:
        if snapshot:
            self.run("REPLACE INTO snapshots VALUES (?, ?)", session, json.dumps(snapshot))
        else:
            self.run("DELETE FROM snapshots WHERE session = ?", session)

    def note_edits(self, session: str, stamps: dict[str, str]) -> None:
        at = clock.now()
        self.run_each("REPLACE INTO edits VALUES (?, ?, ?, ?)", [(session, p, s, at) for p, s in stamps.items()])

    def edits_since(self, at: str) -> list[tuple[str, str, str]]:
        """(session, absolute path, stamp) of what edit tools changed."""
        return self.rows("SELECT session, path, stamp FROM edits WHERE at >= ?", at)

    def mark(self, name: str) -> None:
        """Note that something happened now: a host's hook fired, or a repository was offered."""
        self.run("REPLACE INTO marks VALUES (?, ?)", name, clock.now())

    def marked(self, name: str) -> str | None:
        return next(iter(self.column("SELECT at FROM marks WHERE name = ?", name)), None)
