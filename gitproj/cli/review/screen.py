"""The review screen's keys. Each calls what the command of the same name calls."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from gitproj import text
from gitproj.cli import output
from gitproj.cli.review import contents
from gitproj.cli.review.contents import Item
from gitproj.cli.review.dialogs import Ask, EditText, Prose
from gitproj.cli.review.outline import Outline, Role, Row
from gitproj.cli.review.rows import RowList
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.memory import entries
from gitproj.memory.checkout import Checkout
from gitproj.sharing import publish
from gitproj.store.entry import Entry, Kind
from gitproj.undoing import edits
from gitproj.undoing.edits import remove_shown
from gitproj.undoing.redo import redo
from gitproj.undoing.rewrite import rewrite_commits
from gitproj.undoing.undo import undo

_EMPTY = "Nothing is recorded yet. Turns appear here once an assistant is wired: see `gitproj status`."
_NO_MATCH = "Nothing has all of these words. Esc clears the filter."
_LISTED_IN_DIALOG = 200
_KEYS = {
    "u": "undo",
    "r": "redo",
    "m": "keep",
    "a": "accept",
    "e": "edit",
    "d": "done",
    "x": "remove",
    "/": "filter",
    "p": "publish",
    "q": "quit",
}


def _cause_and_hint(error: Exception) -> str:
    return f"{describe(error)}\n{hint_of(error)}".strip()


class Review(App[None]):
    TITLE = "gitproj review"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "RowList, Prose, TextArea"
    CSS = """
    #summary { padding: 0 1; background: $primary; color: $text; }
    #keys { padding: 0 1; background: $panel; }
    Input { display: none; padding: 0 1; }
    Screen > Prose { min-height: 4; max-height: 45%; padding: 0 1; border-top: solid $primary; }
    Screen > Prose:focus { border-top: heavy $accent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, action) for key, action in _KEYS.items()),
        Binding("escape", "clear_filter"),
    ]

    def __init__(self, checkout: Checkout) -> None:
        super().__init__()
        self.checkout = checkout
        self.outline = Outline(contents.read(checkout))
        # What the filter lets through.
        self.shown: list[Item] = []
        # The outcome of the last action. It stays in the pane until the next key.
        self.message = ""
        self.summary = Static(id="summary", markup=False)
        self.words = Input(placeholder="Type words. Enter keeps them, Esc clears.", compact=True, select_on_focus=False)
        self.list = RowList()
        self.detail = Prose()

    def compose(self) -> ComposeResult:
        keys = (Text.assemble((key, "bold yellow"), " ", action.title()) for key, action in _KEYS.items())
        yield from (self.summary, self.words, self.list, self.detail, Static(Text(" ").join(keys), id="keys"))

    def on_mount(self) -> None:
        self.draw()

    def draw(self) -> None:
        self.shown = self.outline.contents.matching(self.outline.query)
        self.list.show(self.outline.rows(self.shown))
        counts = contents.tally(self.shown) or "no entries"
        if self.outline.query:
            counts += f" (filtered from {len(self.outline.contents.items):,})"
        self.summary.update(f"{text.one_line(self.checkout.project.name)}: {counts}")
        self.explain()

    def explain(self) -> None:
        if self.message:
            self.detail.show(self.message)
        elif row := self.list.current:
            self.detail.show(self.outline.about(row))
        else:
            self.detail.show(_NO_MATCH if self.outline.query else _EMPTY)

    def on_key(self) -> None:
        self.message = ""

    def on_option_list_option_highlighted(self) -> None:
        self.explain()

    def on_option_list_option_selected(self) -> None:
        self.message = ""
        self.outline.choose(self.selected())
        self.draw()

    def action_filter(self) -> None:
        self.words.display = True
        self.set_focus(self.words)

    def on_input_changed(self) -> None:
        self.message = ""
        self.outline.filter(self.words.value)
        self.list.highlighted = None
        self.draw()

    def on_input_submitted(self) -> None:
        self.words.display = bool(self.outline.query)
        self.list.focus()

    def action_clear_filter(self) -> None:
        self.words.value = ""
        self.words.display = False
        self.list.focus()

    def selected(self) -> Row:
        if not (row := self.list.current):
            raise GitprojError("there is nothing here yet")
        return row

    def selected_entry(self) -> Entry:
        if (row := self.selected()).role != Role.ENTRY:
            raise GitprojError("move to a note, decision, todo or log line first")
        [item] = row.items
        if item.stale:
            raise GitprojError("the memory no longer has this version; only git does")
        if item.entry.kind == Kind.CLOSING:
            raise GitprojError("this only closes a todo", "move to the todo itself")
        return item.entry

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (GitprojError, OSError) as error:
            self.message = _cause_and_hint(error)
            self.explain()

    def do(self, action: Callable[[], str]) -> None:
        with self.reporting():
            self.message = action()
            self.outline.contents = contents.read(self.checkout)
            self.draw()

    def confirm(self, question: str, action: Callable[[], str]) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.do(action)

        self.push_screen(Ask(question), answered)

    def with_terminal(self, action: Callable[[], str]) -> str:
        """git may ask for a signing passphrase, or run the user's hooks."""
        with ExitStack() as stack:
            with suppress(SuspendNotSupported):
                stack.enter_context(self.suspend())
            try:
                return action()
            except (GitprojError, OSError) as error:  # the screen resumes only if the block ends normally
                return _cause_and_hint(error)

    def offer_rewrite(self, what: str) -> None:
        def rewrite() -> str:
            return "\n".join(rewrite_commits(self.checkout).lines())

        self.confirm(f"Unpushed commits still hold {what}. Rewrite them?", lambda: self.with_terminal(rewrite))

    def action_undo(self) -> None:
        def carry_out() -> str:
            report = undo(self.checkout, row.session, row.turn)
            if report.unpushed:
                self.offer_rewrite(text.count(report.unpushed, "undone entry"))
            return "\n".join(report.lines())

        with self.reporting():
            if not (row := self.selected()).session:
                raise GitprojError("move to a session or a turn first; undo never takes manual entries")
            plan = undo(self.checkout, row.session, row.turn, dry_run=True)
            self.confirm(f"Undo this {'turn' if row.turn else 'session'}?\n{plan.counts}", carry_out)

    def action_redo(self) -> None:
        self.do(lambda: f"restored {redo(self.checkout).counts}")

    def action_keep(self) -> None:
        self.do(lambda: f"kept {edits.keep(self.checkout, self.selected_entry().id).entry.id}")

    def action_accept(self) -> None:
        def accept() -> str:
            if not (held := [item.entry.id for item in self.selected().items if item.entry.held]):
                raise GitprojError("only entries that are held back need accepting")
            entries.accept(self.checkout, self.checkout.load(), held)
            return f"accepted {text.count(len(held), 'entry')}"

        self.do(accept)

    def action_edit(self) -> None:
        def save(new: str) -> str:
            if secrets := edits.edit(self.checkout, entry.id, new).secrets:
                return f"edited {entry.id}, replacing {text.count(secrets, 'secret')}"
            return f"edited {entry.id}"

        def closed(new: str | None) -> None:
            if new is not None and new != shown:
                self.do(lambda: save(new))

        with self.reporting():
            entry = self.selected_entry()
            shown = text.inert(entry.text)
            self.push_screen(EditText(shown), closed)

    def action_done(self) -> None:
        def close() -> str:
            if (entry := self.selected_entry()).kind != Kind.TODO:
                raise GitprojError("only a todo can be closed")
            return f"closed {entries.close(self.checkout, entry.id).entry.id}"

        self.do(close)

    def action_remove(self) -> None:
        def remove() -> str:
            remove_shown(self.checkout, entry)
            return f"removed {entry.id}"

        with self.reporting():
            if any(item.is_taken_back for item in self.selected().items):
                self.offer_rewrite("text that was removed or changed")
            else:
                entry = self.selected_entry()
                self.confirm(f"Remove this entry for good?\n\n{output.said(entry, box=False)}", remove)

    def action_publish(self) -> None:
        """Only what is on the screen: not what the filter hides, nor what was written since it was read."""
        due = [item.entry for item in self.shown if item.due]
        removals = self.outline.contents.removals

        def commit() -> str:
            done = publish.commit(self.checkout, only=due)
            said = f"committed {done.summary()}" if done.commit else "nothing to publish"
            return "\n".join([said, *(f"not published: {why}" for why in done.refused)])

        with self.reporting():
            if not (due or removals):
                raise GitprojError("nothing that is shown is waiting to be published on this branch")
            counts = {"entry": len(due), "removal": removals}
            what = " and ".join(text.count(number, noun) for noun, number in counts.items() if number)
            lines = [f"Publish {what} in a separate commit?", ""]
            lines += [f"{output.kind_of(entry):<9}{output.said(entry)}" for entry in due[:_LISTED_IN_DIALOG]]
            if len(due) > _LISTED_IN_DIALOG:
                lines.append(f"and {len(due) - _LISTED_IN_DIALOG:,} more, which the screen lists")
            self.confirm("\n".join(lines).strip(), lambda: self.with_terminal(commit))
