"""Probed sentences as a figure: a row of tinted words for each."""

from collections.abc import Iterator

from matplotlib.figure import Figure
from rich.cells import cell_len

from semdec_tui.experiment.probe import Word
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.report import WordChart
from semdec_tui.terminal.look import DOUBT, LOOKS
from semdec_tui.terminal.probe_words import role, sureness
from semdec_tui.text import one_line

ROWS_A_PAGE = 25
_ROW, _LETTER = 0.31, 0.062  # inches
_COLOURS = {"CRtC": LOOKS[Verdict.CRTC].colour, "warning": DOUBT, "RtS": LOOKS[Verdict.RTS].colour}
_KEY = (
    "Under each word: how surely it is read. Green is sure, yellow in doubt, orange misread (→ as)."
)


def rows(chart: WordChart, width: float) -> Iterator[tuple[str, list[Word]]]:
    """A sentence that is too long for one row goes on in the next, with no label."""
    room = width - 0.05 - _margin(chart)
    for label, words in chart.sentences:
        row: list[Word] = []
        for word in words:
            if sum(map(_size, [*row, word])) > room:
                yield label, row
                label, row = "", []
            row.append(word)
        yield label, row


def draw(chart: WordChart, width: float) -> Figure:
    top = 0.4 if chart.title else 0.05
    height = top + _ROW * len(chart.sentences) + 0.3
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    axes.text(0.07, 0.1, chart.title, va="top", fontsize=11, fontweight="bold")
    axes.text(0.07, height - 0.08, _KEY, fontsize=7.5, alpha=0.7)
    left = _margin(chart)
    for row, (label, words) in enumerate(chart.sentences):
        x, y = left, top + _ROW * (row + 0.5)
        axes.text(0.07, y, label, va="center", fontsize=8, alpha=0.7)
        for word in words:
            size, tint = _size(word), 0.2 + 0.7 * (1 - word.p)
            axes.barh(y, size - 0.02, _ROW - 0.03, x, color=_COLOURS[role(word)], alpha=tint)
            axes.text(x + size / 2, y - 0.015, one_line(word.symbol, 16), ha="center", fontsize=7.5)
            axes.text(x + size / 2, y + 0.105, sureness(word), ha="center", fontsize=6)
            x += size
    return figure


def _margin(chart: WordChart) -> float:
    return 0.2 + _LETTER * max(len(label) for label, _ in chart.sentences)


def _size(word: Word) -> float:
    return _LETTER * (1.5 + max(cell_len(one_line(word.symbol, 16)), len(sureness(word))))
