"""Entries of a table that only a screen draws: words in colour, and bars."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from semdec_tui.reports.report import Entry
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece


@dataclass(frozen=True, slots=True)
class Tinted(Entry):
    """In a column of numbers, the heading takes this colour too."""

    role: str = ""


@dataclass(frozen=True, slots=True)
class BarEntry(Entry):
    """The verdicts of a tally. Columns of bars share the width that the others leave."""

    tally: Tally = field(default_factory=Tally)
    planned: int = 0  # where it is given, the bar is whole once that many have a verdict
    heading: Sequence[Piece] = ()  # over the bar
    captions: Sequence[Line] = ()  # under the bar
    thickness: int = 1
