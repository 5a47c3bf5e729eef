"""Recording one turn: a work-log line and the checklist's movement, with no model call."""

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from gitproj import text as texts
from gitproj.errors import GitprojError, Locked, describe
from gitproj.git.repo import Head
from gitproj.memory import checklist, handoff, worklog
from gitproj.memory.checklist import Item
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.detect import contains, nested_projects
from gitproj.memory.entries import add_closing
from gitproj.memory.revise import removal
from gitproj.memory.view import Memory
from gitproj.state import failures
from gitproj.state.sessions import Sessions
from gitproj.store import folder
from gitproj.store.entry import AUTO_TODO, AUTO_WORKLOG, Kind, Source, climbs, sentence
from gitproj.store.render import entry_file, log_file
from gitproj.store.secrets import redact

LOCK_WAIT = 0.5
MAX_PATHS = 50
MAX_PATH = 1_024


class Turn(NamedTuple):
    session: str
    turn: str
    files: tuple[str, ...] = ()
    # (content, status) of each checklist item.
    checklist: tuple[tuple[str, str], ...] = ()
    outcome: str = "done"
    prompt: str = ""
    reply: str = ""
    host: str = ""
    # The turn had ended once, and the assistant was made to go on. Its line grows instead of doubling.
    resumed: bool = False


class TurnResult(NamedTuple):
    written: int = 0
    # no-work, no-project, duplicate, locked or disabled
    skipped: str | None = None
    error: str | None = None
    # How many secrets were replaced.
    redacted: int = 0

    def as_json(self) -> dict[str, Any]:
        shown = {"written": self.written, "skipped": self.skipped, "error": self.error}
        return shown | ({"redacted": self.redacted} if self.redacted else {})


class _Work(NamedTuple):
    """What a turn has to write, free of secrets and small enough to wait in the state folder."""

    turn: str
    outcome: str
    file_count: int
    paths: list[str]
    items: list[Item]
    head: Head
    resumed: bool


def record(sessions: Sessions, checkout: Checkout, turn: Turn) -> TurnResult:
    """Never raises. What cannot be written now is written by the session's next turn."""
    work, secrets = None, 0
    try:
        records = checkout.hurry().records
        if records.has_turn(turn.session, turn.turn) and not turn.resumed:
            return TurnResult(skipped="duplicate")
        if turn.prompt or turn.reply or turn.host:
            said = (turn.host, turn.prompt, turn.reply, turn.outcome)
            secrets = handoff.save(checkout, turn.session, turn.turn, *said)
        work, in_entries = _work(checkout, turn)
        secrets += in_entries
        return _write(checkout, turn.session, work)._replace(redacted=secrets)
    except Exception as error:
        if work and (work.file_count or work.items):
            with suppress(GitprojError):
                checkout.records.defer(checkout.key, turn.session, turn.turn, work)
        if isinstance(error, Locked):
            return TurnResult(skipped="locked", redacted=secrets)
        failures.record("turn", describe(error), checkout.project.id)
        return TurnResult(error=describe(error), redacted=secrets)


def own_paths(checkout: Checkout, files: Iterable[str]) -> list[str]:
    """Those of `files` that are this project's, relative to its root, once each."""
    root, paths = checkout.root, []
    others = (f"{folder.NAME}/", ".git/", *nested_projects(checkout))
    for path in files:
        if len(path) > MAX_PATH or "\0" in path:
            continue
        if os.path.isabs(path):
            parent, base = os.path.split(os.path.normpath(path))
            path = os.path.join(parent if contains(root, parent) else os.path.realpath(parent), base)
            path = os.path.relpath(path, root) if contains(root, path) else ".."
        path = posixpath.normpath(path.replace(os.sep, "/"))
        if path != "." and not climbs(path) and not (path + "/").startswith(others) and f"/{folder.NAME}/" not in path:
            paths.append(path)
    return list(dict.fromkeys(paths))


def _work(checkout: Checkout, turn: Turn) -> tuple[_Work, int]:
    files = own_paths(checkout, turn.files) if turn.files else []
    paths = [redact(texts.storable(path)) for path in files[:MAX_PATHS]]
    shown = [(checklist.todo_text(content), checklist.side_of(status)) for content, status in turn.checklist]
    items = [Item(text, side) for (text, _), side in shown if side]
    secrets = sum(found for _, found in paths) + sum(found for (_, found), _ in shown)
    head = checkout.head()
    return _Work(turn.turn, turn.outcome, len(files), [path for path, _ in paths], items, head, turn.resumed), secrets


