"""A run as a grid of models by levels."""

from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.state.panes import Pane, Rounds
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally

GridRow = dict[str, tuple[int, Tally]]  # by level: the trials planned, and those that have ended


def level_grid(rounds: Rounds) -> tuple[list[str], dict[tuple[str, Condition], GridRow]]:
    """The levels that are planned and, for each series and condition, a cell at each."""
    panes = list(rounds.panes.values())
    names = series_names(pane.slot for pane in panes)
    groups: dict[tuple[str, Condition], dict[str, list[Pane]]] = {}
    for pane in panes:
        prompt = pane.slot.prompt
        row = names[pane.slot.series], prompt.stimulus.condition
        groups.setdefault(row, {}).setdefault(prompt.stimulus.level, []).append(pane)
    rows = {
        row: {
            level: (len(cell), Tally.of(pane.trial for pane in cell if pane.trial and pane.settled))
            for level, cell in cells.items()
        }
        for row, cells in groups.items()
    }
    return [level for level in LEVELS if any(level in row for row in rows.values())], rows
