"""The brief: what an assistant is told when its session starts, ordered by need."""

import os
from collections.abc import Callable
from typing import NamedTuple

from gitproj import clock
from gitproj import text as texts
from gitproj.memory.branches import Branch
from gitproj.memory.checklist import Side, side_of
from gitproj.memory.checkout import Checkout
from gitproj.memory.query import View
from gitproj.memory.rows import Need
from gitproj.recall import handoff, past, wording
from gitproj.recall.handoff import Handoff
from gitproj.recall.wording import HEADLINE, Told, as_data, size_of
from gitproj.state import settings
from gitproj.state.sessions import Phase, Sessions
from gitproj.store.entry import Entry, Kind

MAX_CHARACTERS = 4_000
# An automatic todo that nobody has touched for this long is only counted.
STALE_TODO_DAYS = 14
_HOW_TO = (
    "Look things up with `gitproj search WORDS` and `gitproj why PATH`. When you or the user make a choice that later "
    'work must respect, record it: `gitproj decision add --auto "TEXT" --why "REASON" --on PATH`. Likewise '
    "`note add --auto`, `todo add --auto` and `todo done --auto ID`. Omit `--auto` if the user asked for the entry."
)
_FOOTER_ROOM = 340
_MOST = 70
_URGENT_TODOS = 8
_BACKLOG_TODOS = 4
_RECENT_LINES = 5
_KILLED_ITEMS = 6
_WORKTREES = 3
_WORKTREE_DAYS = 3
REASON = "in the brief"


class _Section:
    def __init__(self, title: str, noun: str, entries: list[Entry], total: int, line: Callable[[Entry], str]) -> None:
        self.title = title
        self.noun = noun
        self.entries = entries
        self.total = total
        self.line = line
        self.lines: list[str] = []

    def block(self) -> list[str]:
        return [f"{self.title}:", *self.lines] if self.lines else []

    def grow(self, room: int, *, up_to: int) -> int:
        """Take lines while they fit in `room`, and the section is under `up_to`. Returns the room that is left."""
        while len(self.lines) < len(self.entries) and size_of(self.lines) < up_to:
            line = self.line(self.entries[len(self.lines)])
            cost = len(line) + 1 if self.lines else size_of([f"{self.title}:", line])
            if cost > room:
                break
            self.lines.append(line)
            room -= cost
        return room

    @property
    def shown(self) -> list[Entry]:
        return self.entries[: len(self.lines)]


class _Sections(NamedTuple):
    """In the order of need."""

    pinned: _Section
    steps: _Section
    decisions: _Section
    todos: _Section
    notes: _Section
    recent: _Section


# What each section gets before any other gets more.
_SHARES = (1_600, 400, 700, 400, 300, 300)


class Brief(NamedTuple):
    told: Told
    pinned_left_out: int


def _headline(entry: Entry) -> str:
    return f"- [{as_data(entry.id, 40)}] {as_data(entry.text, HEADLINE)} ({wording.marks(entry)})"


def _why(entry: Entry) -> str:
    return f" Why: {as_data(entry.why, HEADLINE)}" if entry.why else ""


def _convention(entry: Entry) -> str:
    return f"- {as_data(entry.text)}" + (f" (why: {as_data(entry.why, HEADLINE)})" if entry.why else "")


def _todos(view: View) -> list[Entry]:
    """Those in progress or of high priority; then a few of the rest, since a long backlog is not news."""
    stale = clock.days_ago(STALE_TODO_DAYS)
    urgent = view.most_needed(Kind.TODO, Need.IN_PROGRESS, Need.PRIORITY_1, _URGENT_TODOS)
    rest = view.most_needed(Kind.TODO, Need.MANUAL, Need.PRIORITY_4, _BACKLOG_TODOS)
    return urgent + [todo for todo in rest if todo.at > stale or not todo.automatic]


