"""The stage's way to a ladder's curves."""

from collections.abc import Sequence

from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.trial import Trial
from semdec_tui.terminal.lines import Line
from semdec_tui.tui.widgets import study_views


def curves(ladder: Ladder, trials: Sequence[Trial], width: int, height: int) -> list[Line]:
    return study_views.curves(trials, width, height)
