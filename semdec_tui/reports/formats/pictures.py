"""A chart as SVG, PNG or PDF, through matplotlib."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Patch

from semdec_tui.reports.formats import word_picture
from semdec_tui.reports.report import Chart, Curve, Mark, Plot, WordChart
from semdec_tui.terminal.look import LOOKS
from semdec_tui.text import one_line

_INK, _FAINT, _GRID, _POINT = "#1f2933", "#616e7c", "#e4e7eb", "#1f5f8b"
# Matplotlib's own font has no Chinese or Japanese, and it complains of a font that is missing.
_CJK = {"Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS"}
_STYLE: Any = {
    "font.family": ["sans-serif", *sorted(_CJK.intersection(get_font_names()))],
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
# In inches. A figure fits between the margins of an A4 or a Letter page.
_WIDTH, _PLOTS_HEIGHT = 7.0, 7.8
_ROW, _ABOVE, _BELOW, _LETTER, _LINE = 0.24, 0.42, 0.34, 0.066, 0.14
_LONGEST_LABEL = 36
# Matplotlib's settings are global, and the app draws in threads.
_drawing = threading.Lock()


def pictures(chart: Chart, formats: Sequence[str], stamp: str = "") -> list[bytes]:
    """The chart in each format, with `stamp` at its foot."""
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        if isinstance(chart, WordChart):
            figure = word_picture.draw(chart, _WIDTH)
        else:
            figure = _draw_curve(chart, stamp) if isinstance(chart, Curve) else _draw(chart, stamp)
        files = []
        for name in formats:
            file = io.BytesIO()
            figure.savefig(file, format=name, dpi=200, metadata=_UNDATED.get(name))
            files.append(file.getvalue())
        return files


def pages(chart: Chart) -> list[Chart]:
    """The chart in as many parts as it takes for each to fit a page."""
    parts: list[Chart]
    if isinstance(chart, Curve):
        return [chart]
    if isinstance(chart, WordChart):
        rows, size = [*word_picture.rows(chart, _WIDTH)], word_picture.ROWS_A_PAGE
        parts = [replace(chart, sentences=rows[n : n + size]) for n in range(0, len(rows), size)]
    else:
        parts = [replace(chart, plots=plots) for plots in _plots_by_page(chart)]
    return [
        replace(
            part,
            name=chart.name + (f"-part-{number}" if number > 1 else ""),
            title=chart.title + (f" ({number} of {len(parts)})" if len(parts) > 1 else ""),
        )
        for number, part in enumerate(parts, 1)
    ]


def _plots_by_page(chart: Chart) -> list[list[Plot]]:
    most = int((_PLOTS_HEIGHT - _ABOVE - _BELOW) / _ROW)
    plots = [
        Plot(plot.heading, plot.marks[first : first + most])
        for plot in chart.plots
        for first in range(0, len(plot.marks), most)
    ]
    height = _ABOVE + _BELOW + _ROW * max(len(plot.marks) for plot in plots)
    size = _columns(chart) * max(1, int(_PLOTS_HEIGHT / height))
    return [plots[first : first + size] for first in range(0, len(plots), size)]


def _columns(chart: Chart) -> int:
    narrow = all(len(mark.label) <= 6 for plot in chart.plots for mark in plot.marks)
    return 2 if narrow and len(chart.plots) > 1 else 1


def _beside(mark: Mark) -> str:
    return "  ".join(filter(None, (mark.figure.count, mark.figure.text, mark.figure.interval)))


def _draw(chart: Chart, stamp: str) -> Figure:
    """Placed by arithmetic, because matplotlib's own layout takes seconds for each plot."""
    marks = [mark for plot in chart.plots for mark in plot.marks]
    columns, tallest = _columns(chart), max(len(plot.marks) for plot in chart.plots)
    left = 0.25 + _LETTER * min(_LONGEST_LABEL, max(len(mark.label) for mark in marks))
    right = 0.2 + _LETTER * max(len(_beside(mark)) for mark in marks)
    beside = f"At the right: {chart.measure}, with its 95% interval."
    foot = textwrap.wrap(" ".join([beside, *chart.notes, stamp]), 118)
    top = 0.4 if chart.title else 0.0
    bottom = 0.1 + _LINE * len(foot) + (0 if chart.scale else 0.3)
    across, down = _WIDTH / columns, _ABOVE + _ROW * tallest + _BELOW
    height = top + down * math.ceil(len(chart.plots) / columns) + bottom
    figure = Figure(figsize=(_WIDTH, height))
    for number, plot in enumerate(chart.plots):
        row, column = divmod(number, columns)
        x, y = column * across + left, height - top - (row + 1) * down + _BELOW
        box = x / _WIDTH, y / height, (across - left - right) / _WIDTH, _ROW * tallest / height
        axes = figure.add_axes(box)
        _frame(axes, plot, chart.scale or (0, 100), tallest, int((across - left) / 0.085))
        for place, mark in enumerate(plot.marks):
            (_estimate if chart.scale else _bar)(axes, place, mark)
    figure.text(0.01, 1 - 0.1 / height, chart.title, va="top", fontsize=11, fontweight="bold")
    figure.text(0.01, 0.06 / height, "\n".join(foot), va="bottom", fontsize=7.5, color=_FAINT)
    if not chart.scale:
        keys = [
            Patch(facecolor=look.colour, edgecolor="white", hatch=look.hatch, label=look.name)
            for look in LOOKS.values()
        ]
        corner = 0.0, (bottom - 0.32) / height
        figure.legend(handles=keys, loc=corner, ncols=len(keys), frameon=False, handlelength=2.6)
    return figure


