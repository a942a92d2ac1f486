"""The verdicts in each cell, and the trials that need a second look."""

from collections.abc import Callable, Iterator

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.entries import VERDICTS, labelled_cells, outcomes_by
from semdec_tui.reports.report import Block, Entry, Panel, Record, ReportTable
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.results import Results
from semdec_tui.stats.tags import TagColumn
from semdec_tui.text import one_line

_FIRST_KEYS = ("model", "level", "condition", "wording", "parameters", "session_kind")
COLUMNS = (*_FIRST_KEYS, *entries.counts(Group()), "draws", "operation", "terms", "chosen_by")
_PAPERS = {"RtC": [Verdict.RTC, Verdict.CRTC]} | {v: [v] for v in Verdict if v is not Verdict.RTC}
_LEGEND = (
    "Wrong is any other result, and Confused is no attempt, or both answers at once. Each entry is "
    "a count, its share of the n trials with a verdict, and a 95% Wilson interval. That takes each "
    "verdict as it stands, so it is narrower than one that allows for the open trials."
)
_CODES = "In the paper's codes. RtC is the total of right and wrong results, so it includes CRtC."
_FLAGS: dict[str, Callable[[Trial], bool]] = {
    "no verdict": lambda trial: trial.verdict is None and trial.status is not Status.CANCELLED,
    "failed": lambda trial: trial.failed,
    "cancelled": lambda trial: trial.status is Status.CANCELLED,
    "cut off": lambda trial: trial.status is Status.CUT_OFF,
    "unsure": lambda trial: trial.unsure and trial.verdict is not None,
    "overruled": lambda trial: trial.overruled,
    "budget ended": lambda trial: trial.budget_ended,
}
_MEANINGS = {
    "no verdict": "A trial with no verdict is in no share.",
    "cut off": "A reply that the token limit cut off has a verdict only if it had given one.",
    "unsure": "An unsure verdict counts above until it is reviewed, and both ways in a finding.",
    "budget ended": "Where the thinking budget ended the reasoning, the model then had to answer.",
}


def blocks(results: Results) -> list[Block]:
    levels, key = results.levels, entries.level_key(results.levels)
    every = [outcomes_by(each.name, labelled_cells(each), "level") for each in results.series]
    papers = [
        outcomes_by(each.name, {level: each.at(level) for level in levels}, "level", _PAPERS)
        for each in results.with_sentences
    ]
    title = "Table 4. Responses by model and level"
    return [
        ReportTable("Verdicts by level", ["level", "n", *VERDICTS], every, [_LEGEND, key]),
        _flagged(results),
        *(_by_tag(results, tag) for tag in results.tags),
        ReportTable(title, ["level", "n", *_PAPERS], papers, [_CODES, key], extra=True),
    ]


def data(results: Results) -> Record:
    return {"cells": list(cells(results)), "tags": tags(results)}


def tags(results: Results) -> list[Record]:
    return [
        {"model": series.name, "tag": tag.name, "value": value} | entries.counts(group)
        for tag in results.tags
        for series in results.series
        for value, group in _split(series, tag).items()
    ]


def cells(results: Results, view: Callable[[Group], Group] = lambda cell: cell) -> Iterator[Record]:
    for series in results.series:
        for condition, level, cell in series.every_cell():
            ids = {trial.id for trial in cell.trials}
            kinds = {s.kind for s in results.sessions if not s.attempts.keys().isdisjoint(ids)}
            yield {
                "model": series.name,
                "level": level,
                "condition": condition.value,
                **series.design,
                "terms": int(series.design["terms"]),
                "chosen_by": series.chosen_by or None,
                "parameters": entries.parameters(series),
                "session_kind": "+".join(sorted(kinds)),
            } | entries.counts(view(cell))


def _split(series: Series, tag: TagColumn) -> dict[str, Group]:
    groups = series.plain.split(lambda trial: tag.value(trial.stimulus))
    return {v: groups[v] for v in sorted(groups, key=lambda v: (tag.numbers.get(v, 0), v))}


def _by_tag(results: Results, tag: TagColumn) -> ReportTable:
    name = one_line(tag.name)
    panels = [
        outcomes_by(s.name, {one_line(v) or "none": g for v, g in _split(s, tag).items()}, name)
        for s in results.with_sentences
    ]
    return ReportTable(f"Results by {name}", [name, "n", *VERDICTS], panels)


def _flagged(results: Results) -> ReportTable:
    flags = {name: test for name, test in _FLAGS.items() if results.everything.where(test)}
    panels = []
    for series in results.series:
        rows = []
        for label, cell in labelled_cells(series).items():
            title = entries.place(series.name, label)
            flagged = {f"{title} · {name}": cell.where(test) for name, test in flags.items()}
            if any(flagged.values()):
                rows.append([Entry(label), *map(entries.amount, flagged.values(), flagged)])
        if rows:
            panels.append(Panel(series.name, rows))
    note = "A trial can be in several columns. " + " ".join(
        text for name, text in _MEANINGS.items() if name in flags
    )
    return ReportTable("Trials that need a second look", ["level", *flags], panels, [note])
