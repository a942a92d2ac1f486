"""The live counts as a report's tables: a row for each model, or a grid of models by levels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.lines.entries import BarEntry, Tinted
from semdec_tui.reports.lines.table import bare_table_lines
from semdec_tui.reports.report import Entry, Panel, ReportTable
from semdec_tui.stats.scope import TallyRow
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, fitted, width_of
from semdec_tui.text import count
from semdec_tui.tui.widgets.drawn import clip, clip_name
from semdec_tui.tui.widgets.row_names import has_controls, row_name, sole_series

_SHORTEST_BAR = 6
_LEAST_WIDTH_FOR_TWO = 74  # tables side by side
_ROLES = ("bold", Verdict.CRTC, Verdict.RTC, Verdict.NA, f"bold {Verdict.RTS}", "dim")


class _Headings(NamedTuple):
    titles: tuple[str, ...]
    gap: int
    least_name: int  # the room that they must leave for long names and a bar
    key: str  # what they leave unsaid


_IN_FULL = ("Calculated (RtC)", "= Right", "+ Wrong", "Confused (NA)", "Fooled (RtS)", "of")
_IN_WORDS = ("RtC", "= Right", "+ Wrong", "Confused", "Fooled (RtS)", "of")
_IN_CODES = ("RtC", "= Right", "+ Wrong", "NA", "RtS", "of")
_IN_SIGNS = ("RtC", "= ✓", "+ ≠", "NA", "RtS", "of")
_CODES = "RtC calculated · NA confused · RtS fooled"
_HEADINGS = (
    _Headings(_IN_FULL, 2, 36, ""),
    _Headings(_IN_WORDS, 2, 26, "RtC: did the calculation"),
    _Headings(_IN_CODES, 2, 24, _CODES),
    _Headings(_IN_CODES, 1, 16, _CODES),
    _Headings(_IN_SIGNS, 1, 0, "✓ Right ≠ Wrong · NA confused · RtS fooled"),
)


def tally_lines(rows: Sequence[TallyRow], width: int, most_rows: int) -> tuple[list[Line], str]:
    """With the key to its headings. More models than `most_rows` go in two tables, side by side."""
    if len(rows) <= most_rows or width < _LEAST_WIDTH_FOR_TWO or has_controls(rows):
        return _tally(rows, rows, width)
    half, side = (len(rows) + 1) // 2, (width - 2) // 2
    (first, key), (second, _) = (_tally(part, rows, side) for part in (rows[:half], rows[half:]))
    pairs = zip_longest(first, second, fillvalue=[Piece("")])
    return [[*fitted(start, side + 2), *end] for start, end in pairs], key


def follow_up_lines(follow_ups: Sequence[Trial], width: int, most_rows: int) -> list[Line]:
    """What they did to each model's verdicts or, short of rows, to all of them."""
    names = series_names(trial.slot for trial in follow_ups)
    if len(names) > max(1, most_rows):
        return [_changes(count(len(follow_ups), "follow-up"), follow_ups, width)]
    own = {name: [t for t in follow_ups if t.slot.series == key] for key, name in names.items()}
    return [
        _changes(f"follow-ups to {clip_name(name, width // 4)}", trials, width)
        for name, trials in own.items()
    ]


def _changes(heading: str, follow_ups: Sequence[Trial], width: int) -> Line:
    """Those that changed a verdict come first, and any that do not fit are added up."""
    changed_first = sorted(follow_ups, key=_left_as_it_was)
    counts = Counter((trial.change or "with no verdict", trial.verdict) for trial in changed_first)
    line, left_out = [Piece(f"↳ {heading}:", "accent")], len(follow_ups)
    for (words, verdict), number in counts.items():
        part = Piece(f"  {number:,} {words}", verdict or "error")
        rest = f"  +{left_out - number:,} more" if number < left_out else ""
        if width_of([*line, part]) + len(rest) > width:
            return [*line, Piece(f"  +{left_out:,} more", "dim")]
        line, left_out = [*line, part], left_out - number
    return line


def _left_as_it_was(follow_up: Trial) -> bool:
    earlier = follow_up.earlier
    return earlier is None or follow_up.verdict in (None, earlier.verdict)


def level_table(
    levels: Mapping[str, str], models: Sequence[tuple[str, Mapping[str, BarEntry]]]
) -> ReportTable:
    """`levels` gives each column's heading. Each model has a heading, and a bar at some levels."""
    panels = [
        Panel(heading, [[bars.get(level, Entry()) for level in levels]]) for heading, bars in models
    ]
    return ReportTable("Models by levels", list(levels.values()), panels, labels=0)


def counted_bar(tally: Tally, planned: int = 0) -> BarEntry:
    """A bar over the paper's counts."""
    if not tally.n:
        return BarEntry(captions=[[Piece(f"0 of {planned:,}", "dim")], []])
    calculated = [Piece(f"RtC {tally.rtc:,} ", "bold"), Piece(f"(✓{tally.crtc:,})", Verdict.CRTC)]
    fooled = Piece(f"RtS {tally.rts:,} ", f"bold {Verdict.RTS}" if tally.rts else "dim")
    captions = [calculated, [fooled, Piece(f"of {tally.n:,}", "dim")]]
    return BarEntry(tally=tally, planned=planned, captions=captions)


def _tally(
    rows: Sequence[TallyRow], every: Sequence[TallyRow], width: int
) -> tuple[list[Line], str]:
    """Under the fullest headings that leave room for the names. A bar takes what is over."""
    digits = len(str(max(row.tally.n for row in every)))
    names = [sole_series(every), *(row_name(row, every, width) for row in every)]
    longest = max(map(cell_len, names))
    for headings in _HEADINGS:
        room = width - sum(max(len(title), digits) + headings.gap for title in headings.titles)
        if room >= min(headings.least_name, longest + _SHORTEST_BAR + headings.gap):
            break
    for_names = min(longest, max(room - _SHORTEST_BAR - headings.gap, min(room, 25)))
    columns = [clip_name(sole_series(every), for_names).ljust(for_names), *headings.titles]
    entries = [_entries(row, clip(row_name(row, every, for_names), for_names)) for row in rows]
    if room - for_names - headings.gap >= len(Verdict):
        columns.append("")
        entries = [[*own, BarEntry(tally=r.tally)] for own, r in zip(entries, rows, strict=True)]
    table = ReportTable("Tally", columns, [Panel("", entries)])
    return bare_table_lines(table, width, headings.gap), headings.key


def _entries(row: TallyRow, name: str) -> list[Entry]:
    tally = row.tally
    counts = zip((tally.rtc, *tally.by_verdict.values(), tally.n), _ROLES, strict=True)
    return [
        Tinted(name, role="recording" if row.recorded else ""),
        *(Tinted(str(number), role=role) for number, role in counts),
    ]
