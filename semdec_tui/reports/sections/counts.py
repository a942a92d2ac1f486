"""Table 4, the trials that need a second look, and agreement with a person."""

from collections.abc import Callable

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, ReportTable
from semdec_tui.reports.sections.overview import driver_note
from semdec_tui.stats.agreement import Agreement
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Share
from semdec_tui.text import count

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
    found: list[Block] = [table for table in tables if table.panels]
    if results.agreement.n:
        found.append(Prose("Agreement with a person", [_agreement(results.agreement)]))
    return found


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
            label = level if condition is Condition.SENTENCE else f"{level} {condition}"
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


def _agreement(agreement: Agreement) -> str:
    share = entries.share(Share(agreement.agreed, agreement.n))
    kappa = (
        "undefined, because both gave a single verdict throughout"
        if agreement.kappa is None
        else f"{agreement.kappa:.2f}"
    )
    return (
        f"In a random sample of {count(agreement.n, 'sure verdict')}, a person agreed with the "
        f"grader on {agreement.agreed}: {share.text} {share.interval}. Cohen's kappa is {kappa}."
    )
