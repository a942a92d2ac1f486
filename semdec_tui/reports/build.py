"""From sessions to the one Report that every format and the Results screen show."""

from collections.abc import Callable, Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.reports.report import Block, Report, Section
from semdec_tui.reports.sections import (
    counts,
    figures,
    findings,
    hunt,
    methods,
    overview,
    paper,
    probe,
    reasoning,
    review,
    sentences,
    significance,
    studies,
)
from semdec_tui.stats.results import Results, analyse
from semdec_tui.stats.significance import Method
from semdec_tui.stats.where import Where
from semdec_tui.text import one_line

_SECTIONS: dict[str, Callable[[Results], list[Block]]] = {
    "Hunt": hunt.blocks,
    "Findings": findings.blocks,
    "Effects": findings.by_model,
    "Counts": counts.blocks,
    "Paper": paper.blocks,
    "Figures": figures.blocks,
    "Tests": significance.blocks,
    "Sentences": sentences.blocks,
    "Controls": studies.controls,
    "Wordings": studies.wordings,
    "Reasoning": lambda results: reasoning.blocks(results) + studies.thinking(results),
    "Probe": probe.blocks,
    "Review": review.blocks,
    "Methods": methods.blocks,
}
SECTION_TITLES = tuple(_SECTIONS)


def find_sections(typed: Sequence[str]) -> list[str]:
    titles = {title.casefold(): title for title in SECTION_TITLES}
    names = [name.strip().casefold() for each in typed for name in each.split(",")]
    for name in names:
        if name not in titles:
            raise SemdecError(f"unknown section “{one_line(name, 40)}”: use {', '.join(titles)}")
    return [titles[name] for name in names]


def build_report(
    sessions: Sequence[Session],
    method: Method = Method.FISHER,
    *,
    with_paper: bool = False,
    only: Sequence[str] = (),
    by: Sequence[str] = (),
    where: Where = (),
) -> Report:
    """A section with nothing to show is left out."""
    results, with_paper = analyse(sessions, method, by, where), with_paper or "Paper" in only
    sections = [
        Section(title, blocks(results))
        for title, blocks in _SECTIONS.items()
        if (with_paper or title != "Paper") and (title in only or not only)
    ]
    return Report(
        overview.title(results),
        overview.summary(results),
        overview.notices(results),
        [section for section in sections if section.blocks],
        results,
        with_paper,
        only,
    )
