"""Assistant sessions in progress, across projects: open turns, handoffs, journals and when hooks last fired."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypedDict

from gitproj import clock
from gitproj.store.database import Database
from gitproj.store.homes import state_path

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


class Handoff(NamedTuple):
    session: str
    turn: str
    branch: str
    host: str
    at: str
    prompt: str
    reply: str
    # Empty until the turn ends.
    outcome: str


class Sessions(Database):
    def __init__(self) -> None:
        # Every hook writes here, and a power cut can lose nothing that was acknowledged, so nothing waits for the disk.
        super().__init__(state_path("sessions.db"), _SCHEMA, durable=False)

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

    def save_handoff(self, project: str, handoff: Handoff) -> None:
        """One row a turn, so that undoing a turn uncovers the one before.

        An empty prompt or reply keeps the old. Closing a turn long after it was cut off does not make it recent.
        """
        with self.change():
            self.run(
                """INSERT INTO handoffs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET
                   outcome = excluded.outcome,
                   branch = CASE WHEN excluded.outcome = 'interrupted' THEN branch ELSE excluded.branch END,
                   at = CASE WHEN excluded.outcome = 'interrupted' THEN at ELSE excluded.at END,
                   prompt = coalesce(nullif(excluded.prompt, ''), prompt),
                   reply = coalesce(nullif(excluded.reply, ''), reply)""",
                project, *handoff,
            )  # fmt: skip
            self.run(
                """DELETE FROM handoffs WHERE rowid IN (
                       SELECT rowid FROM handoffs WHERE project = ?1 AND session = ?2
                       ORDER BY at DESC LIMIT -1 OFFSET ?3
                   ) AND at < (SELECT coalesce(max(at), 'never') FROM handoffs
                               WHERE project = ?1 AND session = ?2 AND prompt != '')""",
                project, handoff.session, HANDOFFS_PER_SESSION,
            )  # fmt: skip

    def handoffs(self, project: str, branch: str, limit: int) -> list[Handoff]:
        """Newest first."""
        sql = f"""SELECT {", ".join(Handoff._fields)} FROM handoffs
                  WHERE project = ? AND branch = ? AND undo IS NULL ORDER BY at DESC LIMIT ?"""
        return [Handoff(*row) for row in self.rows(sql, project, branch, limit)]

    def handoff_turns(self, project: str, session: str) -> list[str]:
        sql = "SELECT turn FROM handoffs WHERE project = ? AND session = ? AND undo IS NULL ORDER BY at"
        return self.column(sql, project, session)

    def handoff_hosts(self, project: str) -> dict[str, str]:
        return dict(self.rows("SELECT session, host FROM handoffs WHERE project = ?", project))

    def hide_handoffs(self, project: str, session: str, turns: Iterable[str], undo: int) -> None:
        sql = "UPDATE handoffs SET undo = ? WHERE project = ? AND session = ? AND turn = ?"
        self.run_each(sql, [(undo, project, session, turn) for turn in turns])

    def show_handoffs(self, project: str, undo: int) -> None:
        self.run("UPDATE handoffs SET undo = NULL WHERE project = ? AND undo = ?", project, undo)

    def journal(self, project: str, session: str) -> dict[str, Any]:
        return self._json("SELECT state FROM journals WHERE project = ? AND session = ?", project, session) or {}

    @contextmanager
    def editing_journal(self, project: str, session: str) -> Iterator[dict[str, Any]]:
        with self.change():
            state = self.journal(project, session)
            yield state
            self.run("REPLACE INTO journals VALUES (?, ?, ?)", project, session, json.dumps(state))

    def mark(self, name: str) -> None:
        """Note that something happened now: a host's hook fired, or a repository was offered."""
        self.run("REPLACE INTO marks VALUES (?, ?)", name, clock.now())

    def marked(self, name: str) -> str | None:
        return next(iter(self.column("SELECT at FROM marks WHERE name = ?", name)), None)
