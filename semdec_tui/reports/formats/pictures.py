"""A chart as SVG, PNG or PDF, through matplotlib."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from semdec_tui.reports.report import Chart, Mark, Plot
from semdec_tui.terminal.look import LOOKS
from semdec_tui.text import one_line

_INK, _FAINT, _GRID, _POINT = "#1f2933", "#616e7c", "#e4e7eb", "#1f5f8b"
_STYLE: Any = {
    "text.parse_math": False,  # a name with dollar signs is still a name
    "text.usetex": False,
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _FAINT,
    "xtick.color": _FAINT,
    "hatch.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "semdec-tui",
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_ROW_INCHES = 0.28
_MOST_PIXELS = 30_000
# Matplotlib's settings are global, and the app draws in threads.
_drawing = threading.Lock()


def pictures(chart: Chart, formats: Sequence[str], stamp: str = "") -> list[bytes]:
    """The chart in each format, with `stamp` at its foot."""
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = _draw(chart, stamp)
        dpi = min(200, _MOST_PIXELS / figure.get_figheight())
        files = []
        for name in formats:
            file = io.BytesIO()
            figure.savefig(file, format=name, dpi=dpi, metadata=_UNDATED.get(name))
            figure.set_layout_engine("none")  # laid out once, for all formats
            files.append(file.getvalue())
        return files


def _draw(chart: Chart, stamp: str) -> Figure:
    columns = min(2, len(chart.plots))
    rows = math.ceil(len(chart.plots) / columns)
    marks = max(len(plot.marks) for plot in chart.plots)
    size = (7.5 if columns == 1 else 11, 0.9 + rows * (0.75 + _ROW_INCHES * marks))
    figure = Figure(figsize=size, layout="constrained")
    for number, plot in enumerate(chart.plots, 1):
        axes = figure.add_subplot(rows, columns, number)
        _frame(axes, plot, chart.scale or (0, 100), marks)
        for row, mark in enumerate(plot.marks):
            (_estimate if chart.scale else _bar)(axes, row, mark)
    figure.suptitle(chart.title, x=0.01, ha="left", fontsize=12, fontweight="bold")
    beside = f"At the right: {chart.measure}, with its 95% interval."
    foot = textwrap.fill(" ".join([beside, *chart.notes, stamp]), int(size[0] * 16))
    if chart.scale:
        figure.supxlabel(foot, x=0.01, ha="left", fontsize=8, color=_FAINT)
    else:
        keys = [
            Patch(facecolor=look.colour, edgecolor="white", hatch=look.hatch, label=look.name)
            for look in LOOKS.values()
        ]
        legend = figure.legend(
            handles=keys,
            loc="outside lower left",
            ncols=len(keys),
            frameon=False,
            handleheight=1.4,
            handlelength=2.6,
            alignment="left",
            title=foot,
            title_fontsize=8,
        )
        legend.get_title().set_color(_FAINT)
    return figure


def _frame(axes: Axes, plot: Plot, scale: tuple[int, int], rows: int) -> None:
    low, high = scale
    heading = textwrap.fill(one_line(plot.heading, 100), 52)
    axes.set_title(heading, loc="left", fontsize=10, fontweight="bold")
    axes.set(xlim=scale, ylim=(rows - 0.4, -0.6), axisbelow=True)
    ticks = range(low, high + 1, (high - low) // 4)
    axes.set_xticks(ticks, [str(tick).replace("-", "−") if low else f"{tick}%" for tick in ticks])
    axes.set_yticks(range(len(plot.marks)), [one_line(mark.label, 26) for mark in plot.marks])
    axes.tick_params(length=0, pad=6)
    axes.grid(axis="x", color=_GRID)
    axes.spines[:].set_visible(False)
    if low:
        axes.axvline(0, color=_FAINT, linewidth=1)
    for row, mark in enumerate(plot.marks):
        figure = mark.figure
        axes.text(
            1.03,
            row,
            "  ".join(filter(None, (figure.count, figure.text, figure.interval))),
            transform=axes.get_yaxis_transform(),
            va="center",
            fontsize=8,
            color=_INK if figure.strong else _FAINT,
            fontweight="bold" if figure.strong else "normal",
        )


def _bar(axes: Axes, row: int, mark: Mark) -> None:
    tally = mark.link.group.tally
    if not tally.n:
        axes.text(1, row, "no verdicts", va="center", fontsize=8, color=_FAINT)
    start = 0.0
    for verdict, count in tally.by_verdict.items():
        if not count:
            continue
        look, width = LOOKS[verdict], 100 * count / tally.n
        axes.barh(row, width, 0.78, start, color=look.colour, edgecolor="white", hatch=look.hatch)
        if width >= 3 + 2 * len(str(count)):
            patch = {"facecolor": look.colour, "edgecolor": "none", "pad": 1.2}
            middle = start + width / 2
            axes.text(middle, row, str(count), ha="center", va="center", fontsize=8, bbox=patch)
        start += width


def _estimate(axes: Axes, row: int, mark: Mark) -> None:
    if mark.estimate:
        value, low, high = (100 * each for each in mark.estimate)
        axes.plot([low, high], [row, row], color=_POINT, linewidth=2, alpha=0.55, clip_on=False)
        axes.plot(value, row, "o", color=_POINT, markersize=6, clip_on=False)
