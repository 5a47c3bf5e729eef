"""The review screen's two dialogs."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Static, TextArea

from gitproj import text

_CSS = """
Ask, EditText { align: center middle; }
Vertical { width: 90; max-width: 96%; height: auto; padding: 1 2; border: round $primary; background: $surface; }
Prose { max-height: 65vh; }
TextArea { height: 8; }
.keys { color: $text-muted; margin-top: 1; }
"""


class Prose(VerticalScroll):
    """Text that is never read as markup, wraps, and scrolls where it is too long."""

    DEFAULT_CSS = "Prose { height: auto; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("j", "scroll_down"), Binding("k", "scroll_up")]

    def __init__(self, content: str = "") -> None:
        self._text = Static(text.inert(content), markup=False)
        super().__init__(self._text)

    def show(self, content: str) -> None:
        self._text.update(text.inert(content))
        self.scroll_home(animate=False)


class Ask(ModalScreen[bool]):
    CSS = _CSS
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n,escape,q", "dismiss(False)")]

    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question

    def compose(self) -> ComposeResult:
        yield Vertical(Prose(self.question), Static("y yes    n no", classes="keys"))


class _Field(TextArea):
    async def on_key(self, event: Key) -> None:
        """Enter saves. A binding would need priority over the field, and so overtake letters typed just before it."""
        if event.key == "enter":
            event.prevent_default()
            event.stop()
            await self.run_action("screen.save")


class EditText(ModalScreen[str | None]):
    CSS = _CSS
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", priority=True)]

    def __init__(self, content: str) -> None:
        super().__init__()
        self.area = _Field(content)

    def compose(self) -> ComposeResult:
        yield Vertical(self.area, Static("Enter save    Esc cancel", classes="keys"))

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)

    def action_save(self) -> None:
        self.dismiss(self.area.text)
