"""Text on its way into and out of Textual's own widgets."""

from rich.text import Text
from textual import events
from textual.widgets import Input

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line, printable


class Field(Input):
    """One line high. A blinking cursor would keep an idle app repainting."""

    def __init__(self, value: str = "", placeholder: str = "", name: str | None = None) -> None:
        super().__init__(value, placeholder, name=name, compact=True, max_length=4000)
        self.cursor_blink = False

    def _on_paste(self, event: events.Paste) -> None:
        """Textual takes the first line alone."""
        event.text = " ".join(filter(None, map(str.strip, event.text.splitlines())))

    def validate_value(self, value: str) -> str:
        return printable(value).replace("\n", " ").replace("\t", " ")


def plain(text: str, style: str = "") -> Text:
    """Outside text for a Textual widget, which would parse a bare string as markup."""
    return Text(one_line(text), style)


def whole_number(typed: str, what: str, most: int) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= most):
        raise SemdecError(f"{what} must be a whole number from 1 to {most:,}")
    return int(typed)
