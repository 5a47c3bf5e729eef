"""The assistant session in which a command or an MCP call runs."""

import os
from typing import NamedTuple

from gitproj.memory.checkout import Checkout
from gitproj.store.entry import AUTO_ASSISTANT, Source, checked_id, new_id
from gitproj.store.sessions import Session, Sessions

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

    def source(self) -> Source:
        """The tag for what the assistant records on its own. Outside a known turn, each entry is its own turn."""
        turn = self.state["turn"] if self.state.get("open") else new_id()
        return Source(AUTO_ASSISTANT, self.session or f"assistant-{new_id()}", turn)


def is_assistant() -> bool:
    return any(os.environ.get(name) for name in (*SESSION_VARIABLES[1:], "GEMINI_CLI"))


def named(session: str) -> Caller:
    return Caller(checked_id(session, "the session's id"), Sessions().get(session))


def from_environment() -> Caller:
    """One assistant can run inside another, so of several sessions the one whose turn began last is calling."""
    callers = [named(value) for name in SESSION_VARIABLES if (value := os.environ.get(name))]
    if os.environ.get("GEMINI_CLI"):  # it gives its shell no session id
        here = os.path.realpath(os.getcwd()) + os.sep
        running = [Caller(*row) for row in Sessions().latest(_RECENT_SESSIONS) if row[1].get("open")]
        gemini = [caller for caller in running if caller.state.get("host") == "gemini"]
        callers += [c for c in gemini if here.startswith(c.state["root"] + os.sep)] or [
            c for c in gemini if c.pinned and len(gemini) == 1
        ]
    return max(callers, key=lambda caller: caller.state.get("began", ""), default=Caller("", Session()))
