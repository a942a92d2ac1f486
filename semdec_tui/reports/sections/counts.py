"""Table 4, and the trials that need a second look."""

from collections.abc import Callable

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, ReportTable
from semdec_tui.reports.sections.overview import driver_note
from semdec_tui.stats.results import Results

_LEGEND = (
    "RtC: a result for the calculation. CRtC: the right one, which RtC includes. NA: no attempt, "
    "or confused. RtS: answered the sentence. Each is a count, its share of n and a 95% Wilson "
    "interval; n is the trials with a verdict."
)
_FLAGS: dict[str, Callable[[Trial], bool]] = {
    "no verdict": lambda trial: trial.verdict is None,
    "failed": lambda trial: trial.status is Status.FAILED,
    "cancelled": lambda trial: trial.status is Status.CANCELLED,
    "cut off": lambda trial: trial.status is Status.CUT_OFF,
    "unsure": lambda trial: trial.unsure,
    "overruled": lambda trial: trial.overruled,
}


def blocks(results: Results) -> list[Block]:
    tables = [_table_4(results), _flagged(results)]
    return [table for table in tables if table.panels]


def _table_4(results: Results) -> ReportTable:
    levels = results.levels
    panels = [
        entries.outcomes_by_level(series.name, {level: series.at(level) for level in levels})
        for series in results.with_sentences
    ]
    return ReportTable(
        "Table 4. Responses by model and level",
        ["level", "n", *entries.OUTCOMES],
        panels,
        [_LEGEND, entries.level_key(levels), *map(driver_note, results.drivers)],
    )


def _flagged(results: Results) -> ReportTable:
    panels = []
    for series in results.series:
        rows = []
        for condition, level, cell in series.every_cell():
            label = entries.cell_label(condition, level)
            title = entries.place(series.name, label)
            flagged = {name: cell.where(test) for name, test in _FLAGS.items()}
            if any(flagged.values()):
                amounts = [entries.amount(g, f"{title} · {name}") for name, g in flagged.items()]
                rows.append([Entry(label), *amounts])
        if rows:
            panels.append(Panel(series.name, rows))
    note = (
        "A trial with no verdict is in no denominator. One that was cut off is graded on the text "
        "that it has. An unsure verdict counts until a person overrules it."
    )
    return ReportTable(
        "Failed, cut-off, unsure and overruled trials", ["level", *_FLAGS], panels, [note]
    )