def _deferred(checkout: Checkout, session: str) -> list[_Work]:
    saved = [_Work(*row) for row in checkout.records.deferred(checkout.key, session)]
    return [work._replace(items=[Item(*item) for item in work.items], head=Head(*work.head)) for work in saved]


def write_deferred(checkout: Checkout, session: str) -> None:
    """For a session that is ending, and so has no next turn to do this."""
    if queue := _deferred(checkout.hurry(), session):
        with suppress(Locked):
            _write_all(checkout, session, queue)


def write_waiting(checkout: Checkout) -> None:
    """Write the turns of any session that are waiting for the lock."""
    for session in checkout.records.column("SELECT DISTINCT session FROM deferred WHERE checkout = ?", checkout.key):
        with suppress(Locked):
            if queue := _deferred(checkout, session):
                _write_all(checkout, session, queue)


def _has_nothing_to_write(checkout: Checkout, session: str, work: _Work) -> bool:
    """Most turns write nothing. They find that out without the lock, whose library is slow to load."""
    records = checkout.records
    seen = records.checklist(session)
    if checklist.has_movement(seen, work.items):
        seen, add, close = checklist.sync(seen, work.items, _load(checkout).open_todos())
        if add or close:
            return False
    elif not work.items:
        return True
    # Played again later, this turn's checklist would look like a move backwards.
    with suppress(GitprojError), records.change():
        records.save_checklist(session, seen)
        records.finish_turn(session, work.turn)
    return True


def _write(checkout: Checkout, session: str, work: _Work) -> TurnResult:
    queue = _deferred(checkout, session)
    if not queue and not work.file_count and _has_nothing_to_write(checkout, session, work):
        return TurnResult(skipped="no-work")
    if work.resumed or all(earlier.turn != work.turn for earlier in queue):
        queue.append(work)
    return _write_all(checkout, session, queue)


def _write_all(checkout: Checkout, session: str, queue: list[_Work]) -> TurnResult:
    with checkout.writing(LOCK_WAIT, finished=False) as memory:
        counts = [_write_one(checkout, _whole(memory), session, queue[0])]
        counts += [_write_one(checkout, _load(checkout), session, work) for work in queue[1:]]
    written = sum(count or 0 for count in counts)
    return TurnResult(written, None if written else "duplicate" if counts[-1] is None else "no-work")


def _load(checkout: Checkout) -> Memory:
    return _whole(checkout.load(finished=False))


def _whole(memory: Memory) -> Memory:
    if not memory.scan.complete:
        raise Locked("the read cache is still being built")
    return memory


def _write_one(checkout: Checkout, memory: Memory, session: str, work: _Work) -> int | None:
    """How many entries were written, or None if the turn already was."""
    records, change = checkout.records, Change()
    own = [entry for entry in memory.scan.entries if entry.turn == work.turn and entry.session == session]
    line = next((entry for entry in own if entry.kind == Kind.WORKLOG), None)
    count, paths = work.file_count, work.paths
    if work.resumed:
        if not memory.undone.isdisjoint(id_ for id_, turn in records.written_by(session) if turn == work.turn):
            return None
        if line and count and line.automatic and line.file not in worklog.tracked_files(checkout):
            change = removal(checkout, memory, [line])
            count += line.file_count - len(set(paths) & set(line.paths))
            paths = list(dict.fromkeys([*line.paths, *paths]))[:MAX_PATHS]
    elif line or records.has_turn(session, work.turn):
        with suppress(GitprojError):
            records.finish_turn(session, work.turn)
        return None
    # A turn that was killed halfway has written some of its todos.
    room = checklist.MAX_NEW_TODOS - sum(entry.kind == Kind.TODO and entry.source_kind == AUTO_TODO for entry in own)
    plan = checklist.sync(records.checklist(session), work.items, memory.open_todos(), room)
    source = Source(AUTO_TODO, session, work.turn)
    for text in plan.add:
        change.add(entry_file(checkout.new_entry(Kind.TODO, text, work.head, source)))
    for todo in plan.close:
        add_closing(change, todo, checkout.new_entry(Kind.CLOSING, "", work.head, source))
    if count:  # last, so that a turn whose line is there is whole
        text = sentence(work.outcome, count, tuple(paths))
        line = checkout.new_entry(Kind.WORKLOG, text, work.head, source._replace(kind=AUTO_WORKLOG))
        change.add(log_file([line._replace(outcome=work.outcome, file_count=count, paths=tuple(paths))]))
        worklog.drop_private(checkout, memory, change)

    def record_turn() -> None:
        records.finish_turn(session, work.turn)
        records.save_checklist(session, plan.seen)

    checkout.apply(change, record_turn)
    return len(change.made)
