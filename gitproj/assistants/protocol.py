"""What an assistant's module provides."""

from typing import Any, Protocol

from gitproj.assistants.event import Event, Reply, Said
from gitproj.assistants.plan import Plan


class Assistant(Protocol):
    """Every hook and command loads such a module, so it imports nothing heavy at its top."""

    # Its name as people write it.
    TITLE: str

    def event(self, payload: dict[str, Any]) -> Event | None:
        """What a hook's payload means, or None if it is of no concern. The payload may have any shape."""

    def answer(self, payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
        """The JSON for the hook to print. If it is empty, nothing is printed."""

    def said(self, row: dict[str, Any]) -> Said | None:
        """The message in one row of its transcript, if the user typed it or the model wrote it."""

    def shell_session(self) -> str | None:
        """None unless this process runs in the assistant's shell. There, the session's id, or "" if it gives none."""

    def describe(self, plan: Plan) -> None:
        """Add to the plan all that `install` is to put in place."""
