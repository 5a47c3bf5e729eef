"""The entries that one turn's work becomes."""

from contextlib import suppress

from gitproj.errors import GitprojError, Locked
from gitproj.git.repo import Head
from gitproj.light_typing import NamedTuple
from gitproj.memory import checklist
from gitproj.memory.branches import Branch
from gitproj.memory.checklist import Item, Side
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.turns.following import Following
from gitproj.memory.view import View
from gitproj.store.entry import AUTO_TODO, AUTO_WORKLOG, Entry, Kind, Source, sentence
from gitproj.store.render import entry_file, log_file

MAX_PATHS = 50
# All that it takes to tell which log lines there are.
_LOG_FOLDERS = ("log", "undone")


class Work(NamedTuple):
    """What a turn has to write, free of secrets and small enough to wait in the state folder."""

    turn: str
    outcome: str
    file_count: int
    paths: list[str]
    items: list[Item]
    head: Head
    resumed: bool
    # The id that its log line gets, and when the turn ended.
    line: str = ""
    at: str = ""


def waiting(checkout: Checkout, session: str) -> list[Work]:
    saved = [Work(*row) for row in checkout.records.deferred(checkout.key, session)]
    return [
        work._replace(items=[Item(text, Side(side)) for text, side in work.items], head=Head(*work.head))
        for work in saved
    ]


class _Checklist:
    """One session's checklist against the todos, on the branch that the turn ended on."""

    def __init__(self, checkout: Checkout, view: View, session: str, work: Work) -> None:
        self.checkout = checkout
        self.view = view
        self.session = session
        self.work = work
        self.branch = Branch(checkout.git, checkout.repo, work.head.branch)
        self.following = Following(checkout, session, self.branch, work.items)

    def _open_todos(self, text: str) -> list[Entry]:
        found = self.view.with_text(Kind.TODO, text)
        if self.view.is_stale(found):
            found = self.view.with_text(Kind.TODO, text)
        return [todo for todo in found if not todo.is_step or todo.session == self.session or self.branch.has(todo)]

    def plan(self, room: int = checklist.MAX_NEW_TODOS) -> checklist.Sync:
        return checklist.sync(self.checkout.records.checklist(self.session), self.work.items, self._open_todos, room)


def _whole_view(checkout: Checkout) -> View:
    view = checkout.glance()
    if not view.complete:
        raise Locked("the index is still being built")
    return view


def is_needed(checkout: Checkout, session: str, work: Work) -> bool:
    """Most turns write nothing. They find that out without the lock, whose library is slow to load."""
    if work.file_count:
        return True
    records = checkout.records
    seen = records.checklist(session)
    if checklist.has_open_items(seen) or checklist.has_moved(seen, work.items):
        todos = _Checklist(checkout, _whole_view(checkout), session, work)
        plan = todos.plan()
        seen = plan.seen
        if plan.add or plan.close or todos.following.here(todos.view) or todos.following.elsewhere():
            return True
    if work.items:
        # Played again later, this turn's checklist would look like a move backwards.
        with suppress(GitprojError), records.change():
            records.save_checklist(session, seen)
            records.finish_turn(session, work.turn)
    return False


def write_all(checkout: Checkout, session: str, queue: list[Work], wait: float) -> list[int | None]:
    """For each turn, how many entries were written, or None if it already was."""
    with checkout.locked(wait):
        return [_write_one(checkout, _whole_view(checkout), session, work, wait) for work in queue]


def _write_one(checkout: Checkout, view: View, session: str, work: Work, wait: float) -> int | None:
    from gitproj.memory import worklog
    from gitproj.memory.entries import add_closing

    records = checkout.records
    change = Change()
    own = view.written_by(session, work.turn)
    line = next((entry for entry in own if entry.kind == Kind.WORKLOG), None)
    if work.resumed:
        written = {entry_id for entry_id, turn in records.written_by(session) if turn == work.turn}
        if not written.isdisjoint(checkout.undone_ids()):
            return None
        if line and work.file_count and line.automatic and line.file not in worklog.tracked_files(checkout):
            change, work = _grown(checkout, line, work)
    elif line or records.has_turn(session, work.turn):
        with suppress(GitprojError):
            records.finish_turn(session, work.turn)
        return None

    todos = _Checklist(checkout, view, session, work)
    source = Source(AUTO_TODO, session, work.turn)
    if checklist.has_open_items(records.checklist(session)) and todos.following.bring_from_elsewhere(work.head, wait):
        todos.view = _whole_view(checkout)
    # A turn that was killed halfway has written some of its steps.
    plan = todos.plan(checklist.MAX_NEW_TODOS - sum(entry.is_step for entry in own))
    for step in todos.following.here(todos.view):
        if step not in plan.close:
            change.replace(step.file, todos.following.moved(step, work.head))
    for text in plan.add:
        change.add(entry_file(checkout.new_entry(Kind.TODO, text, work.head, source)))
    closed_elsewhere = [todo for todo in plan.close if todo.worktree]
    for todo in closed_elsewhere:
        _close_in_its_worktree(checkout.owner_of(todo), todo, source, wait)
    for todo in plan.close:
        if not todo.worktree:
            add_closing(change, todo, checkout.new_entry(Kind.CLOSING, "", work.head, source))
    if work.file_count:  # last, so that a turn whose line is there is whole
        change.add(log_file([_line(checkout, session, work)]))
        worklog.drop_private(checkout, checkout.indexed(_LOG_FOLDERS), change)

    def record_turn() -> None:
        records.finish_turn(session, work.turn)
        records.save_checklist(session, plan.seen)

    checkout.apply(change, record_turn)
    return len(change.made) + len(closed_elsewhere)


def _grown(checkout: Checkout, line: Entry, work: Work) -> tuple[Change, Work]:
    """For a turn that went on after its end: the removal of its line, and the work of both parts."""
    from gitproj.memory.revise import removal

    count = work.file_count + line.file_count - len(set(work.paths) & set(line.paths))
    paths = list(dict.fromkeys([*line.paths, *work.paths]))[:MAX_PATHS]
    change = removal(checkout, checkout.indexed(_LOG_FOLDERS), [line])
    return change, work._replace(file_count=count, paths=paths)


def _line(checkout: Checkout, session: str, work: Work) -> Entry:
    paths = tuple(work.paths)
    text = sentence(work.outcome, work.file_count, paths)
    line = checkout.new_entry(Kind.WORKLOG, text, work.head, Source(AUTO_WORKLOG, session, work.turn))
    return line._replace(id=work.line or line.id, outcome=work.outcome, file_count=work.file_count, paths=paths)


def _close_in_its_worktree(owner: Checkout, todo: Entry, source: Source, wait: float) -> None:
    from gitproj.memory.entries import add_closing

    with owner.locked(wait):
        change = Change()
        add_closing(change, todo, owner.new_entry(Kind.CLOSING, "", owner.head(), source))
        # The session's place stays the worktree that it works in.
        change.made.clear()
        owner.apply(change)
