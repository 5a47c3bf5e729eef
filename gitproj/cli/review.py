"""The review screen. Each key calls what the command of the same name calls."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.widgets import Footer, Static, Tree
from textual.widgets.tree import TreeNode

from gitproj import clock, text
from gitproj.cli import output
from gitproj.cli.dialogs import Ask, EditText
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.memory import entries
from gitproj.memory.checkout import Checkout
from gitproj.sharing import outgoing, publish
from gitproj.sharing.overview import by_session
from gitproj.store.entry import Entry, Kind
from gitproj.undoing import edits
from gitproj.undoing.redo import redo
from gitproj.undoing.rewrite import rewrite_commits
from gitproj.undoing.undo import undo

_COLORS = {outgoing.PRIVATE: "green", outgoing.STAGED: "yellow", outgoing.UNPUSHED: "yellow", outgoing.PUSHED: "blue"}
_EMPTY = "Nothing is recorded yet. Turns appear here once an assistant is wired: see `gitproj status`."
_HELD = "held"


class Row(NamedTuple):
    """A line of the tree: a group of entries, or one. `key` finds it again after a reload."""

    key: tuple[str, ...]
    entries: list[Entry]
    session: str = ""
    turn: str | None = None
    is_entry: bool = False


class Review(App[None]):
    TITLE = "gitproj review"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #summary { height: 1; padding: 0 1; background: $primary; color: $text; }
    Tree { height: 1fr; padding: 0 1; overflow-x: hidden; }
    #detail { height: 5; padding: 0 1; border-top: solid $primary; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", "Undo"),
        Binding("r", "redo", "Redo"),
        Binding("k", "keep", "Keep"),
        Binding("a", "accept", "Accept"),
        Binding("e", "edit", "Edit"),
        Binding("d", "done", "Done"),
        Binding("p", "publish", "Publish"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, checkout: Checkout) -> None:
        super().__init__()
        self.checkout = checkout
        self.rows: Tree[Row] = Tree("")
        self.summary, self.detail = Static(id="summary", markup=False), Static(id="detail", markup=False)
        self.states: dict[str, str] = {}
        self.opened: set[tuple[str, ...]] = set()
        self.message = ""

    def compose(self) -> ComposeResult:
        self.rows.show_root, self.rows.guide_depth = False, 2
        yield from (self.summary, self.rows, self.detail, Footer())

    def on_mount(self) -> None:
        self.reload(first=True)

    def state(self, entry: Entry) -> str:
        return self.states.get(entry.file, outgoing.PRIVATE)

    def reload(self, *, first: bool = False) -> None:
        checkout, line = self.checkout, self.rows.cursor_line
        memory = checkout.load()
        self.states = outgoing.file_states(checkout)
        shown = outgoing.readable(memory, memory.everything())[::-1]
        hosts = checkout.turns.hosts()
        self.rows.clear()
        groups = []
        if held := [entry for entry in shown if entry.id in memory.held]:
            groups.append(("Held back from assistants", Row((_HELD,), held)))
        for session, turns in by_session(entry for entry in shown if entry.id not in memory.held).items():
            title = f"{hosts.get(session) or 'session'} {text.cut(session, 14)}" if session else "Manual entries"
            groups.append((title, Row(("session", session), [e for turn in turns.values() for e in turn], session)))
        if first:
            self.opened = {row.key for _, row in groups[: 2 if held else 1]}
        for title, row in groups:
            self.add_group(self.rows.root, title, row, row.key in self.opened)
        self.summary.update(f"{text.one_line(checkout.project.name)}: {self.tally(shown) or 'no entries'}")
        self.message = self.message or ("" if shown else _EMPTY)
        self.detail.update(self.message)
        self.rows.cursor_line = max(0, min(line, self.rows.last_line))

    def tally(self, group: list[Entry]) -> str:
        states = [self.state(entry) for entry in group]
        return ", ".join(f"{states.count(state):,} {state}" for state in _COLORS if state in states)

    def add_group(self, parent: TreeNode[Row], title: str, row: Row, opened: bool) -> None:
        about = f"  {clock.age(max(entry.at for entry in row.entries))} · {self.tally(row.entries)}"
        node = parent.add(Text.assemble((text.one_line(title), "bold"), (about, "dim")), row, expand=opened)
        if opened:
            self.fill(node)

    def fill(self, node: TreeNode[Row]) -> None:
        """A group's lines are made when it is first opened, so that a large store starts as fast as a small one."""
        if not (row := node.data) or node.children:
            return
        if row.session and row.turn is None:
            for turn, written in by_session(row.entries)[row.session].items():
                inner = Row((*row.key, turn), written[::-1], row.session, turn)
                self.add_group(node, f"turn {text.cut(turn, 14)}", inner, opened=True)
            return
        for entry in row.entries:
            state = self.state(entry)
            label = Text.assemble(
                (f"{state:<9}", _COLORS[state]), (f"{output.kind_of(entry):<9}", "dim"), output.said(entry)
            )
            node.add_leaf(label, row._replace(entries=[entry], is_entry=True))

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[Row]) -> None:
        self.fill(event.node)
        if event.node.data:
            self.opened.add(event.node.data.key)

    def on_tree_node_collapsed(self, event: Tree.NodeCollapsed[Row]) -> None:
        if event.node.data:
            self.opened.discard(event.node.data.key)

    def on_key(self) -> None:
        self.message = ""

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Row]) -> None:
        if not self.message and (row := event.node.data):
            self.detail.update(self.about(row))

    def about(self, row: Row) -> str:
        if row.is_entry:
            entry = row.entries[0]
            facts = [entry.id, entry.source_kind or "manual", clock.age(entry.at), entry.branch]
            return text.one_line(" · ".join(filter(None, facts))) + "\n" + output.said(entry, box=False)
        if row.key == (_HELD,):
            return "These came in commits that are not on the default branch.\na shows them all to assistants."
        if not row.session:
            return "What people wrote, edited or kept. Undo never takes these.\nEnter opens and closes a group."
        what = f"turn {row.turn}" if row.turn else f"session {row.session}"
        return f"{what}\nu undoes what this {what.split()[0]} wrote. Enter opens and closes it."

    def selected(self) -> Row:
        if not (node := self.rows.cursor_node) or not node.data:
            raise GitprojError("there is nothing here yet")
        return node.data

    def selected_entry(self) -> Entry:
        if not (row := self.selected()).is_entry or row.entries[0].kind == Kind.CLOSING:
            raise GitprojError("move to a note, decision, todo or log line first")
        return row.entries[0]

    def tell(self, message: str) -> None:
        self.message = text.inert(message)
        self.detail.update(self.message)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (GitprojError, OSError) as error:
            self.tell(f"{describe(error)}\n{hint_of(error)}")

    def do(self, action: Callable[[], str]) -> None:
        with self.reporting():
            self.tell(action())
            self.reload()

    def confirm(self, question: str, action: Callable[[], str]) -> None:
        self.push_screen(Ask(text.inert(question)), lambda yes: self.do(action) if yes else None)

    def with_terminal(self, action: Callable[[], str]) -> str:
        """git may ask for a signing passphrase, or run the user's hooks."""
        with ExitStack() as stack:
            with suppress(SuspendNotSupported):
                stack.enter_context(self.suspend())
            try:
                return action()
            except (GitprojError, OSError) as error:  # the screen resumes only if the block ends normally
                return describe(error)

    def action_undo(self) -> None:
        with self.reporting():
            if not (row := self.selected()).session:
                raise GitprojError("move to a session or a turn first; undo never takes manual entries")
            plan = undo(self.checkout, row.session, row.turn, dry_run=True)
            self.confirm(f"Undo this {'turn' if row.turn else 'session'}?\n{plan.counts}", lambda: self.undo(row))

    def undo(self, row: Row) -> str:
        report = undo(self.checkout, row.session, row.turn)
        if report.unpushed:
            question = f"Unpushed commits still hold {text.count(report.unpushed, 'undone entry')}. Rewrite them?"
            self.confirm(
                question, lambda: self.with_terminal(lambda: "\n".join(rewrite_commits(self.checkout).lines()))
            )
        return "\n".join(report.lines())

    def action_redo(self) -> None:
        self.do(lambda: f"restored {redo(self.checkout).counts}")

    def action_keep(self) -> None:
        self.do(lambda: f"kept {edits.keep(self.checkout, self.selected_entry().id).entry.id}")

    def action_accept(self) -> None:
        def accept() -> str:
            if (row := self.selected()).key != (_HELD,):
                raise GitprojError("only entries that are held back need accepting")
            entries.accept(self.checkout, self.checkout.load(), (entry.id for entry in row.entries))
            return f"accepted {text.count(len(row.entries), 'entry')}"

        self.do(accept)

    def action_edit(self) -> None:
        with self.reporting():
            entry = self.selected_entry()
            shown = text.inert(entry.text)

            def save(new: str) -> str:
                saved = edits.edit(self.checkout, entry.id, new)
                return f"edited {entry.id}" + f", replacing {text.count(saved.secrets, 'secret')}" * bool(saved.secrets)

            self.push_screen(
                EditText(shown), lambda new: None if new is None or new == shown else self.do(lambda: save(new))
            )

    def action_done(self) -> None:
        def close() -> str:
            if (entry := self.selected_entry()).kind != Kind.TODO:
                raise GitprojError("only a todo can be closed")
            return f"closed {entries.close(self.checkout, entry.id).entry.id}"

        self.do(close)

    def action_publish(self) -> None:
        def commit() -> str:
            done = publish.commit(self.checkout)
            said = f"committed {done.summary()}" if done.commit else "nothing to publish"
            return "\n".join([said, *(f"not published: {why}" for why in done.refused)])

        self.confirm(
            "Publish this branch's private entries in a commit of their own?", lambda: self.with_terminal(commit)
        )
