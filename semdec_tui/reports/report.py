"""A report, in no format yet. Its strings are plain text on one line, for each format to escape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.probe import Word
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Estimate
from semdec_tui.terminal.lines import Link


@dataclass(frozen=True, slots=True)
class Entry:
    """One place in a table. A share fills three parts, as in 47, 94% and [84–98]."""

    text: str = ""
    count: str = ""
    interval: str = ""
    strong: bool = False
    link: Link | None = None


class Panel(NamedTuple):
    """The rows under one heading, such as a model's name."""

    heading: str
    rows: Sequence[Sequence[Entry]]


@dataclass(frozen=True)
class ReportTable:
    """The first `labels` columns hold words, and the others numbers."""

    title: str
    columns: Sequence[str]
    panels: Sequence[Panel]
    notes: Sequence[str] = ()
    labels: int = 1


class Mark(NamedTuple):
    """One row of a chart: a bar of the verdicts in `link` or, with a scale, an estimate."""

    label: str
    link: Link
    figure: Entry  # the number that is printed beside it
    estimate: Estimate | None = None


class Plot(NamedTuple):
    heading: str
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    title: str
    plots: Sequence[Plot]
    measure: str  # what each mark's figure is
    scale: tuple[int, int] | None = None  # in per cent
    notes: Sequence[str] = ()
    numbers: ReportTable | None = None  # where no other table of the report holds them


@dataclass(frozen=True)
class Prose:
    title: str
    paragraphs: Sequence[str]
    tight: bool = False  # a list, with no space between its items


@dataclass(frozen=True)
class WordChart(Chart):
    """Probed sentences, each under a label, in place of plots."""

    sentences: Sequence[tuple[str, Sequence[Word]]] = ()


Block = ReportTable | Chart | Prose


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    summary: str
    notices: Sequence[str]  # what a reader must know before any number
    sections: Sequence[Section]
    results: Results
    with_paper: bool
    only: Sequence[str] = ()  # the sections that were asked for, if not all

    @property
    def charts(self) -> list[Chart]:
        return [b for section in self.sections for b in section.blocks if isinstance(b, Chart)]
