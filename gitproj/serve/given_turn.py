"""A turn that a program describes itself, through `gitproj turn` or `gitproj.maintain_turn`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from gitproj.errors import describe
from gitproj.memory import checklist
from gitproj.memory.checklist import Side
from gitproj.memory.detect import detect
from gitproj.memory.turns.turn import Skipped, Turn, TurnResult, own_paths, record
from gitproj.session.attribution import claim_given
from gitproj.state import failures, settings
from gitproj.state.sessions import Sessions
from gitproj.store.entry import checked_id

OUTCOMES = ("done", "interrupted", "error")


def turn_from(data: Mapping[str, Any]) -> Turn:
    """Check what a program passed. Raises ValueError."""

    def text(name: str) -> str:
        if not isinstance(value := data.get(name) or "", str):
            raise ValueError(f"`{name}` must be text")
        return value

    def listed(name: str) -> list[Any]:
        if isinstance(value := data.get(name) or [], str | bytes | Mapping) or not isinstance(value, Iterable):
            raise ValueError(f"`{name}` must be a list")
        return list(value)

    session = checked_id(data.get("session"), "`session`")
    turn = checked_id(data.get("turn"), "`turn`")
    files = listed("files")
    items = listed("checklist")
    if not all(isinstance(path, str | os.PathLike) for path in files):
        raise ValueError("`files` must be a list of paths")
    if len(items) > checklist.MAX_ITEMS:
        raise ValueError(f"`checklist` may have at most {checklist.MAX_ITEMS:,} items")
    shown = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, Mapping) or not isinstance(item.get("content"), str):
            raise ValueError(f"checklist item {number} needs `content`, as text")
        status = str(item.get("status") or "pending")
        if checklist.side_of(status) not in (Side.OPEN, Side.CLOSED):
            raise ValueError(f"checklist item {number}: `status` must be pending, in_progress, completed or cancelled")
        shown.append((item["content"], status))
    if (outcome := text("outcome") or "done") not in OUTCOMES:
        raise ValueError(f"`outcome` must be one of {', '.join(OUTCOMES)}")
    return Turn(
        session=session,
        turn=turn,
        files=tuple(map(str, files)),
        checklist=tuple(shown),
        outcome=outcome,
        prompt=text("prompt"),
        reply=text("reply"),
        host=text("assistant"),
    )


def maintain(data: Mapping[str, Any], cwd: str | None = None, project: str | None = None) -> TurnResult:
    """Record the turn that `data` describes in the project of `cwd`. Never raises."""
    try:
        turn = turn_from(data)
        if not settings.is_on("record"):
            return TurnResult(skipped=Skipped.DISABLED)
        if not (found := detect(cwd, project, manual=False)).project:
            return TurnResult(skipped=Skipped.NO_PROJECT)
        checkout = found.checkout()
        result = record(checkout, turn)
        checkout.take_in()
        if result.skipped == Skipped.DUPLICATE:
            return result
        if turn.files:
            claim_given(Sessions(), turn.session, checkout.root, own_paths(checkout, turn.files))
        if settings.is_on("extraction"):
            from gitproj.session.extraction import after_turn

            after_turn(Sessions(), checkout, turn, text=data.get("journal") or f"{turn.prompt}\n{turn.reply}")
        return result
    except Exception as error:
        failures.record_error("turn", error)
        return TurnResult(error=str(error) if isinstance(error, ValueError) else describe(error))
