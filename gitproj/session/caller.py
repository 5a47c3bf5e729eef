"""The assistant session in which a command or an MCP call runs."""

import os
from typing import NamedTuple

from gitproj import clock
from gitproj.memory.checkout import Checkout
from gitproj.state.sessions import Session, Sessions
from gitproj.store.entry import AUTO_ASSISTANT, Source, checked_id, derived_id, new_id

SESSION_VARIABLES = ("GITPROJ_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID")
_RECENT_SESSIONS = 20


class Caller(NamedTuple):
    # Empty for a person at a terminal.
    session: str
    # Empty when gitproj's hooks have not seen the session.
    state: Session

    @property
    def pinned(self) -> str:
        return self.state.get("pinned", "")

    def known_session(self, checkout: Checkout) -> str | None:
        return self.session if self.state or (self.session and checkout.records.last_turn(self.session)) else None

    def source(self, checkout: Checkout) -> Source:
        """The tag for what an assistant records on its own.

        One that gives no session id is taken for the turn that is running here, or else for one session a day.
        """
        running = [caller for caller in _running() if caller.state["root"] == checkout.root] if not self.session else []
        session, state = running[0] if running else self
        session = session or f"assistant-{derived_id(checkout.project.token, checkout.key, clock.now()[:10])}"
        return Source(AUTO_ASSISTANT, session, state["turn"] if state.get("open") else new_id())


def _running() -> list[Caller]:
    """The sessions that are in a turn, latest first."""
    recent = Sessions().latest(_RECENT_SESSIONS)
    return [Caller(*row) for row in recent if row[1].get("open") and row[1].get("began", "") > clock.days_ago(0.5)]


def is_assistant() -> bool:
    return any(os.environ.get(name) for name in (*SESSION_VARIABLES[1:], "GEMINI_CLI"))


def named(session: str) -> Caller:
    return Caller(checked_id(session, "the session's id"), Sessions().get(session))


def from_environment() -> Caller:
    """One assistant can run inside another, so of several sessions the one whose turn began last is calling."""
    callers = [named(value) for name in SESSION_VARIABLES if (value := os.environ.get(name))]
    if os.environ.get("GEMINI_CLI"):  # it gives its shell no session id
        here = os.path.realpath(os.getcwd()) + os.sep
        gemini = [caller for caller in _running() if caller.state.get("host") == "gemini"]
        callers += [caller for caller in gemini if here.startswith(caller.state["cwd"] + os.sep)]
    return max(callers, key=lambda caller: caller.state.get("began", ""), default=Caller("", Session()))
