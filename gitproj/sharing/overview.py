"""Summaries: a project's sessions, and each project's activity."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from gitproj import clock
from gitproj.errors import GitprojError, describe
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import present_root
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import Memory, oldest_first
from gitproj.sharing import publish
from gitproj.sharing.outgoing import readable
from gitproj.state.registry import Registered
from gitproj.store.entry import Entry, Kind

ACTIVITY_DAYS = 14


class SessionSummary(NamedTuple):
    session: str
    assistant: str
    # False for a teammate's.
    here: bool
    turns: dict[str, list[Entry]]
    # What was first asked in it or, of a teammate's session, the subject of the commit that brought its first turn.
    request: str = ""
    # Where it last wrote.
    branch: str = ""
    # The assistant or, of a teammate's session, that commit's author.
    who: str = ""

    @property
    def entries(self) -> list[Entry]:
        return oldest_first(entry for entries in self.turns.values() for entry in entries)

    def as_json(self) -> dict[str, Any]:
        entries = self.entries
        return {
            "id": self.session,
            "session": self.session,
            "request": self.request or None,
            "branch": self.branch or None,
            "who": self.who or None,
            "assistant": self.assistant or None,
            "here": self.here,
            "first": entries[0].at,
            "at": entries[-1].at,
            "turns": list(self.turns),
            "entries": len(entries),
        }


class Overview(NamedTuple):
    project: Registered
    open_todos: int = 0
    last_activity: str | None = None
    unpublished: int = 0
    # Entries written on each of the last days, oldest first.
    activity: tuple[int, ...] = (0,) * ACTIVITY_DAYS
    missing: bool = False
    problem: str | None = None
    worktrees: int = 0

    def as_json(self) -> dict[str, Any]:
        own = self._asdict()
        project = own.pop("project")
        return {"id": project.id, "name": project.name, "root": project.root, "archived": project.archived} | own


def by_session(entries: Iterable[Entry]) -> dict[str, dict[str, list[Entry]]]:
    """By session and turn, in the order given. Manual entries come under "" and ""."""
    sessions: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        if entry.automatic:
            sessions.setdefault(entry.session, {}).setdefault(entry.turn, []).append(entry)
        else:
            sessions.setdefault("", {}).setdefault("", []).append(entry)
    return sessions


def sessions(checkout: Checkout, memory: Memory) -> list[SessionSummary]:
    """Every session that wrote here, oldest first by its latest entry."""
    memory = checkout.visible(memory)
    return summaries(checkout, with_requests(checkout, readable(memory, worklog.everything(checkout, memory))))


def summaries(checkout: Checkout, entries: Iterable[Entry]) -> list[SessionSummary]:
    """The sessions that wrote these entries, which come from `with_requests`. Oldest first by their latest entry."""
    hosts = checkout.turns.hosts()
    here = checkout.records.session_checkouts()
    found = []
    for session, turns in by_session(entries).items():
        if not session:
            continue
        summary = SessionSummary(session, hosts.get(session, ""), session in here, turns)
        written = summary.entries
        asked = (turn.prompt for turn in checkout.turns.of_session(session))
        found.append(
            summary._replace(
                request=_first(asked) or _first(entry.subject for entry in written),
                branch=_first(entry.branch for entry in reversed(written)),
                who=summary.assistant or _first(entry.author for entry in written),
            )
        )
    return sorted(found, key=lambda summary: summary.entries[-1].at)


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")


def overview(project: Registered) -> Overview:
    """Of the project's root and its worktrees together. An entry that several of them hold counts once."""
    if not (present := present_root(project)):
        return Overview(project, missing=True)
    root = Checkout(project, present)
    opened: set[str] = set()
    closed: set[str] = set()
    waiting: set[str] = set()
    stamps: dict[str, str] = {}
    try:
        worktrees = root.siblings(root.records.checkouts_active_since(""))
        for checkout in (root, *worktrees):
            memory = checkout.load()
            opened.update(todo.id for todo in memory.standing(Kind.TODO))
            closed |= memory.closed
            private = publish.unpublished(checkout, memory)
            waiting.update(entry.id for entry in private.due + private.elsewhere)
            stamps |= {entry.id: entry.at for entry in memory.everything()}
        written = [*stamps.values(), *root.copies.dropped_stamps(clock.days_ago(ACTIVITY_DAYS))]
    except (GitprojError, OSError) as error:
        return Overview(project, problem=describe(error))
    return Overview(
        project._replace(root=present),
        open_todos=len(opened - closed),
        last_activity=max(written, default=None),
        unpublished=len(waiting),
        activity=_by_day(written),
        worktrees=len(worktrees),
    )


def _by_day(stamps: Iterable[str]) -> tuple[int, ...]:
    today = date.today()
    since = clock.days_ago(ACTIVITY_DAYS)
    until = clock.days_ago(-1)
    days = Counter((today - datetime.fromisoformat(at).astimezone().date()).days for at in stamps if since < at < until)
    return tuple(days[back] for back in reversed(range(ACTIVITY_DAYS)))
