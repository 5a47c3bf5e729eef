"""The text of each session that waits for extraction."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gitproj.state.sessions import Sessions


def journal(sessions: Sessions, project: str, session: str) -> dict[str, Any]:
    sql = "SELECT state FROM journals WHERE project = ? AND session = ?"
    return dict(json.loads(sessions.value(sql, project, session) or "{}"))


@contextmanager
def editing(sessions: Sessions, project: str, session: str) -> Iterator[dict[str, Any]]:
    with sessions.change():
        state = journal(sessions, project, session)
        yield state
        sessions.run("REPLACE INTO journals VALUES (?, ?, ?)", project, session, json.dumps(state))


def cancel(sessions: Sessions, project: str, session: str) -> None:
    """Nothing that was said so far is extracted, and an answer that is on its way is thrown away."""
    if journal(sessions, project, session):
        with editing(sessions, project, session) as state:
            transcript = state.get("transcript", "")
            size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
            state.update(unread="", undos=state.get("undos", 0) + 1, offset=size)
