"""Text on its way into and out of Textual's own widgets."""

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.containers import Grid
from textual.widget import Widget
from textual.widgets import Input, Static

from semdec_tui.errors import SemdecError
from semdec_tui.terminal.lines import Line, Piece, width_of
from semdec_tui.text import one_line, printable
from semdec_tui.tui.widgets.drawn import Drawn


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


class Choice(Drawn, can_focus=True):
    """One of a few words in a row."""

    BINDINGS = [("left", "turn(-1)"), ("right,space", "turn(1)")]

    def __init__(
        self, words: Iterable[str], place: int = 0, changed: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__()
        self.words, self.place, self._changed = list(words), place, changed
        self._first = 0

    @property
    def value(self) -> str:
        return self.words[self.place]

    def draw(self, width: int, height: int) -> list[Line]:
        line = [Piece(f" {word} ", "dim") for word in self.words]
        line[self.place] = line[self.place]._replace(role="on-accent")
        # Short of room, it scrolls so that the next word is in sight too.
        starts = (n for n in range(self.place) if width_of(line[n : self.place + 2]) < width)
        self._first = next(starts, self.place)
        return [line[self._first :]]

    def action_turn(self, direction: int) -> None:
        self.place = (self.place + direction) % len(self.words)
        self.redraw()
        self._changed()

    def on_click(self, event: events.Click) -> None:
        ends = accumulate(cell_len(word) + 2 for word in self.words[self._first :])
        if (place := self._first + sum(end <= event.x for end in ends)) < len(self.words):
            self.action_turn(place - self.place)


def form(fields: Mapping[str, Widget]) -> Grid:
    rows = ((Static(name, classes="label"), field) for name, field in fields.items())
    return Grid(*(widget for row in rows for widget in row), classes="form")


def plain(text: str, style: str = "") -> Text:
    """Outside text for a Textual widget, which would parse a bare string as markup."""
    return Text(one_line(text), style)


def whole_number(typed: str, what: str, most: int) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= most):
        raise SemdecError(f"{what} must be a whole number from 1 to {most:,}")
    return int(typed)
