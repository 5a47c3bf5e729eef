"""The text of each session that waits for extraction."""

import json
import os
from typing import NamedTuple

from gitproj.state.sessions import Sessions


class Journal(NamedTuple):
    turn: str = ""
    # What was said and no model has read yet, without secrets.
    unread: str = ""
    # How many characters were ever added to `unread`. It tells what was added while a model was being asked.
    total: int = 0
    # How often the session was undone. An answer to a question from before an undo is thrown away.
    undos: int = 0
    # An assistant's transcript. The bytes from `offset` to `end` are still to be added to `unread`.
    host: str = ""
    transcript: str = ""
    offset: int = 0
    end: int = 0
    # The length and the checksum of the text that a program passed last, in place of a transcript.
    passed: tuple[int, int] = (0, 0)


def journal(sessions: Sessions, project: str, session: str) -> Journal:
    """An empty one if the session has none."""
    sql = "SELECT state FROM journals WHERE project = ? AND session = ?"
    stored = Journal(**json.loads(sessions.value(sql, project, session) or "{}"))
    length, checksum = stored.passed
    return stored._replace(passed=(length, checksum))


def save(sessions: Sessions, project: str, session: str, changed: Journal) -> None:
    """Call within the `sessions.change()` in which the journal was read."""
    sessions.run("REPLACE INTO journals VALUES (?, ?, ?)", project, session, json.dumps(changed._asdict()))


def transcript_size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def cancel(sessions: Sessions, project: str, session: str) -> None:
    """Nothing that was said so far is extracted, and an answer that is on its way is thrown away."""
    if journal(sessions, project, session) == Journal():
        return
    with sessions.change():
        before = journal(sessions, project, session)
        cancelled = before._replace(unread="", undos=before.undos + 1, offset=transcript_size(before.transcript))
        save(sessions, project, session, cancelled)
