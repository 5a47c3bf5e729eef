"""What gitproj remembers about one project and never publishes.

A `checkout` is "" for the registered root, which may move, and the path for a linked worktree.
"""

import json
from collections.abc import Iterable

from gitproj.light_typing import Any
from gitproj.state.database import Database
from gitproj.state.homes import state_path
from gitproj.store.entry import Entry, seal

_SCHEMA = """
CREATE TABLE IF NOT EXISTS copies (checkout, name, data, PRIMARY KEY (checkout, name));
CREATE TABLE IF NOT EXISTS written (fingerprint PRIMARY KEY, id, session, turn, at, head) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS written_by_id ON written (id);
CREATE INDEX IF NOT EXISTS written_by_session ON written (session);
CREATE TABLE IF NOT EXISTS activity (checkout, session, at, PRIMARY KEY (checkout, session)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS activity_by_time ON activity (at);
CREATE TABLE IF NOT EXISTS turns (session, turn, PRIMARY KEY (session, turn)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS last_turns (session PRIMARY KEY, turn, at) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS checklists (session PRIMARY KEY, items);
CREATE TABLE IF NOT EXISTS deferred (session, turn, checkout, work, PRIMARY KEY (session, turn));
CREATE TABLE IF NOT EXISTS dropped (id PRIMARY KEY, checkout, at, private, entry);
CREATE INDEX IF NOT EXISTS dropped_by_time ON dropped (at);
CREATE TABLE IF NOT EXISTS undos (number INTEGER PRIMARY KEY AUTOINCREMENT, checkout, session, finished, record);
CREATE TABLE IF NOT EXISTS undone (id PRIMARY KEY, undo, text) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS removed (text PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS memos (name PRIMARY KEY, value)
"""


class Records(Database):
    MIGRATIONS = (_SCHEMA, "CREATE INDEX activity_by_session ON activity (session)")

    def __init__(self, project_id: str) -> None:
        super().__init__(state_path("projects", project_id, "records.db"))

    # Entries written or accepted here.

    def accept(self, entries: Iterable[Entry]) -> None:
        rows = [(seal(e), e.id, e.session if e.automatic else "", e.turn, e.at, e.commit) for e in entries]
        self.run_each("REPLACE INTO written VALUES (?, ?, ?, ?, ?, ?)", rows)

    def fingerprints_of(self, entry_id: str) -> list[str]:
        return self.column("SELECT fingerprint FROM written WHERE id = ?", entry_id)

    def fingerprints(self) -> list[tuple[str, str]]:
        return self.rows("SELECT id, fingerprint FROM written")

    def copy_of(self, checkout: str, name: str) -> bytes | None:
        data: bytes | None = self.value("SELECT data FROM copies WHERE checkout = ? AND name = ?", checkout, name)
        return data

    def written_by(self, session: str) -> list[tuple[str, str]]:
        """(id, turn) of the session's automatic entries, on whichever branch they are now."""
        return self.rows("SELECT id, turn FROM written WHERE session = ?", session)

    def commit_before(self, ids: Iterable[str]) -> str:
        """The commit on which the oldest of these entries was recorded. Empty unless all were written here."""
        found = [self.rows("SELECT at, head FROM written WHERE id = ?", entry_id) for entry_id in ids]
        places = [place for rows in found for place in rows]
        if not (places and all(found) and all(head for _, head in places)):
            return ""
        _, oldest = min(places)
        return str(oldest)

    # Who wrote where, and when. Manual entries count under the session "".

    def note_activity(self, checkout: str, entries: list[Entry]) -> None:
        rows = sorted((e.at, e.session if e.automatic else "", e.turn) for e in entries)
        latest = {session: (turn, at) for at, session, turn in rows}
        for session, (turn, at) in latest.items():
            sql = """INSERT INTO activity VALUES (?, ?, ?)
                     ON CONFLICT DO UPDATE SET at = excluded.at WHERE excluded.at > at"""
            self.run(sql, checkout, session, at)
            sql = """INSERT INTO last_turns VALUES (?, ?, ?)
                     ON CONFLICT DO UPDATE SET turn = excluded.turn, at = excluded.at WHERE excluded.at > at"""
            self.run(sql, session, turn, at)

    def last_stamp(self) -> str:
        return self.value("SELECT max(at) FROM activity") or ""

    def last_automatic_stamp(self) -> str:
        return self.value("SELECT max(at) FROM activity WHERE session != ''") or ""

    def last_turn(self, session: str) -> str | None:
        turn: str | None = self.value("SELECT turn FROM last_turns WHERE session = ?", session)
        return turn

    def session_checkouts(self) -> dict[str, str]:
        return dict(self.rows("SELECT session, checkout FROM activity WHERE session != '' ORDER BY at"))

    def checkouts_of(self, session: str) -> list[str]:
        return self.column("SELECT checkout FROM activity WHERE session = ?", session)

    def checkouts_active_since(self, at: str) -> list[str]:
        return self.column("SELECT checkout FROM activity WHERE at > ? GROUP BY checkout ORDER BY max(at) DESC", at)

    # Turns.

    def has_turn(self, session: str, turn: str) -> bool:
        return bool(self.rows("SELECT 1 FROM turns WHERE session = ? AND turn = ?", session, turn))

    def finish_turn(self, session: str, turn: str) -> None:
        self.run("REPLACE INTO turns VALUES (?, ?)", session, turn)
        self.run("DELETE FROM deferred WHERE session = ? AND turn = ?", session, turn)

    def checklist(self, session: str) -> Any:
        return json.loads(self.value("SELECT items FROM checklists WHERE session = ?", session) or "{}")

    def save_checklist(self, session: str, items: object) -> None:
        self.run("REPLACE INTO checklists VALUES (?, ?)", session, json.dumps(items))

    def defer(self, checkout: str, session: str, turn: str, work: object) -> None:
        self.run("INSERT OR IGNORE INTO deferred VALUES (?, ?, ?, ?)", session, turn, checkout, json.dumps(work))

    def waiting_sessions(self, checkout: str) -> list[str]:
        return self.column(
            "SELECT session FROM deferred WHERE checkout = ? GROUP BY session ORDER BY min(rowid)", checkout
        )

    def deferred(self, checkout: str, session: str) -> list[Any]:
        sql = "SELECT work FROM deferred WHERE session = ? AND checkout = ? ORDER BY rowid"
        return [json.loads(work) for work in self.column(sql, session, checkout)]

    # Results that are slow to work out again.

    def memo(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM memos WHERE name = ?", name) or "null")

    def save_memo(self, name: str, value: object) -> None:
        self.run("REPLACE INTO memos VALUES (?, ?)", name, json.dumps(value))
