"""The rows of the review screen: groups, a session's turns, and entries."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from gitproj import clock, text
from gitproj.cli import output
from gitproj.cli.review.contents import Contents, Item, State, tally
from gitproj.store.entry import Kind

# Long lists come a page at a time, so that a large store draws as fast as a small one.
PAGE = 100
_NAME = 160


class Role(Enum):
    NOTICE = auto()
    STALE = auto()
    HELD = auto()
    MANUAL = auto()
    SESSION = auto()
    TURN = auto()
    ENTRY = auto()
    MORE = auto()


# Finds a row again after a reload.
type Key = tuple[object, ...]


class Row(NamedTuple):
    role: Role
    key: Key
    title: str
    # Dimmed, after the title.
    facts: str = ""
    items: tuple[Item, ...] = ()
    depth: int = 0
    session: str = ""
    turn: str | None = None
    # None for a row that has nothing under it.
    is_open: bool | None = None


_TITLES = {
    Role.STALE: "Removed or changed, but still on their way out",
    Role.HELD: "Held back from assistants",
    Role.MANUAL: "Manual entries",
}
_ONLY_CHANGED = "An earlier version. To keep it from a push, amend or rebase the commit that holds it."
_TAKEN_BACK = "The memory no longer says this, but git has it for the next push.\nx rewrites the unpushed commits."
_ADVICE = {
    Role.NOTICE: "`gitproj outgoing` prints all that a push would publish.",
    Role.HELD: "These came in commits that are not on a trusted branch.\na shows them all to assistants.",
    Role.MANUAL: "What people wrote, edited or kept. Undo never takes these.\nEnter opens and closes a group.",
    Role.MORE: "Enter shows more. / filters by any words.",
}


class Outline:
    """Remembers the filter, which groups are open, and how much of each long list is shown."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.query = ""
        self._open: dict[Key, bool] = {}
        self._limits: dict[Key, int] = {}

    def filter(self, query: str) -> None:
        self.query = query.strip()
        self._open.clear()
        self._limits.clear()

    def choose(self, row: Row) -> None:
        """Open or close a group, or show the next page."""
        if row.role == Role.MORE:
            self._limits[row.key] = 2 * self._limits.get(row.key, PAGE)
        elif row.is_open is not None:
            self._open[row.key] = not row.is_open

    def rows(self, items: list[Item]) -> list[Row]:
        rows: list[Row] = []
        groups, more = self._page((), list(_grouped(items).items()), depth=0)
        for (role, session), members in groups:
            key = (role, session)
            is_news = role == Role.HELD or any(member.state != State.PUSHED for member in members)
            starts_open = (not rows or is_news or bool(self.query)) and len(rows) < PAGE
            is_open = self._open.setdefault(key, starts_open)
            rows.append(self._heading(role, session, members)._replace(is_open=is_open))
            if is_open and session:
                rows += self._turns(key, session, members)
            elif is_open:
                rows += self._entries(key, members, depth=1)
        notices, more_notices = self._page((Role.NOTICE,), self.contents.notices, depth=0)
        return [
            *(Row(Role.NOTICE, (Role.NOTICE, one), text.one_line(one)) for one in notices),
            *more_notices,
            *rows,
            *more,
        ]

    def _page[T](self, owner: Key, things: list[T], depth: int) -> tuple[list[T], list[Row]]:
        """The part of a list that is shown, and the row that offers the rest if there is any."""
        key = (Role.MORE, owner)
        limit = self._limits.get(key, PAGE)
        if len(things) <= limit:
            return things, []
        return things[:limit], [Row(Role.MORE, key, f"… {len(things) - limit:,} more", depth=depth)]

    def _heading(self, role: Role, session: str, items: list[Item]) -> Row:
        facts = [clock.age(max(item.entry.at for item in items)), tally(items)]
        if role == Role.SESSION:
            summary = self.contents.sessions[session]
            title = text.cut(text.one_line(summary.request or f"session {session}"), _NAME)
            facts = [summary.who, summary.branch, *facts]
        else:
            title = _TITLES[role]
        return Row(role, (role, session), title, _joined(facts), tuple(items), session=session)

    def _turns(self, owner: Key, session: str, items: list[Item]) -> Iterator[Row]:
        by_turn: dict[str, list[Item]] = {}
        for item in items:
            by_turn.setdefault(item.entry.turn, []).append(item)
        turns, more = self._page(owner, list(by_turn.items()), depth=1)
        for turn, written in turns:
            key = (*owner, turn)
            is_open = self._open.get(key, True)
            facts = _joined([clock.age(max(item.entry.at for item in written)), tally(written)])
            title = f"turn {text.cut(text.one_line(turn), 14)}"
            yield Row(
                Role.TURN, key, title, facts, tuple(written), depth=1, session=session, turn=turn, is_open=is_open
            )
            if is_open:
                for row in self._entries(key, written[::-1], depth=2):
                    yield row._replace(session=session, turn=turn)
        yield from more

    def _entries(self, owner: Key, items: list[Item], depth: int) -> Iterator[Row]:
        shown, more = self._page(owner, items, depth)
        for item in shown:
            key = (Role.ENTRY, item.entry.id, item.stale and item.entry.text)
            title = output.said(item.entry)
            if item.stale:
                title = f"({item.stale}) {title}"
            yield Row(Role.ENTRY, key, title, items=(item,), depth=depth)
        yield from more

    def about(self, row: Row) -> str:
        """What the pane under the list says of a row. It has in full whatever the row had to shorten."""
        if row.role == Role.ENTRY:
            [item] = row.items
            return _about_entry(item)
        if row.role == Role.TURN:
            return f"turn {row.turn}\nu undoes what this turn wrote. Enter opens and closes it."
        if row.role == Role.SESSION:
            request = text.one_line(self.contents.sessions[row.session].request)
            lines = [f"session {row.session}", "u undoes what this session wrote. Enter opens and closes it."]
            if len(request) > _NAME:
                lines.append(request)
            return "\n".join(lines)
        if row.role == Role.STALE:
            return _TAKEN_BACK if any(item.is_taken_back for item in row.items) else _ONLY_CHANGED
        return _ADVICE[row.role]


def _grouped(items: list[Item]) -> dict[tuple[Role, str], list[Item]]:
    """By role and session. What needs attention comes first, and the rest in the order of the items."""
    groups: dict[tuple[Role, str], list[Item]] = {(Role.STALE, ""): [], (Role.HELD, ""): []}
    for item in items:
        if item.stale:
            group = (Role.STALE, "")
        elif item.entry.held:
            group = (Role.HELD, "")
        elif item.entry.automatic and item.entry.session:
            group = (Role.SESSION, item.entry.session)
        else:
            group = (Role.MANUAL, "")
        groups.setdefault(group, []).append(item)
    return {group: members for group, members in groups.items() if members}


def _about_entry(item: Item) -> str:
    entry = item.entry
    lines = [_joined([entry.id, entry.source_kind or "manual", clock.age(entry.at), entry.branch])]
    if item.stale:
        lines.append(_TAKEN_BACK if item.is_taken_back else _ONLY_CHANGED)
    if (whole := output.said(entry, whole=True)) != output.said(entry):
        lines.append(whole)
    if entry.description:
        lines.append(entry.description)
    if entry.reply:
        lines.append(f"Reply: {text.one_line(entry.reply)}")
    if entry.kind == Kind.WORKLOG and not all(path in entry.text for path in entry.paths):
        lines.append(f"Files: {', '.join(entry.paths)}")
    return "\n".join(lines)


def _joined(facts: list[str]) -> str:
    return text.one_line(" · ".join(filter(None, facts)))
