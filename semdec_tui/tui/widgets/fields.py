"""Textual's input and list, as this app uses them."""

from rich.text import Text
from textual.binding import Binding
from textual.widgets import Input, OptionList

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line, printable


class Field(Input):
    """One line high. A blinking cursor would keep an idle app repainting."""

    def __init__(self, value: str = "", placeholder: str = "", name: str | None = None) -> None:
        super().__init__(value, placeholder, name=name, compact=True, max_length=4000)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value).replace("\n", " ").replace("\t", " ")


class Menu(OptionList, inherit_bindings=False):
    """Leaves PageUp and PageDown to its screen."""

    BINDINGS = [
        Binding("up", "cursor_up", show=False),
        Binding("down", "cursor_down", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
        Binding("enter", "select", show=False),
    ]

    def point_at(self, index: int | None) -> None:
        """Move the cursor as the app's doing, not the user's."""
        with self.prevent(OptionList.OptionHighlighted):
            self.highlighted = index


def plain(text: str, style: str = "") -> Text:
    """Outside text for a Textual widget, which would parse a bare string as markup."""
    return Text(one_line(text), style)


def whole_number(typed: str, what: str, most: int) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= most):
        raise SemdecError(f"{what} must be a whole number from 1 to {most:,}")
    return int(typed)
