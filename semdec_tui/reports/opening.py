"""What a report may open on. A kind of study brings its own part of that."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from semdec_tui.reports.report import Record, ReportTable
from semdec_tui.stats.results import Results


class Rank(IntEnum):
    """Findings come in this order, and then the largest first."""

    ASKED = auto()  # the answer to --compare
    CLEAR = auto()
    OBSTACLE = auto()  # to a question that the study was made to answer
    RATE = auto()
    LESSER = auto()  # clear, but about tokens or a restatement
    WHAT_HAPPENED = auto()
    UNCLEAR = auto()


class Finding(NamedTuple):
    rank: Rank
    size: float  # as a share, or the like of one
    text: str


class Opening(NamedTuple):
    findings: Sequence[Finding] = ()
    tables: Sequence[ReportTable] = ()
    models: Sequence[Record] = ()  # for the JSON
    effects: Sequence[Record] = ()


Openings = Sequence[Callable[[Results], Opening]]
