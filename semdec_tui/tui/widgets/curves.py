"""A ladder's result: for each model, what was found over its two curves."""

from collections.abc import Sequence

from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports.lines.chart import curve_lines
from semdec_tui.reports.sections.ladder import curve, finding
from semdec_tui.stats.cells import sort_into_series
from semdec_tui.stats.ladder import ladders
from semdec_tui.terminal.lines import Line, Piece, paragraph

_LEAST_HEIGHT, _MOST_HEIGHT = 8, 24


def curves(
    ladder: Ladder, trials: Sequence[Trial], width: int, height: int, ended: bool = True
) -> list[Line]:
    """Until it has `ended`, a reason for having no ratio would be premature."""
    lines: list[Line] = []
    found = list(ladders(sort_into_series(trials, ladder.models), least=1))
    for each in found:
        text = finding(each) if ended or each.points.ratio else f"{each.series.name} is climbing."
        said = [*paragraph("So far: " * (not ended) + text, min(width, 100), "bold")]
        room = min(_MOST_HEIGHT, max(_LEAST_HEIGHT, height // len(found) - len(said)))
        lines += [*said, *curve_lines(curve(each), width, room), []]
    return lines[:-1] or [[Piece("Waiting for the first answers…", "bold accent")]]
