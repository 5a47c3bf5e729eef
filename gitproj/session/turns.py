"""A session's turns: beginning one, following it to another worktree, and recording it at its end."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gitproj import clock, paths
from gitproj.assistants.event import Moment
from gitproj.errors import GitprojError, StateError
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection
from gitproj.session import snapshot
from gitproj.session.current import Current
from gitproj.state import failures, settings
from gitproj.state.sessions import Phase
from gitproj.store.entry import new_id


@contextmanager
def beginning(current: Current, found: Detection) -> Iterator[None]:
    """Begin a turn. Its snapshot is taken while the block runs, since that is mostly waiting for git."""
    taking = None
    if _begin(current, found) and found.project and current.state.too_large != found.root:
        with _noting_failure(current):
            taking = snapshot.Taking(current.checkout(found))
    try:
        yield
    finally:
        if taking:
            with _noting_failure(current):
                before = taking.finish()
                with suppress(StateError):
                    current.sessions.save_snapshot(current.event.session, before)


@contextmanager
def _noting_failure(current: Current) -> Iterator[None]:
    """The turn then has no snapshot, and only what its edit tools report is logged."""
    try:
        yield
    except GitprojError as error:
        failures.record_error("scan", error, current.state.project)
        current.save(too_large=current.state.root if isinstance(error, snapshot.TooLarge) else "")


def _begin(current: Current, found: Detection) -> bool:
    """Returns whether the turn needs a snapshot. Beside work in the background, it goes on with the last one."""
    event = current.event
    state = current.state
    project = found.project.id if found.project else ""
    root = found.root or ""
    same_place = project == state.project and root == state.root
    if not same_place and state.phase != Phase.NEW:
        wind_up(current)
    if project != state.project and state.phase != Phase.NEW:
        # What was said about another project, or about none, is no part of this one.
        said_so_far = os.path.getsize(event.transcript) if os.path.isfile(event.transcript) else 0
        current.save(journal_from=said_so_far)
    is_fresh = not (same_place and state.phase == Phase.BACKGROUND)
    if is_fresh:
        with suppress(StateError):
            current.sessions.save_snapshot(event.session, None)
    current.save(
        phase=Phase.RUNNING if project else Phase.OUTSIDE,
        turn=event.turn or new_id(),
        began=clock.now() if is_fresh else state.began,
        project=project,
        root=root,
        cwd=paths.resolve(event.cwd),
        visited=(),
    )
    return is_fresh


def begin_if_unseen(current: Current) -> None:
    """The hooks were installed, or the state folder was deleted, after this turn's prompt."""
    if not current.has_seen_turn():
        _begin(current, current.locate())


def follow(current: Current) -> None:
    """Go with the assistant's working folder, if that is now in another worktree of the turn's project."""
    state = current.state
    cwd = paths.resolve(current.event.cwd)
    if cwd == state.cwd:
        return
    with suppress(GitprojError):
        found = current.detect(cwd)
        has_moved = found.project and found.project.id == state.project and found.root != state.root
        if has_moved and found.root and paths.inside(found.root, cwd):
            current.save(root=found.root, visited=tuple(dict.fromkeys([*state.visited, state.root])))
    current.save(cwd=cwd)


def end(current: Current) -> None:
    event = current.event
    begin_if_unseen(current)
    follow(current)
    if current.state.phase == Phase.RUNNING:
        _finish(current, current.state.turn, event.outcome)
    elif event.resumed and current.state.project:
        _finish(current, current.state.turn, event.outcome, resumed=True)


def close_unfinished(current: Current) -> None:
    """No assistant reports every interrupt, so a turn may be found still running when the next thing happens."""
    if current.state.phase == Phase.RUNNING:
        _finish(current, current.state.turn, "interrupted")


def wind_up(current: Current) -> None:
    """The session leaves its project: also write what came after its last turn's end."""
    state = current.state
    if state.phase == Phase.RUNNING:
        close_unfinished(current)
    elif state.project and (state.phase == Phase.BACKGROUND or state.checklist):
        _finish(current, f"{state.turn[:150]}-after-{new_id()}", "done", afterwards=True)
    if state.project:
        with suppress(StateError):
            current.sessions.save_snapshot(current.event.session, None)


def write_waiting(checkout: Checkout, *, patiently: bool = False) -> None:
    """Turns that found the lock taken are written by the next hook, whichever session it belongs to."""
    if checkout.records.waiting_sessions(checkout.key):
        from gitproj.memory.turns import turn

        turn.write_waiting(checkout, wait=turn.LOCK_WAIT if patiently else 0)


def _finish(current: Current, turn_id: str, outcome: str, *, resumed: bool = False, afterwards: bool = False) -> None:
    from gitproj.memory.turns.turn import Turn, record

    event = current.event
    state = current.state
    is_end = event.kind == Moment.END
    secrets = 0
    after = None
    if checkout := current.checkout_at(state.root):
        files: list[str] = []
        if not afterwards or state.phase == Phase.BACKGROUND:
            files, after = _changed_files(current, checkout)
        write_waiting(checkout)
        turn = Turn(
            session=event.session,
            turn=turn_id,
            files=tuple(files),
            checklist=state.checklist,
            outcome=outcome,
            reply=event.reply if is_end else "",
            host="" if afterwards else event.host,
            resumed=resumed,
        )
        secrets = record(checkout, turn).redacted
        if is_end and settings.is_on("extraction"):
            from gitproj.session.extraction import after_turn

            with suppress(GitprojError):
                sessions = current.sessions
                start = state.journal_from
                after_turn(sessions, checkout, turn, text=event.journal, transcript=event.transcript, start=start)
    with suppress(StateError):
        current.sessions.save_snapshot(event.session, after)
    current.save(
        phase=Phase.BACKGROUND if event.background else Phase.ENDED,
        began=clock.now(),
        visited=(),
        checklist=(),
        redacted=current.sessions.get(event.session).redacted + secrets,
    )


def _changed_files(current: Current, checkout: Checkout) -> tuple[list[str], snapshot.Snapshot | None]:
    """In every worktree that the turn has been in; and the snapshot of the one that it ends in."""
    from gitproj.session import attribution

    session = current.event.session
    sessions = current.sessions
    state = current.state
    roots = list(dict.fromkeys([*state.visited, state.root]))
    began_in, *_ = roots
    files: set[str] = set()
    last = None
    for root in roots:
        place = checkout if root == state.root else current.checkout_at(root)
        if not place:  # that worktree has been removed
            continue
        try:
            if root == began_in:
                before = snapshot.restored(sessions.snapshot(session))
            else:
                before = snapshot.as_of(place, state.began)
            if before:
                changed, after = snapshot.changed_since(place, before)
                files |= attribution.own_changes(sessions, session, root, state.began, changed)
                if root == state.root:
                    last = after
                continue
        except GitprojError as error:
            failures.record_error("scan", error, checkout.project.id)
        # Edit tools at least say what they changed.
        files |= attribution.edited_by(sessions, session, root, state.began)
    return sorted(files), last
