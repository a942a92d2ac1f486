"""From sessions to the one Report that every format and the Results screen show."""

from collections.abc import Callable, Sequence

from semdec_tui.experiment.session import Session
from semdec_tui.reports.report import Block, Report, Section
from semdec_tui.reports.sections import (
    counts,
    figures,
    methods,
    overview,
    paper,
    reasoning,
    sentences,
    significance,
    studies,
)
from semdec_tui.stats.results import Results, analyse
from semdec_tui.stats.significance import Method

_SECTIONS: dict[str, Callable[[Results], list[Block]]] = {
    "Counts": counts.blocks,
    "Paper": paper.blocks,
    "Figures": figures.blocks,
    "Tests": significance.blocks,
    "Sentences": sentences.blocks,
    "Controls": studies.controls,
    "Wordings": studies.wordings,
    "Reasoning": lambda results: reasoning.blocks(results) + studies.thinking(results),
    "Methods": methods.blocks,
}
SECTION_TITLES = tuple(_SECTIONS)


def build_report(
    sessions: Sequence[Session], method: Method = Method.FISHER, *, with_paper: bool = False
) -> Report:
    """A section with nothing to show is left out."""
    results = analyse(sessions, method)
    sections = [
        Section(title, blocks(results))
        for title, blocks in _SECTIONS.items()
        if with_paper or title != "Paper"
    ]
    return Report(
        overview.title(results),
        overview.summary(results),
        overview.notices(results),
        [section for section in sections if section.blocks],
        results,
        with_paper,
    )
