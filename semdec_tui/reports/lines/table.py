"""A table laid out for a width.

Rich's tables cannot put a heading across their columns or say where a cell landed, and the
Results screen needs both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len

from semdec_tui.reports.report import Entry, ReportTable
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, right, wrapped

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
    stacked: bool = False  # with intervals on a line of their own

    @classmethod
    def of(cls, entries: Sequence[Entry], heading: str = "") -> "NumberColumn":
        return cls(
            max(len(entry.count) + bool(entry.count) for entry in entries),
            max(len(entry.text) for entry in entries),
            max(len(entry.interval) + bool(entry.interval) for entry in entries),
            any(entry.strong for entry in entries),
            len(heading),
        )

    @property
    def width(self) -> int:
        value = self.count + self.text + self.marked
        numbers = max(value, self.interval - 1) if self.stacked else value + self.interval
        return max(numbers, self.heading)

    def lines(self, entry: Entry) -> list[Line]:
        mark = left(_MARK * entry.strong, self.marked)
        spans = [
            Piece(right(entry.count + " " * bool(entry.count), self.count)),
            Piece(right(entry.text, self.text) + mark, "strong" if entry.strong else ""),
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
        return right(heading + " " * (self.marked and self.width > self.heading), self.width)


@dataclass
class _LabelColumn:
    width: int
    longest_word: int

    @classmethod
    def of(cls, entries: Sequence[Entry], heading: str) -> "_LabelColumn":
        texts = {heading, *map(_label, entries)}
        words = (word for text in texts for word in text.split())
        return cls(max(map(cell_len, texts)), max(map(cell_len, words)))

    def lines(self, entry: Entry) -> list[Line]:
        role = "strong" if entry.strong else ""
        first, *rest = wrapped(_label(entry), self.width)
        return [
            [Piece(left(first, self.width), role, entry.link)],
            *([Piece(left(text, self.width), role)] for text in rest),
        ]

    def title(self, heading: str) -> str:
        return left(heading, self.width)


def table_lines(table: ReportTable, width: int) -> Iterator[Line]:
    columns = _fitted(table, width)
    used = sum(column.width for column in columns)
    # The gaps narrow to one space only if the table would otherwise overflow.
    gap = " " * max(1, min(_WIDEST_GAP, (width - used) // (len(columns) - 1)))
    titles = (wrapped(n, c.width)[::-1] for c, n in zip(columns, table.columns, strict=True))
    for names in reversed([*zip_longest(*titles, fillvalue="")]):
        header = gap.join(c.title(name.strip()) for c, name in zip(columns, names, strict=True))
        yield [Piece(header, "dim")]
    yield (rule := [Piece("─" * len(header), "rule")])
    for number, panel in enumerate(table.panels):
        if number:
            yield []
        if panel.heading:
            yield from paragraph(panel.heading, width, "heading")
        for row in panel.rows:
            stacks = (column.lines(entry) for column, entry in zip(columns, row, strict=True))
            for parts in zip_longest(*stacks):
                line: Line = []
                for column, part in zip(columns, parts, strict=True):
                    line += [*(part or [Piece(" " * column.width)]), Piece(gap)]
                yield line[:-1]
    yield rule


def _label(entry: Entry) -> str:
    return f"{entry.text} {_MARK}" if entry.strong else entry.text


def _fitted(table: ReportTable, width: int) -> list[_LabelColumn | NumberColumn]:
    """To make room, long labels wrap, and if that is not enough the intervals move down."""
    rows = (row for panel in table.panels for row in panel.rows)
    headed = list(zip(table.columns, zip(*rows, strict=True), strict=True))
    labels = [_LabelColumn.of(entries, name) for name, entries in headed[: table.labels]]
    numbers = [NumberColumn.of(entries, name) for name, entries in headed[table.labels :]]

    def room() -> int:
        return width - _GAP * (len(headed) - 1) - sum(column.width for column in numbers)

    if sum(min(label.width, max(_NARROWEST_WRAP, label.longest_word)) for label in labels) > room():
        for column, (name, _) in zip(numbers, headed[table.labels :], strict=True):
            column.stacked, column.heading = True, max(map(len, name.split()))
    for _ in range(sum(label.width for label in labels) - room()):
        if wide := [label for label in labels if label.width > _NARROWEST_WRAP]:
            max(wide, key=lambda label: (label.width > label.longest_word, label.width)).width -= 1
    return [*labels, *numbers]
