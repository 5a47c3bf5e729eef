"""Which of the files that changed during a turn are that turn's work, when other sessions share the checkout."""

import os
from contextlib import suppress

from gitproj import clock
from gitproj.errors import StateError
from gitproj.state.sessions import Command, Edit, Sessions
from gitproj.store.stamps import stamp_at

# A turn that has not been heard from for this long is taken to have been killed.
_ALIVE_MINUTES = 15
_CLAIMED_FILES = 500


def edited_by(sessions: Sessions, session: str, root: str, began: str) -> set[str]:
    """What the session's edit tools changed, relative to the root."""
    inside = root + os.sep
    edits = [edit for edit in sessions.edits_since(began) if edit.session == session and edit.path.startswith(inside)]
    return {edit.path.removeprefix(inside) for edit in edits}


def _changed_at(file: str) -> str:
    """Empty for a file that is gone."""
    with suppress(OSError):
        status = os.lstat(file)
        return clock.from_seconds(max(status.st_mtime, status.st_ctime))
    return ""


def own_changes(sessions: Sessions, session: str, root: str, began: str, changed: set[str]) -> set[str]:
    """A change belongs to the session that ran a tool which could have made it."""
    running = sessions.running(clock.days_ago(_ALIVE_MINUTES / 1_440))
    others = {other: state.began for other, state in running.items() if other != session and state.root == root}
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
        with suppress(StateError):
            files = [os.path.join(root, path) for path in sorted(own)[:_CLAIMED_FILES]]
            sessions.note_edits(Edit(session, file, stamp_at(file)) for file in files)
    return own


def _is_own(session: str, at: str, commands: list[Command], others: dict[str, str]) -> bool:
    """`others` has the start of each other turn that is still running here."""
    could_have = [command.session for command in commands if command.at >= at]
    if could_have:
        return could_have[0] == session if at else session in could_have
    ran = {command.session for command in commands}
    # No finished tool explains it. It may be the work of one that is still running, whose turn will log it.
    waiting = [other for other, began in others.items() if not at or began <= at]
    return not waiting or (session in ran and ran.isdisjoint(waiting))
