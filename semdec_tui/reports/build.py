"""From sessions to the one Report that every format and the Results screen show."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.reports.report import Recipe, Record, Report
from semdec_tui.reports.sections import (
    counts,
    defences,
    effects,
    figures,
    findings,
    follow_ups,
    hunt,
    ladder,
    methods,
    overview,
    paper,
    probe,
    reasoning,
    review,
    sentences,
    side_by_side,
    significance,
)
from semdec_tui.stats.agenda import Compare
from semdec_tui.stats.results import Results
from semdec_tui.stats.significance import Method
from semdec_tui.stats.tags import Where
from semdec_tui.text import one_line

_STUDIES = (ladder.opening, hunt.opening)
_STUDY_ROWS = {"ladder": ladder.rows, "hunt": hunt.rows}
# For a talk about a study that varies the length.
ABOUT_CURVES, story_of_curves = ladder.ABOUT, ladder.story
_RECIPES = {
    "Findings": Recipe(
        partial(findings.blocks, studies=_STUDIES),
        partial(findings.data, studies=_STUDIES),
        default=True,
    ),
    "Ladder": Recipe(ladder.blocks, ladder.data, default=True, for_a_handful=True),
    "Hunt": Recipe(hunt.blocks, hunt.data, default=True, for_a_handful=True),
    "Defences": Recipe(defences.blocks, defences.data, default=True),
    "Effects": Recipe(effects.blocks, partial(effects.data, studies=_STUDIES)),
    "Counts": Recipe(counts.blocks, counts.data, default=True, for_a_handful=True),
    "Follow-ups": Recipe(follow_ups.blocks, follow_ups.data, default=True, for_a_handful=True),
    "Paper": Recipe(paper.blocks, paper.data, default=True),
    "Figures": Recipe(figures.blocks, counts.data),
    "Tests": Recipe(significance.blocks, significance.data),
    "Sentences": Recipe(sentences.blocks, sentences.data, default=True),
    "Controls": Recipe(side_by_side.CONTROLS.blocks, side_by_side.CONTROLS.data),
    "Wordings": Recipe(side_by_side.WORDINGS.blocks, side_by_side.WORDINGS.data),
    "Reasoning": Recipe(reasoning.blocks, reasoning.data),
    "Probe": Recipe(probe.blocks, probe.data, default=True, for_a_handful=True),
    "Review": Recipe(review.blocks, review.data),
    "Methods": Recipe(methods.blocks, lambda _: {}, default=True),
}
SECTION_TITLES = tuple(_RECIPES)


def find_sections(typed: Sequence[str]) -> list[str]:
    titles = {title.casefold(): title for title in SECTION_TITLES}
    names = [name.strip().casefold() for each in typed for name in each.split(",")]
    for name in names:
        if name not in titles:
            raise SemdecError(f"unknown section “{one_line(name, 40)}”: use {', '.join(titles)}")
    return [titles[name] for name in names]


def study_rows(session: Session, file: Path) -> list[Record]:
    """What `--json` and the Python API give for a study that chooses its trials."""
    return [row | {"session_file": str(file)} for row in _STUDY_ROWS[session.study.name](session)]


def build_report(
    sessions: Sequence[Session],
    method: Method = Method.FISHER,
    *,
    with_paper: bool = False,
    only: Sequence[str] = (),
    by: Sequence[str] = (),
    where: Where = (),
    files: Sequence[Path] = (),
    compare: Compare = (),
    within: Sequence[str] = (),
) -> Report:
    """`files` are those of the sessions, for the commands that a finding may give."""
    results = Results(sessions, method, by, where, files, compare, within)
    asked = set(only)
    if with_paper:
        asked.add("Paper")
    if method is Method.PAPER and not only:
        asked.add("Tests")
    if within and not (compare or only):
        asked.add("Effects")
    recipes = {
        title: recipe._replace(default=recipe.default or title in asked)
        for title, recipe in _RECIPES.items()
        if title in asked or not (only or title == "Paper")
    }
    heading = overview.title(results), overview.summary(results), overview.notices(results)
    return Report(*heading, results, recipes)
