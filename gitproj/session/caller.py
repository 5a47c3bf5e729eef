"""The assistant session in which a command or an MCP call runs, and the one project that it may reach."""

import os

from gitproj import clock, paths
from gitproj.assistants import registry as assistants
from gitproj.errors import GitprojError
from gitproj.light_typing import NamedTuple
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, detect
from gitproj.state.registry import Registered, Registry
from gitproj.state.sessions import Phase, Session, Sessions
from gitproj.store.entry import AUTO_ASSISTANT, Source, checked_id, derived_id, new_id

SESSION_VARIABLE = "GITPROJ_SESSION"
_RUNNING_DAYS = 0.5


class Caller(NamedTuple):
    # Empty for a person at a terminal, and for an assistant whose session cannot be told.
    session: str = ""
    state: Session = Session()
    is_assistant: bool = False
    # The shell named a session that no hook has, as a subagent's may. That is no ground to undo this one.
    gave_other_id: bool = False

    def known_session(self, checkout: Checkout) -> str | None:
        if self.session and not self.gave_other_id and (self.state.host or checkout.records.last_turn(self.session)):
            return self.session
        return None

    def source(self, checkout: Checkout) -> Source:
        """The tag for what an assistant records on its own.

        One that gives no session id is taken for the turn that is running here, or else for one session a day.
        """
        caller = self
        if not caller.session:
            caller = next((other for other in _running() if other.state.root == checkout.root), self)
        session = caller.session or f"assistant-{derived_id(checkout.project.token, checkout.key, clock.now()[:10])}"
        turn = caller.state.turn if caller.state.phase == Phase.RUNNING else new_id()
        return Source(AUTO_ASSISTANT, session, turn)

    def detect(self, name: str | None, *, manual: bool = True) -> Detection:
        """The project that a command means. An assistant reaches none but its session's."""
        if not self.is_assistant:
            return detect(None, name, manual=manual)
        found = detect(None, name, pinned=self.state.pinned, manual=False)
        if found.project:
            self._require_own(found.project)
        return found

    def project_named(self, name: str) -> Registered:
        """Wherever it is, and archived or not."""
        project = Registry().named(name)
        if self.is_assistant:
            self._require_own(project)
        return project

    def _require_own(self, project: Registered) -> None:
        own = self.state.pinned or self.state.project
        if not own:
            here = detect(None, manual=False)
            around = here.project or here.archived
            own = around.id if around else ""
        if project.id != own:
            raise GitprojError(
                "that is not this session's project, and an assistant reaches no other",
                "the user can switch with `/project NAME`, or run the command in a terminal of their own",
            )


def _running() -> list[Caller]:
    """The sessions that are in a turn, latest first."""
    running = Sessions().running(clock.days_ago(_RUNNING_DAYS))
    return [Caller(session, state, is_assistant=True) for session, state in running.items()]


def named(session: str) -> Caller:
    return Caller(checked_id(session, "the session's id"), Sessions().get(session), is_assistant=True)


def _in_shell(shell: assistants.Shell) -> Caller:
    """Not every assistant gives its shell the id that its hooks send. It is then the one at work in this folder."""
    caller = named(shell.session) if shell.session else Caller(is_assistant=True)
    if caller.state.host:
        return caller
    here = paths.resolve(os.getcwd())
    at_work = [other for other in _running() if other.state.host == shell.host]
    found = next((other for other in at_work if paths.inside(other.state.cwd, here)), None)
    return found._replace(gave_other_id=bool(shell.session)) if found else caller


def from_environment() -> Caller:
    """One assistant can run inside another, so of several sessions the one whose turn began last is calling."""
    callers = []
    if session := os.environ.get(SESSION_VARIABLE):
        callers.append(named(session))
    callers += map(_in_shell, assistants.shells())
    return max(callers, key=lambda caller: caller.state.began, default=Caller())
