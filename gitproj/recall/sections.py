"""The brief's lists of entries, and how its room is shared among them."""

from collections.abc import Callable

from gitproj import clock
from gitproj.light_typing import NamedTuple
from gitproj.memory.branches import Branch
from gitproj.memory.index.rows import Need
from gitproj.memory.view import View
from gitproj.recall import wording
from gitproj.recall.wording import HEADLINE, MAX_LINE, as_data, label, size_of
from gitproj.state import settings
from gitproj.state.sessions import Given
from gitproj.state.turns import PastTurn
from gitproj.store.entry import Entry, Kind

# An automatic todo that nobody has touched for this long is only counted.
STALE_TODO_DAYS = 14
# No brief has room for more lines than this.
_MOST = 200
_URGENT_TODOS = 8
_BACKLOG_TODOS = 3
_RECENT_LINES = 5
_REQUEST = 90


def _headline(entry: Entry) -> str:
    return f"- {label(entry.id)} {as_data(entry.text, HEADLINE)} ({wording.marks(entry)})"


def _convention(entry: Entry) -> str:
    line = f"- {label(entry.id)} {as_data(entry.text)}"
    return f"{line} (why: {as_data(entry.why, HEADLINE)})" if entry.why else line


class Section:
    """A title, and a line for each of the first of `entries`."""

    def __init__(
        self,
        title: str,
        entries: list[Entry],
        *,
        share: int,
        noun: str = "",
        total: int = 0,
        line: Callable[[Entry], str] = _headline,
    ) -> None:
        self.title = f"{title}:"
        self.entries = entries
        # The characters that it gets before any section gets more.
        self.share = share
        # How many there are of its kind, in `entries` or not, and what the footer calls one.
        self.total = total
        self.noun = noun
        self.lines: list[str] = []
        self._line = line
        self._explained: set[str] = set()

    def block(self) -> list[str]:
        return [self.title, *self.lines] if self.lines else []

    def shown(self) -> list[Entry]:
        return self.entries[: len(self.lines)]

    def left_out(self) -> int:
        return max(self.total - len(self.lines), 0)

    def least_size(self) -> int:
        return size_of([self.title, self._line(self.entries[0])]) if self.entries else 0

    def grow(self, room: int, *, up_to: int) -> int:
        """Take lines while they fit in `room`, and the section is under `up_to`. Returns the room that is left."""
        size = size_of(self.lines)
        for entry in self.entries[len(self.lines) :]:
            line = self._line(entry)
            cost = size_of([line] if self.lines else [self.title, line])
            if size >= up_to or cost > room:
                break
            self.lines.append(line)
            size += cost
            room -= cost
        return room

    def explain(self, room: int) -> None:
        """Add reasons to the headlines, as far as `room` goes."""
        for number, entry in enumerate(self.shown()):
            why = f" Why: {as_data(entry.why, HEADLINE)}" if entry.why else ""
            if len(why) > room:
                break
            self.lines[number] += why
            self._explained.add(entry.id)
            room -= len(why)

    def given(self) -> list[Given]:
        return [wording.given(entry, wording.IN_BRIEF, whole=self._is_whole(entry)) for entry in self.shown()]

    def _is_whole(self, entry: Entry) -> bool:
        is_convention = self._line is _convention
        has_text = len(entry.text) <= (MAX_LINE if is_convention else HEADLINE)
        has_why = len(entry.why) <= HEADLINE and (is_convention or entry.id in self._explained)
        return has_text and (has_why or not entry.why) and not entry.description


class Sections(NamedTuple):
    """In the order of need."""

    pinned: Section
    steps: Section
    decisions: Section
    todos: Section
    notes: Section
    recent: Section

    def fill(self, room: int) -> None:
        """A line each; then each its share; then all that fits, by need; and last the decisions' reasons."""
        for section in self:
            room = section.grow(room, up_to=1)
        for section in self:
            room = section.grow(room, up_to=section.share)
        for section in self:
            room = section.grow(room, up_to=size_of(section.block()) + room)
        self.decisions.explain(room)


def _pinned(view: View) -> Section:
    kinds = (Kind.NOTE, Kind.DECISION)
    entries = [entry for kind in kinds for entry in view.most_needed(kind, Need.PINNED, Need.PINNED, _MOST)]
    entries.sort(key=lambda entry: entry.automatic)
    total = sum(view.count(kind, Need.PINNED, Need.PINNED) for kind in kinds)
    return Section("Conventions", entries, share=2_000, noun="pinned entry", total=total, line=_convention)


def _steps(view: View, branch: Branch) -> Section:
    stale = clock.days_ago(STALE_TODO_DAYS)
    steps = [step for step in view.steps() if branch.has(step)]
    fresh = [step for step in steps if step.at > stale]
    return Section("Open steps", fresh, share=500, noun="open step", total=len(steps))


def _unpinned(view: View, title: str, kind: Kind, share: int) -> Section:
    entries = view.most_needed(kind, Need.MANUAL, Need.AUTOMATIC, _MOST // 2)
    return Section(title, entries, share=share, noun=kind, total=view.count(kind, Need.MANUAL))


def _todos(view: View) -> Section:
    """Those in progress or of high priority; then a few of the rest, since a long backlog is not news."""
    stale = clock.days_ago(STALE_TODO_DAYS)
    urgent = view.most_needed(Kind.TODO, Need.IN_PROGRESS, Need.PRIORITY_1, _URGENT_TODOS)
    rest = view.most_needed(Kind.TODO, Need.MANUAL, Need.PRIORITY_4, _BACKLOG_TODOS)
    entries = urgent + [todo for todo in rest if todo.at > stale or not todo.automatic]
    return Section("Open todos", entries, share=300, noun="open todo", total=view.count(Kind.TODO, Need.IN_PROGRESS))


def _recent(view: View, branch: Branch, above: list[PastTurn]) -> Section:
    """`above` are the turns whose requests the brief has already."""

    def line(entry: Entry) -> str:
        age = clock.age(entry.at)
        turn = view.location.turns.get(entry.session, entry.turn) if settings.is_on("handoff") else None
        if not turn or not turn.prompt:
            return f"- {as_data(entry.text, HEADLINE)} ({age})"
        request = "(as above)" if turn in above else as_data(turn.prompt, _REQUEST)
        return f"- {request} → {wording.files(entry.paths)} ({age})"

    lines = [entry for entry in view.latest_lines(branch.names, 4 * _RECENT_LINES) if branch.has(entry)]
    return Section("Recent work", lines[:_RECENT_LINES], share=200, line=line)


def gather(view: View, branch: Branch, above: list[PastTurn]) -> Sections:
    return Sections(
        pinned=_pinned(view),
        steps=_steps(view, branch),
        decisions=_unpinned(view, "Decisions", Kind.DECISION, 1_000),
        todos=_todos(view),
        notes=_unpinned(view, "Notes", Kind.NOTE, 300),
        recent=_recent(view, branch, above),
    )
