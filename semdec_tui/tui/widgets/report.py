"""Lines of a report, with a cursor that moves between the numbers that have trials behind them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from semdec_tui.reports.lines.report import WIDEST
from semdec_tui.terminal.lines import Line, Link, width_of
from semdec_tui.terminal.look import LOOKS
from semdec_tui.tui.themes import ink

_CONTEXT = 4  # lines kept in sight around the cursor, for headings and notes


class _Target(NamedTuple):
    row: int
    start: int
    end: int
    link: Link

    def distance(self, column: int) -> int:
        return max(self.start - column, column - self.end + 1, 0)


class ReportView(ScrollView, can_focus=True):
    BINDINGS = [
        Binding("enter", "open", "Answers", tooltip="Read the answers behind this number"),
        ("up", "rows(-1)"),
        ("down", "rows(1)"),
        ("left", "step(-1)"),
        ("right", "step(1)"),
        ("pageup", "pages(-1)"),
        ("pagedown", "pages(1)"),
        ("home", "edge(False)"),
        ("end", "edge(True)"),
    ]

    def __init__(
        self,
        lines: Callable[[int], Iterable[Line]],
        moved: Callable[[], None],
        opened: Callable[[Link], None],
    ) -> None:
        """`lines` gives them for a width."""
        super().__init__()
        self._lines_for, self._moved, self._opened = lines, moved, opened
        self._lines: list[Line] = []
        self._targets: list[_Target] = []
        self._cursor = self._margin = 0

    @property
    def link(self) -> Link | None:
        return self._target.link if self._target else None

    def show(self, keep_place: bool = True) -> None:
        if (room := self.size.width - self.styles.scrollbar_size_vertical) < 1:
            return
        width = min(room - 1, WIDEST)
        self._lines = list(self._lines_for(max(width, 20)))
        self._margin, self._targets = (room - width + 1) // 2, list(_targets(self._lines))
        widest = max(map(width_of, self._lines), default=0)
        self.virtual_size = Size(self._margin + widest, len(self._lines))
        self._place(self._cursor) if keep_place else self.action_edge(False)
        self.refresh_bindings()

    def on_resize(self) -> None:
        self.show()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            column, row = offset + self.scroll_offset
            for index, target in enumerate(self._targets):
                if target.row == row and not target.distance(column - self._margin):
                    self._place(index)
                    self.action_open()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (bool(self._targets) or None) if action == "open" else True

    def action_open(self) -> None:
        if target := self._target:
            self._opened(target.link)

    def action_step(self, step: int) -> None:
        if 0 <= self._cursor + step < len(self._targets):
            self._place(self._cursor + step)
            self._reveal()

    def action_rows(self, step: int) -> None:
        """To the next row with a number. Text on the way scrolls by, so all of it can be read."""
        here = self._target
        rows = [each.row for each in self._targets if here and (each.row - here.row) * step > 0]
        row = (min if step > 0 else max)(rows, default=None)
        top, height = self.scroll_offset.y, self.scrollable_content_region.height
        if row is None or (row > top + height + _CONTEXT if step > 0 else row < top - _CONTEXT):
            self.scroll_relative(y=step, animate=False, immediate=True)
        else:
            self._place_near(row)
            self._reveal()

    def action_pages(self, step: int) -> None:
        height = self.scrollable_content_region.height
        self.scroll_relative(y=step * (height - 1), animate=False, immediate=True)
        self._place_near(self.scroll_offset.y + height // 2)

    def action_edge(self, end: bool) -> None:
        self.scroll_to(0, self.max_scroll_y if end else 0, animate=False, immediate=True)
        self._place(len(self._targets) - 1 if end else 0)

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        base, target = self.rich_style, self._target
        chosen = target.link if target and target.row == top + y else None
        segments = [Segment(" " * self._margin, base)]
        for span in self._lines[top + y] if top + y < len(self._lines) else ():
            role = span.role
            if chosen and span.link is chosen and role not in LOOKS:  # a bar keeps its colours
                role = "on-accent"
            segments.append(Segment(span.text, base + ink(self.app.theme, role)))
        return Strip(segments).crop_extend(left, left + self.size.width, base)

    @property
    def _target(self) -> _Target | None:
        return self._targets[self._cursor] if self._targets else None

    def _place(self, index: int) -> None:
        self._cursor = max(0, min(index, len(self._targets) - 1))
        self._moved()
        self.refresh()

    def _place_near(self, row: int) -> None:
        if here := self._target:
            column = (here.start + here.end) // 2
            distances = [(abs(each.row - row), each.distance(column)) for each in self._targets]
            self._place(distances.index(min(distances)))

    def _reveal(self) -> None:
        if target := self._target:
            around = min(_CONTEXT, self.size.height // 4)
            row, start, end, _ = target
            region = Region(self._margin + start, row - around, end - start, 2 * around + 1)
            self.scroll_to_region(region, animate=False, immediate=True)


def _targets(lines: Iterable[Line]) -> Iterator[_Target]:
    for row, line in enumerate(lines):
        column = 0
        for _, run in groupby(line, lambda span: id(span.link)):
            spans = list(run)
            start, column = column, column + width_of(spans)
            if (link := spans[0].link) and link.group:
                yield _Target(row, start, column, link)
