"""The session that one event belongs to, and its project."""

from contextlib import suppress

from gitproj.assistants.event import Event
from gitproj.errors import NoProject, StateError
from gitproj.light_typing import TYPE_CHECKING, Any
from gitproj.state.sessions import Phase, Sessions

# The hook after a tool call mostly needs no project, so the rules are loaded only when one is asked for.
if TYPE_CHECKING:
    from gitproj.memory.checkout import Checkout
    from gitproj.memory.detect import Detection


class Current:
    def __init__(self, event: Event, project_name: str | None = None) -> None:
        self.event = event
        self.project_name = project_name
        self.sessions = Sessions()
        self.state = self.sessions.get(event.session)
        self.checkouts: dict[tuple[str, str | None], Checkout] = {}

    def save(self, **changes: Any) -> bool:
        """Returns False if the state folder cannot be written. The changes then last only for this event."""
        self.state = self.state._replace(**changes)
        try:
            with self.sessions.change():
                self.state = self.sessions.update(self.event.session, host=self.event.host, **changes)
                self.sessions.mark(f"hook {self.event.host}")
        except StateError:
            return False
        return True

    @property
    def context(self) -> str:
        """Names the model's context that a reply to this event goes into."""
        return self.event.subagent or str(self.state.context)

    def has_seen_turn(self) -> bool:
        """Whether this event's turn began with a prompt that gitproj saw."""
        state = self.state
        return state.phase == Phase.RUNNING or (state.phase != Phase.NEW and self.event.turn in ("", state.turn))

    def detect(self, folder: str) -> Detection:
        from gitproj.memory.detect import detect

        return detect(folder, self.project_name, pinned=self.state.pinned, manual=False)

    def locate(self) -> Detection:
        """The project of the folder that the assistant was started in, wherever its shell has gone since."""
        from gitproj.memory.detect import Reason

        event = self.event
        here = self.detect(event.cwd)
        if not event.home or event.home == event.cwd:
            return here
        home = self.detect(event.home)
        in_its_worktree = home.project and here.project and home.project.id == here.project.id
        home_is_nowhere = not (home.project or home.offer or home.archived or home.reason == Reason.AMBIGUOUS)
        return here if in_its_worktree or home_is_nowhere else home

    def checkout(self, found: Detection) -> Checkout:
        checkout = found.checkout().hurry()
        checkout.for_assistant = True
        return self.checkouts.setdefault((checkout.project.id, found.root), checkout)

    def checkout_at(self, root: str) -> Checkout | None:
        """The latest turn's project at this root, if it is still there."""
        from gitproj.memory.detect import detect

        if known := self.checkouts.get((self.state.project, root)):
            return known
        with suppress(NoProject):
            if self.state.project and (found := detect(root, self.state.project, manual=False)).root == root:
                return self.checkout(found)
        return None
