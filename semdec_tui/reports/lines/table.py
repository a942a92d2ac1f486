"""A table laid out for a width.

Rich's tables cannot put a heading across their columns or say where a cell landed, and the
Results screen needs both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len

from semdec_tui.reports.lines.entries import BarEntry, Tinted
from semdec_tui.reports.report import Entry, ReportTable
from semdec_tui.terminal.lines import Line, Piece, fitted, left, paragraph, right, wrapped
from semdec_tui.terminal.look import TRACK, thick_verdict_bar

_GAP = 2
_WIDEST_GAP = 5
_NARROWEST_WRAP = 14
_MARK = "*"  # bold is lost in a pipe


@dataclass
class NumberColumn:
    """The widths that line up a column's counts, values and intervals."""

    count: int
    text: int
    interval: int
    marked: bool
    heading: int
    role: str = ""
    stacked: bool = False  # with intervals on a line of their own

    @classmethod
    def of(cls, entries: Sequence[Entry], heading: str = "") -> "NumberColumn":
        return cls(
            max(len(_spaced(entry.count)) for entry in entries),
            max(len(entry.text) for entry in entries),
            max(len(_spaced(entry.interval)) for entry in entries),
            any(entry.strong for entry in entries),
            len(heading),
            entries[0].role if isinstance(entries[0], Tinted) else "",
        )

    @property
    def width(self) -> int:
        value = self.count + self.text + len(self._no_mark)
        numbers = max(value, self.interval - 1) if self.stacked else value + self.interval
        return max(numbers, self.heading)

    @property
    def _no_mark(self) -> str:
        return " " if self.marked else ""

    def lines(self, entry: Entry) -> list[Line]:
        mark = _MARK if entry.strong else self._no_mark
        role = "dim" if self.role and entry.text == "0" else _role(entry)
        spans = [
            Piece(right(_spaced(entry.count), self.count)),
            Piece(right(entry.text, self.text) + mark, role),
        ]
        if not self.stacked:
            spans.append(Piece(left(f" {entry.interval}".rstrip(), self.interval), "dim"))
        padding = Piece(" " * (self.width - sum(len(span.text) for span in spans)))
        lines = [[padding, *(span._replace(link=entry.link) for span in spans)]]
        if self.stacked and entry.interval:
            lines.append([Piece(right(entry.interval, self.width), "dim")])
        return lines

    def title(self, heading: str) -> str:
        if self.interval and not self.stacked:
            return heading.center(self.width)
        if self.width > self.heading:
            heading += self._no_mark
        return right(heading, self.width)


@dataclass
class _LabelColumn:
    width: int
    longest_word: int
    role = ""

    @classmethod
    def of(cls, entries: Sequence[Entry], heading: str) -> "_LabelColumn":
        texts = {heading, *map(_label, entries)}
        words = (word for text in texts for word in text.split())
        return cls(max(map(cell_len, texts)), max(map(cell_len, words), default=0))

    def lines(self, entry: Entry) -> list[Line]:
        role = _role(entry)
        first, *rest = wrapped(_label(entry), self.width)
        return [
            [Piece(left(first, self.width), role, entry.link)],
            *([Piece(left(text, self.width), role)] for text in rest),
        ]

    def title(self, heading: str) -> str:
        return left(heading, self.width)


