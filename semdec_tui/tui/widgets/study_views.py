"""What a study that chooses its own trials has found so far, in the place of the grid."""

from collections.abc import Sequence
from typing import NamedTuple

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.study import Study
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.lines.chart import curve_lines
from semdec_tui.reports.sections.ladder import story
from semdec_tui.stats.standings import Standings
from semdec_tui.terminal.lines import Line, Piece, paragraph
from semdec_tui.tui.widgets.drawn import clip_name
from semdec_tui.tui.widgets.leaderboard import leaderboard

_LEAST_HEIGHT, _MOST_HEIGHT = 8, 24  # of a curve


class StudyView(NamedTuple):
    title: str
    requests: int  # the most that it may send
    lines: list[Line]


def study_view(
    study: Study, trials: Sequence[Trial], width: int, height: int, ended: bool = True
) -> StudyView | None:
    """None for a plain run."""
    if isinstance(study, Hunt):
        title = f"A hunt on {clip_name(study.model.name, 50)}"
        return StudyView(title, study.requests, leaderboard(Standings.of(study, trials), width))
    if isinstance(study, Ladder):
        lines = curves(trials, width, height, ended)
        return StudyView("Right answers against length", study.requests * len(study.models), lines)
    return None


def curves(trials: Sequence[Trial], width: int, height: int, ended: bool = True) -> list[Line]:
    """Until it has `ended`, a reason for having no ratio would be premature."""
    findings, drawn = story(trials, ended)
    lines: list[Line] = []
    for finding in findings:
        lines += paragraph(finding if ended else f"So far: {finding}", min(width, 100), "bold")
    room = (height - len(lines)) // max(1, len(drawn))
    for curve in drawn:
        lines += curve_lines(curve, width, min(_MOST_HEIGHT, max(_LEAST_HEIGHT, room)))
    return lines or [[Piece("Waiting for the first answers…", "bold accent")]]
