"""A chart drawn in characters."""

from collections.abc import Iterator

from rich.cells import cell_len

from semdec_tui.reports.lines.table import NumberColumn
from semdec_tui.reports.report import Chart, Curve, CurveLine, WordChart
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, right, width_of, wrapped
from semdec_tui.terminal.look import verdict_bar, verdict_legend
from semdec_tui.terminal.probe_words import LEGEND, word_lines

_SHORTEST_BAR = 12
_POINTS = (("●", "○"), ("■", "□"), ("◆", "◇"), ("▼", "▽"))


def chart_lines(chart: Chart, width: int) -> Iterator[Line]:
    if isinstance(chart, WordChart):
        yield from _word_chart(chart, width)
        return
    if isinstance(chart, Curve):
        yield from curve_lines(chart, width)
        return
    marks = [mark for plot in chart.plots for mark in plot.marks]
    labels = min(width // 3, max(cell_len(mark.label) for mark in marks))
    figures = NumberColumn.of([mark.figure for mark in marks], chart.measure)
    length = max(_SHORTEST_BAR, width - labels - figures.width - 4)
    length -= 1 - length % 2  # an odd length has a middle, for zero or a half
    key = _axis(chart.scale, length) if chart.scale else verdict_legend(length)
    yield [Piece(" " * (labels + 2)), *key, Piece("  " + figures.title(chart.measure), "dim")]
    for number, plot in enumerate(chart.plots):
        if number:
            yield []
        yield from paragraph(plot.heading, width, "heading")
        for mark in plot.marks:
            if chart.scale:
                drawn = _whisker(mark.estimate, chart.scale, length)
            else:
                drawn = verdict_bar(mark.link.group.tally, length)
            label = mark.label
            if cell_len(label) > labels:  # cut short, two models' names could look alike
                yield from paragraph(label, width)
                label = ""
            row = [Piece(left(label, labels + 2)), *drawn, Piece("  ")]
            row += figures.lines(mark.figure)[0]
            yield [span._replace(link=mark.link if mark.link.group else None) for span in row]


def curve_lines(curve: Curve, width: int, height: int = 14) -> Iterator[Line]:
    """The key and the axis take some of its lines."""
    key = _key(curve, width - 6)
    top, columns = max(2, (height - 3 - len(key)) // 2 * 2), min(width, 100) - 10
    cells = {(top // 2, x): Piece("┄", "rule") for x in range(columns + 3)}

    def put(length: float, share: float, piece: Piece) -> None:
        at = round(share * top), 1 + round(curve.across(length) * columns)
        cells[at] = Piece("◉", "", piece.link) if at in cells and cells[at].link else piece

    for trace in curve.traces:
        for length, share in trace.line:
            put(length, share, Piece("·", trace.colour))
    axis = [Piece("─", "rule")] * (columns + 3)
    for trace in curve.traces:
        for length, mark in trace.points:
            if mark.estimate:
                point = Piece(_point(trace, curve), trace.colour, mark.link)
                put(length, mark.estimate.value, point)
        if trace.crossing:
            axis[1 + round(curve.across(trace.crossing) * columns)] = Piece("▲", trace.colour)
    yield from ([Piece(" " * 6), *line] for line in key)
    for y in range(top, -1, -1):
        label = right(f"{100 * y // top}%" if y in (0, top // 2, top) else "", 4)
        row = (cells.get((y, x), Piece(" ")) for x in range(columns + 3))
        yield [Piece(label, "dim"), Piece(" │", "rule"), *row]
    yield [Piece("     └", "rule"), *axis]
    ticks = "tokens"
    for length in curve.ticks(gap=5 / columns):
        ticks = f"{ticks} ".ljust(7 + round(curve.across(length) * columns)) + str(length)
    yield [Piece(ticks, "dim")]


def _point(trace: CurveLine, curve: Curve) -> str:
    """Where models share a figure, each has a shape, so that they differ without colour."""
    filled, hollow = _POINTS[trace.shade if len(curve.traces) > 2 else 0]
    return hollow if trace.dashed else filled


def _key(curve: Curve, width: int) -> list[Line]:
    lines: list[Line] = []
    for trace in curve.traces:
        for text in wrapped(f"{_point(trace, curve)} {trace.label}", width):
            if not lines or width_of(lines[-1]) + cell_len(text) > width:
                lines.append([])
            lines[-1] += [Piece(text, trace.colour), Piece("   ")]
    return [line[:-1] for line in lines]


def _word_chart(chart: WordChart, width: int) -> Iterator[Line]:
    labels = 2 + max(len(label) for label, _ in chart.sentences)
    yield [Piece(" " * labels), *LEGEND]
    for label, words in chart.sentences:
        for number, line in enumerate(word_lines(words, width - labels)):
            yield [Piece(left("" if number else label, labels), "dim"), *line]


def _axis(scale: tuple[int, int], length: int) -> Line:
    low, high = scale
    ends = ("0%", "50%", "100%") if low == 0 else (f"−{-low}", "0", f"+{high}")
    start = left(ends[0], length // 2 - len(ends[1]) // 2) + ends[1]
    return [Piece(start + right(ends[2], length - len(start)), "dim")]


def _whisker(estimate: Estimate | None, scale: tuple[int, int], length: int) -> Line:
    track = "·" * (length // 2) + "┊" + "·" * (length // 2)
    if not estimate:
        return [Piece(track, "rule")]
    at, start, end = (
        round(min(max((100 * value - scale[0]) / (scale[1] - scale[0]), 0), 1) * (length - 1))
        for value in estimate
    )
    whisker = "━" * (at - start) + "●" + "━" * (end - at)
    return [
        Piece(track[:start], "rule"),
        Piece(whisker, "estimate"),
        Piece(track[end + 1 :], "rule"),
    ]