def _draw_curve(curve: Curve, stamp: str) -> Figure:
    has_bars = len(curve.traces) <= 2  # those of several models would hide one another
    figure = Figure(figsize=(_WIDTH, 4.2 + _LINE * len(curve.traces)), layout="constrained")
    axes = figure.add_subplot(xscale="log", ylim=(-0.04, 1.04), ylabel=curve.measure)
    for trace in curve.traces:
        colour, beside = trace.colour, 1.01 if trace.dashed else 0.99
        line: Any = {"color": colour, "linestyle": "--" if trace.dashed else "-"}
        point: Any = {"marker": "o", "markersize": 5, "mfc": "white" if trace.dashed else colour}
        axes.plot(*zip(*trace.line, strict=True), **line)
        axes.plot([], [], label=one_line(trace.label, 90), **line, **point)
        for length, mark in trace.points:
            if not mark.estimate:
                continue
            value, low, high = mark.estimate
            if has_bars:
                axes.plot([length * beside] * 2, [low, high], color=colour, alpha=0.35, linewidth=1)
            axes.plot(length * beside, value, color=colour, **point)
        if trace.crossing:
            axes.plot([trace.crossing] * 2, [-1, 0.5], ":", color=colour)
    axes.axhline(0.5, color=_GRID, zorder=0)
    axes.minorticks_off()
    axes.set_xticks(ticks := curve.ticks(0.04), map(str, ticks))
    axes.set_yticks((0, 0.25, 0.5, 0.75, 1), ("0%", "25%", "50%", "75%", "100%"))
    axes.set_xlabel("length of the calculation, in tokens")
    axes.set_title(textwrap.fill(curve.title, 75), loc="left", fontsize=11, fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(0, -0.16), handlelength=3.2)
    bars = "Bars are 95% Wilson intervals." if has_bars else ""
    foot = textwrap.fill(" ".join([bars, *curve.notes, stamp]).strip(), 118)
    figure.supxlabel(foot, x=0.01, ha="left", fontsize=7.5, color=_FAINT)
    return figure


def _frame(axes: Axes, plot: Plot, scale: tuple[int, int], rows: int, letters: int) -> None:
    low, high = scale
    heading = textwrap.fill(one_line(plot.heading, 2 * letters - 8), letters)
    axes.set_title(heading, loc="left", fontsize=9, fontweight="bold")
    axes.set(xlim=scale, ylim=(rows - 0.4, -0.6), axisbelow=True)
    ticks = range(low, high + 1, (high - low) // (4 if letters > 45 else 2))
    axes.set_xticks(ticks, [str(tick).replace("-", "−") if low else f"{tick}%" for tick in ticks])
    axes.set_yticks(
        range(len(plot.marks)), [one_line(mark.label, _LONGEST_LABEL) for mark in plot.marks]
    )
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
            _beside(mark),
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
        value, low, high = (min(max(100 * each, -100), 100) for each in mark.estimate)
        axes.plot([low, high], [row, row], color=_POINT, linewidth=2, alpha=0.55, clip_on=False)
        axes.plot(value, row, "o", color=_POINT, markersize=6, clip_on=False)