def _recent(view: View, branch: Branch, stopped: Handoff | None) -> _Section:
    def line(entry: Entry) -> str:
        turn = view.location.turns.get(entry.session, entry.turn) if settings.is_on("handoff") else None
        if not turn or not turn.prompt or (stopped and turn == stopped.turn):
            return f"- {as_data(entry.text, HEADLINE)} ({clock.age(entry.at)})"
        return f"- {as_data(turn.prompt, 110)} → {as_data(', '.join(entry.paths[:3]), 90)} ({clock.age(entry.at)})"

    lines = [entry for entry in view.latest_lines(branch.names, 4 * _RECENT_LINES) if branch.has(entry)]
    return _Section("Recent work", "log line", lines[:_RECENT_LINES], 0, line)


def _sections(view: View, branch: Branch, stopped: Handoff | None) -> _Sections:
    def unpinned(title: str, kind: Kind) -> _Section:
        entries = view.most_needed(kind, Need.MANUAL, Need.AUTOMATIC, _MOST)
        return _Section(title, kind, entries, view.count(kind, Need.MANUAL), _headline)

    pinnable, stale = (Kind.NOTE, Kind.DECISION), clock.days_ago(STALE_TODO_DAYS)
    pinned = [entry for kind in pinnable for entry in view.most_needed(kind, Need.PINNED, Need.PINNED, 2 * _MOST)]
    pinned.sort(key=lambda entry: entry.automatic)
    pinned_count = sum(view.count(kind, Need.PINNED, Need.PINNED) for kind in pinnable)
    steps = [step for step in view.steps() if branch.has(step)]
    return _Sections(
        _Section("Conventions", "pinned entry", pinned, pinned_count, _convention),
        _Section("Open steps", "open step", [step for step in steps if step.at > stale], len(steps), _headline),
        unpinned("Decisions", Kind.DECISION),
        _Section("Open todos", "open todo", _todos(view), view.count(Kind.TODO, Need.IN_PROGRESS), _headline),
        unpinned("Notes", Kind.NOTE),
        _recent(view, branch, stopped),
    )


def _fill(sections: _Sections, room: int) -> set[str]:
    """Returns the ids of the decisions that there was room to give the reason of."""
    for section in sections:
        room = section.grow(room, up_to=1)
    for section, share in zip(sections, _SHARES, strict=True):
        room = section.grow(room, up_to=share)
    for section in sections:
        room = section.grow(room, up_to=MAX_CHARACTERS)
    explained = set()
    for number, decision in enumerate(sections.decisions.shown):
        if len(why := _why(decision)) <= room:
            sections.decisions.lines[number] += why
            room -= len(why)
            explained.add(decision.id)
    return explained


def _where_work_stopped(stopped: Handoff | None, steps: list[Entry]) -> list[str]:
    if not stopped:
        return []
    turn = stopped.turn
    said = [
        ("It began with", stopped.began_with, 250),
        ("The user asked", turn.prompt, 350),
        ("The reply", turn.reply, 600 if len(stopped.began_with + turn.prompt) < 300 else 450),
        ("Its checklist had left", "; ".join(_unrecorded_items(stopped, steps)), 300),
        ("Asked since, with no change made", stopped.since, 120),
    ]
    lines = [f"- {label}: {_ends_of(text, limit)}" for label, text, limit in said if text]
    ending = {"done": "", "": ", not finished"}.get(turn.outcome, f", {turn.outcome}")
    who = as_data(turn.host, 30) or "an assistant"
    return [f"Where work stopped ({who}, {clock.age(turn.at)}{ending}):", *lines] if lines else []


def _ends_of(text: str, limit: int) -> str:
    """A reply ends with what is left to do, so it is the middle that goes."""
    line = as_data(text, 4 * limit)
    return line if len(line) <= limit else f"{line[: limit // 2]} … {line[3 - limit // 2 :]}"


