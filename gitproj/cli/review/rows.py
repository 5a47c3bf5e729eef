"""The widget that lists the rows. Textual's Tree has one line to a row, and would clip a long text."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from gitproj.cli import output
from gitproj.cli.review.contents import State
from gitproj.cli.review.outline import Role, Row
from gitproj.cli.wrapping import wrap

_COLORS = {
    State.PRIVATE: "green",
    State.EDITED: "green",
    State.STAGED: "yellow",
    State.UNPUSHED: "yellow",
    State.PUSHED: "bright_blue",
}
_STYLES = {Role.MORE: "dim", Role.NOTICE: "yellow", Role.STALE: "bold red"}
_ARROWS = {True: "▼ ", False: "▶ ", None: "  "}
_NARROWEST = 16


class RowList(OptionList):
    DEFAULT_CSS = """
    RowList, RowList:focus { height: 1fr; border: none; padding: 0 0 0 1; scrollbar-gutter: stable; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down"),
        Binding("k", "cursor_up"),
        Binding("g", "first"),
        Binding("G", "last"),
        Binding("space", "select"),
        # Handled before the next key is read, so that the letters of a word typed at speed do not act as commands.
        Binding("/", "app.filter", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.rows: list[Row] = []
        self._drawn_width = 0

    @property
    def current(self) -> Row | None:
        return None if self.highlighted is None else self.rows[self.highlighted]

    def show(self, rows: list[Row]) -> None:
        """The cursor stays on its row if that is still there, or else in its place."""
        place = self.highlighted or 0
        if (current := self.current) and current.role != Role.MORE:
            place = next((number for number, row in enumerate(rows) if row.key == current.key), place)
        scrolled = self.scroll_y
        self.rows = rows
        self._drawn_width = self.scrollable_content_region.width
        self.set_options([_drawn(row, self._drawn_width) for row in rows])
        self.scroll_y = scrolled
        self.highlighted = place

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._drawn_width:
            self.show(self.rows)
        self.call_after_refresh(self.scroll_to_highlight)

    def action_cursor_down(self) -> None:
        """Stop at the last row, where an OptionList would go round."""
        self.highlighted = (self.highlighted or 0) + 1

    def action_cursor_up(self) -> None:
        self.highlighted = (self.highlighted or 0) - 1


def _drawn(row: Row, width: int) -> Text:
    indent = "  " * row.depth
    if row.role == Role.ENTRY:
        [item] = row.items
        label = Text.assemble(indent, (f"{item.state:<9}", _COLORS[item.state]))
        label.append(f"{output.kind_of(item.entry):<9}", "dim")
        style = ""
    else:
        label = Text(indent + _ARROWS[row.is_open])
        style = _STYLES.get(row.role, "bold")
    room = max(width - len(label), _NARROWEST)
    new_line = "\n" + " " * len(label)
    lines = wrap(row.title, room)
    label.append(new_line.join(lines), style)
    if row.facts:
        fits = len(wrap(f"{lines[-1]}  {row.facts}", room)) == 1
        label.append(("  " if fits else new_line) + new_line.join(wrap(row.facts, room)), "dim")
    return label
