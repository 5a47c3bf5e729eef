"""What gitproj remembers about one project and never publishes.

A `checkout` is "" for the registered root, which may move, and the path for a linked worktree.
"""

import json
from collections.abc import Iterable
from typing import Any

from gitproj import text
from gitproj.store.database import Database
from gitproj.store.entry import Entry, derived_id
from gitproj.store.homes import state_path
from gitproj.store.render import File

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


def fingerprint(entry: Entry) -> str:
    """Stands for an entry's id and all that it says, so that someone else's edit is not taken for what was accepted."""
    said = (entry.text, entry.why, entry.description, entry.replaces, entry.closes, str(entry.pinned), *entry.paths)
    return derived_id(entry.id, entry.kind, *said)


def text_print(entry: Entry) -> str:
    return derived_id(text.key(entry.text))


def pack(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in entry._asdict().items() if value}


def unpack(packed: dict[str, Any]) -> Entry:
    return Entry(**packed)._replace(paths=tuple(packed.get("paths", ())), hides=tuple(packed.get("hides", ())))


class Records(Database):
    def __init__(self, project_id: str) -> None:
        super().__init__(state_path("projects", project_id, "records.db"), _SCHEMA, durable=True)

    # Copies of files that may be in no commit.

    def keep_copies(self, checkout: str, files: Iterable[File]) -> None:
        self.run_each("REPLACE INTO copies VALUES (?, ?, ?)", [(checkout, file.name, file.data) for file in files])

    def forget_copies(self, checkout: str, names: Iterable[str]) -> None:
        self.run_each("DELETE FROM copies WHERE checkout = ? AND name = ?", [(checkout, name) for name in names])

    def copy_names(self) -> list[tuple[str, str]]:
        return self.rows("SELECT checkout, name FROM copies")

    def copy(self, checkout: str, name: str) -> bytes:
        return b"".join(self.column("SELECT data FROM copies WHERE checkout = ? AND name = ?", checkout, name))

    # Entries written or accepted here.

    def accept(self, entries: Iterable[Entry]) -> None:
        rows = [(fingerprint(e), e.id, e.session if e.automatic else "", e.turn, e.at, e.commit) for e in entries]
        self.run_each("REPLACE INTO written VALUES (?, ?, ?, ?, ?, ?)", rows)

    def is_accepted(self, entry: Entry) -> bool:
        return bool(self.rows("SELECT 1 FROM written WHERE fingerprint = ?", fingerprint(entry)))

    def written_by(self, session: str) -> list[tuple[str, str]]:
        """(id, turn) of the session's automatic entries, on whichever branch they are now."""
        return self.rows("SELECT id, turn FROM written WHERE session = ?", session)

    def commit_before(self, ids: Iterable[str]) -> str:
        """The commit on which the oldest of these entries was recorded. Empty unless all were written here."""
        found = [self.rows("SELECT at, head FROM written WHERE id = ?", entry_id) for entry_id in ids]
        places = [place for rows in found for place in rows]
        return min(places)[1] if places and all(found) and all(head for _, head in places) else ""

    # Who wrote where, and when. Manual entries count under the session "".

    def note_activity(self, checkout: str, entries: list[Entry]) -> None:
        if entries and entries[-1].commit:
            self.save_memo("commit", entries[-1].commit)
        rows = sorted((e.at, e.session if e.automatic else "", e.turn) for e in entries)
        latest = {session: (turn, at) for at, session, turn in rows}
        newer = "ON CONFLICT DO UPDATE SET {} at = excluded.at WHERE excluded.at > at"
        for session, (turn, at) in latest.items():
            self.run(f"INSERT INTO activity VALUES (?, ?, ?) {newer.format('')}", checkout, session, at)
            self.run(
                f"INSERT INTO last_turns VALUES (?, ?, ?) {newer.format('turn = excluded.turn,')}", session, turn, at
            )

    def last_commit(self) -> str:
        return self.memo("commit") or ""

    def last_stamp(self) -> str:
        return self.column("SELECT max(at) FROM activity")[0] or ""

    def last_automatic_stamp(self) -> str:
        return self.column("SELECT max(at) FROM activity WHERE session != ''")[0] or ""

    def latest_session(self, checkout: str) -> str | None:
        sql = "SELECT session FROM activity WHERE checkout = ? AND session != '' ORDER BY at DESC LIMIT 1"
        return next(iter(self.column(sql, checkout)), None)

    def last_turn(self, session: str) -> str | None:
        return next(iter(self.column("SELECT turn FROM last_turns WHERE session = ?", session)), None)

    def session_checkouts(self) -> dict[str, str]:
        return dict(self.rows("SELECT session, checkout FROM activity WHERE session != '' ORDER BY at"))

    def checkouts_active_since(self, at: str) -> list[str]:
        return self.column("SELECT checkout FROM activity WHERE at > ? GROUP BY checkout ORDER BY max(at) DESC", at)

    # Turns.

    def has_turn(self, session: str, turn: str) -> bool:
        return bool(self.rows("SELECT 1 FROM turns WHERE session = ? AND turn = ?", session, turn))

    def finish_turn(self, session: str, turn: str) -> None:
        self.run("REPLACE INTO turns VALUES (?, ?)", session, turn)
        self.run("DELETE FROM deferred WHERE session = ? AND turn = ?", session, turn)

    def checklist(self, session: str) -> Any:
        return json.loads(next(iter(self.column("SELECT items FROM checklists WHERE session = ?", session)), "{}"))

    def save_checklist(self, session: str, items: object) -> None:
        self.run("REPLACE INTO checklists VALUES (?, ?)", session, json.dumps(items))

    def defer(self, checkout: str, session: str, turn: str, work: object) -> None:
        self.run("INSERT OR IGNORE INTO deferred VALUES (?, ?, ?, ?)", session, turn, checkout, json.dumps(work))

    def deferred(self, checkout: str, session: str) -> list[Any]:
        sql = "SELECT work FROM deferred WHERE session = ? AND checkout = ? ORDER BY rowid"
        return [json.loads(work) for work in self.column(sql, session, checkout)]

    # Log lines that have left `log/`.

    def drop(self, checkout: str, lines: Iterable[Entry], private: bool) -> None:
        rows = [(e.id, checkout, e.at, private, json.dumps(pack(e._replace(file="")))) for e in lines]
        self.run_each("REPLACE INTO dropped VALUES (?, ?, ?, ?, ?)", rows)

    def dropped(self) -> list[Entry]:
        return [unpack(json.loads(entry)) for entry in self.column("SELECT entry FROM dropped")]

    def dropped_stamps(self, since: str) -> list[str]:
        return self.column("SELECT at FROM dropped WHERE at > ? AND id NOT IN (SELECT id FROM undone)", since)

    def newest_dropped_private(self, checkout: str, limit: int) -> list[Entry]:
        sql = """SELECT entry FROM dropped WHERE checkout = ? AND private AND id NOT IN (SELECT id FROM undone)
                 ORDER BY at DESC LIMIT ?"""
        return [unpack(json.loads(entry)) for entry in self.column(sql, checkout, limit)]

    def forget_dropped(self, ids: Iterable[str]) -> None:
        self.run_each("DELETE FROM dropped WHERE id = ?", [(entry_id,) for entry_id in ids])

    # Undo.

    def undone_ids(self, undo: int | None = None) -> set[str]:
        return set(self.column("SELECT id FROM undone WHERE ? IS NULL OR undo = ?", undo, undo))

    def begin_undo(self, checkout: str, session: str, record: object, texts_by_id: dict[str, str]) -> int:
        with self.change():
            self.run("INSERT INTO undos VALUES (NULL, ?, ?, 0, ?)", checkout, session, json.dumps(record))
            number: int = self.column("SELECT last_insert_rowid()")[0]
            self.run_each("REPLACE INTO undone VALUES (?, ?, ?)", [(i, number, t) for i, t in texts_by_id.items()])
        return number

    def finish_undo(self, number: int) -> None:
        self.run("UPDATE undos SET finished = 1 WHERE number = ?", number)

    def last_undo(self, checkout: str) -> tuple[int, bool, Any] | None:
        """(number, finished, record) of the latest undo that was asked for in this checkout."""
        sql = "SELECT number, finished, record FROM undos WHERE checkout = ? ORDER BY number DESC LIMIT 1"
        return next(
            ((number, bool(done), json.loads(record)) for number, done, record in self.rows(sql, checkout)), None
        )

    def forget_undo(self, number: int) -> None:
        with self.change():
            self.run("DELETE FROM undone WHERE undo = ?", number)
            self.run("DELETE FROM undos WHERE number = ?", number)

    def note_removed(self, entry: Entry) -> None:
        self.run("REPLACE INTO removed VALUES (?)", text_print(entry))

    def rejected_texts(self) -> set[str]:
        """`text_print` of each entry that was undone or removed."""
        return set(self.column("SELECT text FROM undone UNION SELECT text FROM removed"))

    # Results that are slow to work out again.

    def memo(self, name: str) -> Any:
        return json.loads(next(iter(self.column("SELECT value FROM memos WHERE name = ?", name)), "null"))

    def save_memo(self, name: str, value: object) -> None:
        self.run("REPLACE INTO memos VALUES (?, ?)", name, json.dumps(value))