def _unrecorded_items(stopped: Handoff, steps: list[Entry]) -> list[str]:
    """A turn that was killed has not turned its checklist into steps."""
    state = Sessions().get(stopped.turn.session) if not stopped.turn.outcome else None
    if not state or state.phase != Phase.RUNNING or state.turn != stopped.turn.turn:
        return []
    known = {step.text for step in steps}
    left = [item.text for item in state.checklist if side_of(item.status) == Side.OPEN and item.text not in known]
    return left[:_KILLED_ITEMS]


def _other_worktrees(checkout: Checkout, view: View) -> list[str]:
    since, lines = clock.days_ago(_WORKTREE_DAYS), []
    for root in checkout.other_roots():
        other = checkout.sibling(root)
        if turns := past.standing(view, checkout.turns.with_files(other.key, since, _RECENT_LINES)):
            paths = list(dict.fromkeys(path for turn in turns for path in turn.paths))
            name = as_data(turns[0].branch or os.path.basename(root), 50)
            lines.append(
                (turns[0].at, f"- {name} ({clock.age(turns[0].at)}): changed {as_data(', '.join(paths[:5]), 110)}")
            )
    latest = [line for _, line in sorted(lines, reverse=True)[:_WORKTREES]]
    return ["Other worktrees at work:", *latest] if latest else []


def _footer(checkout: Checkout, view: View, sections: _Sections) -> list[str]:
    left_out = [(section.total - len(section.lines), section.noun) for section in sections]
    counts = [texts.count(number, noun) for number, noun in left_out if number > 0]
    if foreign := view.count(Kind.TODO, Need.STEP, Need.STEP) - sections.steps.total:
        counts.append(f"{texts.count(foreign, 'step')} of other branches")
    footer = [f"Left out: {', '.join(counts)}."] if counts else []
    if held := view.held_count():
        footer.append(f"Held back until the user accepts them in `gitproj review`: {texts.count(held, 'entry')}.")
    if problems := checkout.problems():
        footer.append(f"Unreadable: {texts.count(len(problems), 'file')}; see `gitproj doctor`.")
    if not view.complete:
        footer.append("More of this memory is still being read.")
    return footer


def compose(checkout: Checkout, view: View) -> Brief:
    """`view` must be a safe one."""
    branch = checkout.branch()
    stopped = handoff.latest(view, branch) if settings.is_on("handoff") else None
    sections = _sections(view, branch, stopped)
    title = f"gitproj project: {as_data(checkout.project.name, 100)}"
    if branch.name:
        title += f", branch {as_data(branch.name, 80)}"
    stopped_lines = _where_work_stopped(stopped, sections.steps.entries)
    worktrees = _other_worktrees(checkout, view)
    frame = [title, *wording.fenced(stopped_lines + worktrees), _HOW_TO]
    explained = _fill(sections, MAX_CHARACTERS - _FOOTER_ROOM - size_of(frame))
    shown = [entry for section in sections for entry in section.shown]
    if view.complete and view.is_stale(shown):
        return compose(checkout, view)

    pinned, *others = sections
    body = pinned.block() + stopped_lines + [line for section in others for line in section.block()] + worktrees
    footer = _footer(checkout, view, sections)
    stored = wording.fenced(body) if body else []
    text = "\n".join([title, *(stored + footer or ["Nothing is recorded yet."]), _HOW_TO])
    items = [
        wording.given(entry, REASON, whole=_is_whole(entry, explained)) for entry in shown if entry.kind != Kind.WORKLOG
    ]
    if stopped and stopped_lines:
        number = checkout.turns.number_of(stopped.turn.session, stopped.turn.turn)
        items.append(wording.given(past.entry_of(number, stopped.turn), REASON))
    return Brief(Told(text, tuple(items)), pinned.total - len(pinned.lines))


def _is_whole(entry: Entry, explained: set[str]) -> bool:
    if entry.pinned:
        return True
    return len(entry.text) <= HEADLINE and not entry.description and (not entry.why or entry.id in explained)
