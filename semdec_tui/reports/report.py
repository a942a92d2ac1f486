"""A report, in no format yet. Its strings are plain text on one line, for each format to escape."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from semdec_tui.experiment.probe import Word
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.lines import Link

if TYPE_CHECKING:  # the live tally draws blocks, and needs none of the statistics
    from semdec_tui.stats.results import Results

Record = dict[str, Any]  # as JSON holds it

# None is a verdict's colour, and each shows on both a light and a dark ground.
CURVE_COLOURS = ("#a970e0", "#1aa6b7", "#e0609e", "#a39a1e")
_HANDFUL = 25  # trials: the paper's sentences, once each, are the least that is a study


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
    extra: bool = False  # left out of a brief report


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


class CurveLine(NamedTuple):
    """Right answers against length: the points, the fitted line, and where it crosses a half."""

    label: str
    points: Sequence[tuple[int, Mark]]
    line: Sequence[tuple[float, float]] = ()
    crossing: float | None = None
    shade: int = 0  # its place in CURVE_COLOURS
    dashed: bool = False  # with hollow points

    @property
    def colour(self) -> str:
        return CURVE_COLOURS[self.shade]


@dataclass(frozen=True)
class Curve(Chart):
    """Lines in place of plots. The axis of length is logarithmic."""

    traces: Sequence[CurveLine] = ()

    @cached_property
    def lengths(self) -> list[int]:
        return sorted({length for trace in self.traces for length, _ in trace.points})

    def across(self, length: float) -> float:
        """Its place on the axis, from 0 to 1."""
        first, last = self.lengths[0], self.lengths[-1]
        return math.log(length / first, last / first) if last > first else 0.5

    def ticks(self, gap: float = 0.09) -> list[int]:
        """The lengths to label, each at least this share of the axis from the one before."""
        kept: list[int] = []
        for length in self.lengths:
            if not kept or self.across(length) - self.across(kept[-1]) >= gap:
                kept.append(length)
        return kept


def file_name(title: str) -> str:
    """For a file that holds what the title says."""
    return "-".join(re.findall("[a-z0-9]+", title.lower())).removeprefix("the-")[:60]


Block = ReportTable | Chart | Prose


class Recipe(NamedTuple):
    """How a section is made: its blocks, and the keys that it adds to the JSON."""

    blocks: Callable[["Results"], Sequence[Block]]
    data: Callable[["Results"], Record]
    default: bool = False  # in a brief report
    for_a_handful: bool = False  # worth showing however few the trials are


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    default: bool = True


@dataclass(frozen=True)
class Report:
    title: str
    summary: str
    notices: Sequence[str]  # what a reader must know before any number
    results: "Results"
    recipes: Mapping[str, Recipe]
    extras: bool = True

    @property
    def brief(self) -> "Report":
        recipes = {title: recipe for title, recipe in self.recipes.items() if recipe.default}
        return replace(self, recipes=recipes, extras=False)

    @property
    def is_handful(self) -> bool:
        return len(self.results.everything.trials) < _HANDFUL

    @property
    def counts_alone(self) -> "Report":
        """With no test or effect, which a handful of trials cannot support."""
        recipes = {title: each for title, each in self.recipes.items() if each.for_a_handful}
        return replace(self, recipes=recipes)

    @cached_property
    def sections(self) -> list[Section]:
        """One with nothing to show is left out, and so is a finding that was said further up."""
        sections: list[Section] = []
        said: set[str] = set()
        for title, recipe in self.recipes.items():
            blocks: list[Block] = []
            for block in recipe.blocks(self.results):
                if isinstance(block, Prose) and block.tight:
                    block = replace(
                        block, paragraphs=[p for p in block.paragraphs if p not in said]
                    )
                    if not sections and not blocks:
                        said.update(block.paragraphs)
                if self._shows(block):
                    blocks.append(block)
            if blocks:
                sections.append(Section(title, blocks, recipe.default))
        return sections

    @property
    def charts(self) -> list[Chart]:
        return [b for section in self.sections for b in section.blocks if isinstance(b, Chart)]

    def _shows(self, block: Block) -> bool:
        if isinstance(block, ReportTable):
            return bool(block.panels) and (self.extras or not block.extra)
        return not isinstance(block, Prose) or bool(block.paragraphs)
