"""Which of the files that changed during a turn are that turn's work, when other sessions share the checkout."""

import os
from collections.abc import Iterable
from contextlib import suppress

from gitproj import clock
from gitproj.errors import StateError
from gitproj.state.sessions import Command, Edit, Sessions
from gitproj.store.files import change_status
from gitproj.store.stamps import stamp_at

# A turn that has not been heard from for a quarter of an hour is taken to have been killed.
_ALIVE_DAYS = 15 / (24 * 60)
_CLAIMED_FILES = 500


def edited_by(sessions: Sessions, session: str, root: str, began: str) -> set[str]:
    """What the session's edit tools changed, relative to the root."""
    inside = root + os.sep
    edits = [edit for edit in sessions.edits_since(began) if edit.session == session and edit.path.startswith(inside)]
    return {edit.path.removeprefix(inside) for edit in edits}


def _changed_at(file: str) -> str:
    """Empty for a file that is gone."""
    with suppress(OSError):
        status = change_status(file)
        return clock.from_seconds(max(status.st_mtime, status.st_ctime))
    return ""


def own_changes(sessions: Sessions, session: str, root: str, began: str, changed: set[str]) -> set[str]:
    """A change belongs to the session that ran a tool which could have made it."""
    others = _running_beside(sessions, session, root)
    theirs = {(edit.path, edit.stamp) for edit in sessions.edits_since(began) if edit.session != session}
    commands = sessions.commands_since(began, root)
    if not (others or theirs or any(command.session != session for command in commands)):
        return changed
    own = changed & edited_by(sessions, session, root, began)
    for path in changed - own:
        file = os.path.join(root, path)
        if (file, stamp_at(file)) not in theirs and _is_own(session, _changed_at(file), commands, others):
            own.add(path)
    if others:  # so that they do not log it too
        _claim(sessions, session, root, own)
    return own


def claim_given(sessions: Sessions, session: str, root: str, changed: Iterable[str]) -> None:
    """A program has said what its turn changed. The paths are relative to the root."""
    with suppress(StateError):
        if _running_beside(sessions, session, root):
            _claim(sessions, session, root, set(changed))


def _running_beside(sessions: Sessions, session: str, root: str) -> dict[str, str]:
    """When each other turn that is running in this checkout began, by its session."""
    running = sessions.running(clock.days_ago(_ALIVE_DAYS))
    return {other: state.began for other, state in running.items() if other != session and state.root == root}


def _claim(sessions: Sessions, session: str, root: str, paths: set[str]) -> None:
    files = [os.path.join(root, path) for path in sorted(paths)[:_CLAIMED_FILES]]
    with suppress(StateError):
        sessions.note_edits(Edit(session, file, stamp_at(file)) for file in files)


def _is_own(session: str, at: str, commands: list[Command], others: dict[str, str]) -> bool:
    """`others` has the start of each other turn that is still running here."""
    could_have = [command.session for command in commands if command.at >= at]
    if could_have:
        if not at:  # a deleted file has no time to tell the commands apart by
            return session in could_have
        first, *_ = could_have
        return first == session
    ran = {command.session for command in commands}
    # No finished tool explains it. It may be the work of one that is still running, whose turn will log it.
    waiting = [other for other, began in others.items() if not at or began <= at]
    return not waiting or (session in ran and ran.isdisjoint(waiting))
