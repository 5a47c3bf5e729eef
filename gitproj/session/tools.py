"""What happens after a tool call. There are many in a turn, so the usual one loads and does as little as it can."""

import os

from gitproj import paths
from gitproj.assistants.event import Reply
from gitproj.session.current import Current
from gitproj.state import belonging, settings
from gitproj.state.index import MemoryIndex
from gitproj.state.sessions import Edit
from gitproj.store.stamps import stamp_at

_MAX_PATHS = 50


def after_tool(current: Current) -> Reply:
    event = current.event
    if not event.subagent and (not current.has_seen_turn() or paths.resolve(event.cwd) != current.state.cwd):
        from gitproj.session import turns

        turns.begin_if_unseen(current)
        turns.follow(current)
    if event.checklist is not None or event.task:
        _note_checklist(current)
    if not current.state.project:
        return Reply()
    edited = _inside(current, event.edited)
    if edited or event.ran:
        _note_changes(current, edited)
    touched = list(dict.fromkeys([*edited, *_inside(current, event.read)]))[:_MAX_PATHS]
    if touched and settings.is_on("recall") and _has_something_new(current, touched):
        from gitproj.session import telling

        return Reply(telling.about_files(current, touched))
    return Reply()


def _note_checklist(current: Current) -> None:
    from gitproj.session import tasks

    with current.sessions.holding(current.event.session) as state:
        state = tasks.with_event(state, current.event)
        current.save(checklist=state.checklist, tasks=state.tasks, redacted=state.redacted)


def _inside(current: Current, given: tuple[str, ...]) -> list[str]:
    found = (paths.inside(current.state.root, path, current.event.cwd) for path in given if path and path.isprintable())
    return [path for path in found if path and path != "."]


def _note_changes(current: Current, edited: list[str]) -> None:
    """Where turns overlap, this tells whose a change is."""
    session = current.event.session
    root = current.state.root
    files = [os.path.join(root, path) for path in edited]
    with current.sessions.change():
        current.sessions.note_edits(Edit(session, file, stamp_at(file)) for file in files)
        if current.event.ran:
            current.sessions.note_command(session, root)
        current.save()


def _has_something_new(current: Current, touched: list[str]) -> bool:
    """By the index as the turn's prompt left it."""
    state = current.state
    index = MemoryIndex(state.project, state.root)
    keys = [key for path in touched for key in belonging.keys_for(index, state.root, path)]
    if not keys:
        return False
    known = current.sessions.given(current.event.session, current.context, state.project)
    return any(name not in known or not known[name].whole for name in belonging.ids_to_give(index, keys))
