"""Recording one turn: a work-log line and the checklist's movement, with no model call."""

from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum

from gitproj import clock, paths
from gitproj import text as texts
from gitproj.errors import GitprojError, Locked, describe
from gitproj.light_typing import Any, NamedTuple
from gitproj.memory import checklist
from gitproj.memory.checklist import Item, Side
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import nested_projects
from gitproj.memory.turns import said, turn_writing
from gitproj.memory.turns.turn_writing import MAX_PATHS, Work
from gitproj.state import failures
from gitproj.state.turns import PastTurn
from gitproj.store import folder
from gitproj.store.entry import new_id
from gitproj.store.secrets import redact

LOCK_WAIT = 0.5
MAX_PATH = 1_024
# A session's own next turn gets this long to write one that is waiting, before another program's turn does.
_OWN_TURN_SECONDS = 10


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


class Skipped(StrEnum):
    NO_WORK = "no-work"
    NO_PROJECT = "no-project"
    DUPLICATE = "duplicate"
    LOCKED = "locked"
    DISABLED = "disabled"


class TurnResult(NamedTuple):
    written: int = 0
    skipped: Skipped | None = None
    error: str | None = None
    # How many secrets were replaced.
    redacted: int = 0

    def as_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"written": self.written, "skipped": self.skipped, "error": self.error}
        if self.redacted:
            shown["redacted"] = self.redacted
        return shown


def record(checkout: Checkout, turn: Turn) -> TurnResult:
    """Never raises. What cannot be written now waits in the state folder."""
    work = None
    secrets = 0
    try:
        records = checkout.hurry().records
        if records.has_turn(turn.session, turn.turn) and not turn.resumed:
            return TurnResult(skipped=Skipped.DUPLICATE)
        work, secrets = _work(checkout, turn)
        secrets += _keep_what_was_said(checkout, turn, work)
        write_waiting(checkout, wait=0, before=clock.days_ago(_OWN_TURN_SECONDS / 86_400))
        return _write(checkout, turn.session, work)._replace(redacted=secrets)
    except Exception as error:
        if work and (work.file_count or work.items):
            with suppress(GitprojError):
                checkout.records.defer(checkout.key, turn.session, turn.turn, work)
        if isinstance(error, Locked):
            return TurnResult(skipped=Skipped.LOCKED, redacted=secrets)
        failures.record_error("turn", error, checkout.project.id)
        return TurnResult(error=describe(error), redacted=secrets)


def own_paths(checkout: Checkout, files: Iterable[str]) -> list[str]:
    """Those of `files` that are this project's, relative to its root, once each."""
    nested = tuple(map(texts.composed, nested_projects(checkout)))
    found = []
    for given in files:
        path = paths.inside(checkout.root, given) if len(given) <= MAX_PATH else None
        if not path or path == "." or texts.composed(f"{path}/").startswith(nested):
            continue
        first, *rest = path.lower().split("/")
        if folder.NAME not in (first, *rest) and first != ".git":
            found.append(path)
    return list(dict.fromkeys(found))


def _work(checkout: Checkout, turn: Turn) -> tuple[Work, int]:
    files = own_paths(checkout, turn.files) if turn.files else []
    work = Work(turn.turn, turn.outcome, len(files), [], [], checkout.head(), turn.resumed, new_id(), clock.now())
    secrets = 0
    for path in files[:MAX_PATHS]:
        clean, found = redact(texts.storable(path))
        work.paths.append(clean)
        secrets += found
    for content, status in turn.checklist:
        if side := checklist.side_of(status):
            clean, found = checklist.todo_text(content)
            work.items.append(Item(clean, side))
            secrets += found
    return work, secrets


def _keep_what_was_said(checkout: Checkout, turn: Turn, work: Work) -> int:
    worked = bool(work.file_count) or checklist.has_moved(checkout.records.checklist(turn.session), work.items)
    if not (worked or turn.prompt or turn.reply or turn.host):
        return 0
    past = PastTurn(
        session=turn.session,
        turn=turn.turn,
        at="",
        host=turn.host,
        prompt=turn.prompt,
        reply=turn.reply,
        outcome=turn.outcome,
        worked=worked,
        steps_left=any(item.side == Side.OPEN for item in work.items),
        line=work.line if work.file_count else "",
        file_count=work.file_count,
        paths=tuple(work.paths),
    )
    return said.keep(checkout, past)


def write_waiting(checkout: Checkout, *, wait: float = LOCK_WAIT, before: str = "9999") -> None:
    """Write the turns of any session that could not be written at their end, if that was `before` this time."""
    for session in checkout.records.waiting_sessions(checkout.key):
        if (queue := turn_writing.waiting(checkout, session)) and queue[0].at < before:
            with suppress(GitprojError, OSError):
                turn_writing.write_all(checkout, session, queue, wait)


def _write(checkout: Checkout, session: str, work: Work) -> TurnResult:
    queue = turn_writing.waiting(checkout, session)
    if not queue and not turn_writing.is_needed(checkout, session, work):
        return TurnResult(skipped=Skipped.NO_WORK)
    if work.resumed or all(earlier.turn != work.turn for earlier in queue):
        queue.append(work)
    counts = turn_writing.write_all(checkout, session, queue, LOCK_WAIT)
    if written := sum(count or 0 for count in counts):
        return TurnResult(written)
    return TurnResult(skipped=Skipped.DUPLICATE if counts[-1] is None else Skipped.NO_WORK)
