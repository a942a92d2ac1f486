"""What the reasoning did, by level, in the trials that show it and have a verdict."""

from statistics import median

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Record, ReportTable
from semdec_tui.reports.sections.side_by_side import THINKING
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.results import Results

# By column: the part that it counts, and the whole that this is out of.
_COLUMNS = {
    "read the numbers": ("decoded", "n"),
    "named the lure": ("mentioned_lure", "with_lure"),
    "had the result": ("summed", "n"),
    "then fooled": ("summed_then_rts", "summed"),
}
_NOTE = (
    "Over the trials that show their reasoning and have a verdict. The lure is the answer that a "
    "sentence invites, where one is known. “Then fooled” is the telling case: the reasoning had "
    "the true result, and the answer still went to the sentence. The characters are a median."
)


def blocks(results: Results) -> list[Block]:
    panels = [
        Panel(series.name, [_row(series, level, parts) for level, parts in levels.items()])
        for series in results.series
        if (levels := _parts(series))
    ]
    table = ReportTable(
        "What the reasoning did", ["level", *_COLUMNS, "characters"], panels, [_NOTE]
    )
    return [table, *THINKING.blocks(results)]


def data(results: Results) -> Record:
    rows = [
        {"model": series.name, "level": level}
        | {name: len(group.trials) for name, group in parts.items()}
        | {"median_characters": _characters(parts["n"])}
        for series in results.series
        for level, parts in _parts(series).items()
    ]
    return THINKING.data(results) | {"reasoning": rows}


def _parts(series: Series) -> dict[str, dict[str, Group]]:
    found = {}
    for level, cell in series.levels().items():
        if shown := cell.graded.where(lambda trial: trial.trace):
            summed = shown.where(lambda trial: trial.trace and trial.trace.summed)
            found[level] = {
                "n": shown,
                "decoded": shown.where(lambda trial: trial.trace and trial.trace.decoded),
                "summed": summed,
                "summed_then_rts": summed.given(Verdict.RTS),
                "with_lure": (with_lure := shown.where(lambda trial: trial.stimulus.lures)),
                "mentioned_lure": with_lure.where(lambda trial: trial.trace and trial.trace.lure),
            }
    return found


def _row(series: Series, level: str, parts: dict[str, Group]) -> list[Entry]:
    title = entries.place(series.name, level)
    shares = (entries.part(parts[k], parts[n], f"{title} · {c}") for c, (k, n) in _COLUMNS.items())
    return [Entry(level), *shares, Entry(f"{_characters(parts['n']):,.0f}")]


def _characters(group: Group) -> float:
    return median(len(trial.reasoning) for trial in group.trials)
