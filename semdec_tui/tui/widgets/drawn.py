"""A widget of ready-made lines. Nothing in them is parsed, so outside text stays text."""

from collections.abc import Callable, Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from semdec_tui.terminal.lines import Line, Piece, width_of
from semdec_tui.text import one_line, printable
from semdec_tui.tui.themes import ink


class Drawn(Widget):
    """Repaints only when `draw` gives other lines than before. The wheel scrolls any overflow."""

    ALLOW_SELECT = False

    def __init__(
        self, draw: Callable[[int, int], list[Line]] = lambda *_: [], id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn_for: object = None
        self.lines: list[Line] = []
        self.top = 0
        self.paper, self.room = Style(), Size()
        self._labels: tuple[Line, Line] = ([], [])

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)

    def redraw_for(self, *state: object) -> None:
        """Only if the state is not what it was, because a screen asks ten times a second."""
        if state != self._drawn_for:
            self._drawn_for = state
            self.redraw()

    def redraw(self) -> None:
        if self.size.width and (lines := self.draw(*self.size)) != self.lines:
            self.lines = lines
            self.refresh()

    def label(self, title: Line, subtitle: Line) -> None:
        if (title, subtitle) != self._labels:
            self._labels = title, subtitle
            self._paint_labels()

    def fit_height(self, lines: int) -> None:
        self.styles.height = lines + self.styles.gutter.height

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._paint_labels())

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self.action_move(2)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self.action_move(-2)

    def action_move(self, rows: int) -> None:
        self.top = max(0, min(self.top + rows, len(self.lines) - self.size.height))
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Both are slow to look up, so once a frame and not once a line.
        self.paper, self.room = self.rich_style, self.size
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row = y + max(0, min(self.top, len(self.lines) - self.room.height))
        strip = self.strip(self.lines[row] if row < len(self.lines) else [])
        return strip.adjust_cell_length(self.room.width, self.paper)

    def strip(self, line: Line) -> Strip:
        theme, base = self.app.theme, self.paper
        return Strip([Segment(printable(s.text), base + ink(theme, s.role)) for s in line])

    def _paint_labels(self) -> None:
        title, subtitle = (as_text(line, self.app.theme) if line else None for line in self._labels)
        self.border_title, self.border_subtitle = title, subtitle


def as_text(line: Line, theme: str) -> Text:
    return Text.assemble(*((printable(span.text), ink(theme, span.role)) for span in line))


def clip(text: str, width: int) -> str:
    text = one_line(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def clip_name(name: str, width: int) -> str:
    """Models differ at the end of their names, so the provider goes first, and then the middle."""
    name = one_line(name)
    while cell_len(name) > width and "/" in name.partition(" ")[0]:
        name = name.partition("/")[2]
    if cell_len(name) <= width or width < 5:
        return clip(name, width)
    bracket = name[name.rfind(" (") :] if " (" in name and name.endswith(")") else ""
    if bracket and cell_len(bracket) <= width - 3:  # the settings that tell it from its namesake
        return clip(name.removesuffix(bracket), width - cell_len(bracket)) + bracket
    tail = name[-(width // 2) :]
    return clip(name, max(1, width - cell_len(tail))) + tail


def joined(parts: Iterable[Piece], width: int, gap: str = " · ") -> Line:
    """Later parts are left out where there is no room."""
    line: Line = []
    for part in parts:
        if not line and part.text:
            line = [Piece(clip(part.text, width), part.role)]
        elif part.text and width_of(line) + cell_len(gap + part.text) <= width:
            line += [Piece(gap, "dim"), part]
    return line


def spread(start: Line, end: Line, width: int) -> Line:
    """`end` goes to the right edge, if it fits."""
    gap = width - width_of(start) - width_of(end)
    return [*start, Piece(" " * gap), *end] if gap > 0 else start


def centred(lines: Sequence[Line], width: int, height: int = 0) -> list[Line]:
    above: list[Line] = [[]] * ((height - len(lines)) // 2)
    return above + [[Piece(" " * ((width - width_of(line)) // 2)), *line] for line in lines]
