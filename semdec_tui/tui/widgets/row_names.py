"""What each row of a tally is called."""

from collections.abc import Sequence

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.stats.scope import TallyRow
from semdec_tui.tui.widgets.drawn import clip_name


def sole_series(rows: Sequence[TallyRow]) -> str:
    """The one model whose conditions these rows are, if that is what they are."""
    alone = len({row.series for row in rows}) == 1
    return rows[0].series if alone and has_controls(rows) else ""


def row_name(row: TallyRow, rows: Sequence[TallyRow], width: int) -> str:
    if row.recorded:
        return f"recorded: {row_name(row._replace(recorded=False), rows, max(4, width - 10))}"
    if sole_series(rows):
        return row.condition.value
    if has_controls(rows):
        return f"{clip_name(row.series, max(4, width - 10))} {row.condition}"
    return clip_name(row.series, width)


def has_controls(rows: Sequence[TallyRow]) -> bool:
    return any(row.condition is not Condition.SENTENCE for row in rows)