@dataclass
class _BarColumn:
    width: int = 0
    role = "bold"

    def lines(self, entry: Entry) -> list[Line]:
        if not isinstance(entry, BarEntry):
            return [[Piece(" " * self.width)]]
        tally, grown = entry.tally, self.width
        if tally.n and entry.planned:
            occurred = sum(1 for number in tally.by_verdict.values() if number)
            grown = max(occurred, self.width * tally.n // entry.planned)
        *above, base = thick_verdict_bar(tally, grown, entry.thickness)
        base = [*base, Piece(TRACK * (self.width - grown), "rule")]
        heading = [[*entry.heading]] if entry.heading else []
        return [fitted(line, self.width) for line in (*heading, *above, base, *entry.captions)]

    def title(self, heading: str) -> str:
        return left(heading, self.width)


_Column = _LabelColumn | NumberColumn | _BarColumn


def table_lines(table: ReportTable, width: int) -> Iterator[Line]:
    columns = _fitted(table, width)
    used = sum(column.width for column in columns)
    # The gaps narrow to one space only if the table would otherwise overflow.
    gap = max(1, min(_WIDEST_GAP, (width - used) // (len(columns) - 1)))
    yield from _headings(table, columns, gap)
    yield (rule := [Piece("─" * (used + gap * (len(columns) - 1)), "rule")])
    yield from _panels(table, columns, gap, width)
    yield rule


def bare_table_lines(table: ReportTable, width: int, gap: int = _GAP) -> list[Line]:
    """For a screen that frames the table itself: no rules, and bars in the room that is left."""
    columns = _columns(table)
    bars = [column for column in columns if isinstance(column, _BarColumn)]
    room = width - sum(column.width for column in columns) - gap * (len(columns) - 1)
    for bar in bars:
        bar.width = max(1, room // len(bars))
    headings = _headings(table, columns, gap) if any(table.columns) else ()
    return [*headings, *_panels(table, columns, gap, width)]


def _headings(table: ReportTable, columns: Sequence[_Column], gap: int) -> Iterator[Line]:
    """Those that wrap do so upwards."""
    titles = (wrapped(n, c.width)[::-1] for c, n in zip(columns, table.columns, strict=True))
    for names in reversed([*zip_longest(*titles, fillvalue="")]):
        parts = zip(columns, names, strict=True)
        yield _row([[Piece(c.title(name.strip()), c.role or "dim")] for c, name in parts], gap)


def _panels(table: ReportTable, columns: Sequence[_Column], gap: int, width: int) -> Iterator[Line]:
    for number, panel in enumerate(table.panels):
        if number:
            yield []
        if panel.heading:
            yield from paragraph(panel.heading, width, "heading")
        for row in panel.rows:
            stacks = (column.lines(entry) for column, entry in zip(columns, row, strict=True))
            for parts in zip_longest(*stacks):
                placed = zip(columns, parts, strict=True)
                yield _row([part or [Piece(" " * column.width)] for column, part in placed], gap)


def _row(parts: Sequence[Line], gap: int) -> Line:
    return [piece for part in parts for piece in (Piece(" " * gap), *part)][1:]


def _spaced(text: str) -> str:
    return f"{text} " if text else ""


def _role(entry: Entry) -> str:
    if isinstance(entry, Tinted):
        return entry.role
    return "strong" if entry.strong else ""


def _label(entry: Entry) -> str:
    return f"{entry.text} {_MARK}" if entry.strong else entry.text


def _columns(table: ReportTable) -> list[_Column]:
    """Each as wide as it would like to be."""
    rows = (row for panel in table.panels for row in panel.rows)
    columns: list[_Column] = []
    for name, entries in zip(table.columns, zip(*rows, strict=True), strict=True):
        if len(columns) < table.labels:
            columns.append(_LabelColumn.of(entries, name))
        elif any(isinstance(entry, BarEntry) for entry in entries):
            columns.append(_BarColumn())
        else:
            columns.append(NumberColumn.of(entries, name))
    return columns


def _fitted(table: ReportTable, width: int) -> list[_Column]:
    """To make room, long labels wrap, and if that is not enough the intervals move down."""
    columns = _columns(table)
    labels = [column for column in columns if isinstance(column, _LabelColumn)]

    def room() -> int:
        numbers = columns[table.labels :]
        return width - _GAP * (len(columns) - 1) - sum(column.width for column in numbers)

    if sum(min(label.width, max(_NARROWEST_WRAP, label.longest_word)) for label in labels) > room():
        for column, name in zip(columns, table.columns, strict=True):
            if isinstance(column, NumberColumn):
                column.stacked, column.heading = True, max(map(len, name.split()))
    for _ in range(sum(label.width for label in labels) - room()):
        if wide := [label for label in labels if label.width > _NARROWEST_WRAP]:
            max(wide, key=lambda label: (label.width > label.longest_word, label.width)).width -= 1
    return columns
