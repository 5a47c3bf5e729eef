"""The review screen's two dialogs."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static, TextArea

_CSS = """
Ask, EditText { align: center middle; }
Vertical { width: 76; max-width: 96%; height: auto; padding: 1 2; border: round $primary; background: $surface; }
TextArea { height: 8; }
.keys { color: $text-muted; margin-top: 1; }
"""


class Ask(ModalScreen[bool]):
    CSS = _CSS
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n,escape,q", "dismiss(False)")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question

    def compose(self) -> ComposeResult:
        yield Vertical(Static(self.question, markup=False), Static("y yes    n no", classes="keys"))


class EditText(ModalScreen[str | None]):
    CSS = _CSS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", priority=True),
        Binding("escape", "dismiss(None)", priority=True),
    ]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.area = TextArea(text)

    def compose(self) -> ComposeResult:
        yield Vertical(self.area, Static("Enter save    Esc cancel", classes="keys"))

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)

    def action_save(self) -> None:
        self.dismiss(self.area.text)
