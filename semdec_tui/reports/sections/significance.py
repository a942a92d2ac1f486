"""The paper's Tables 5 to 10."""

from collections.abc import Sequence
from itertools import groupby

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable
from semdec_tui.stats.agenda import PAPER_LEVELS
from semdec_tui.stats.comparisons import Compared, Comparison, between_levels, between_models
from semdec_tui.stats.results import Results
from semdec_tui.stats.significance import THRESHOLD, Method
from semdec_tui.terminal.lines import Link

_FAMILIES = between_levels, between_models
TEST_NOTES = {
    Method.FISHER: "Fisher's exact test, two-sided, on right answers (CRtC) out of n.",
    Method.PAPER: "The paper's test, a paired t-test on sorted outcomes, overstates the evidence: "
    "sorting pairs up trials that are independent. SR is “same results”.",
}


def blocks(results: Results) -> list[Block]:
    if not any(series.levels() for series in results.fair):
        return []
    levels, models = (test(results.fair, results.method) for test in _FAMILIES)
    about = [TEST_NOTES[results.method]]
    tables: list[Block] = []
    if levels or models:
        about.append(
            "Holm's adjustment takes Table 5 as one family, and all pairs of models as another. "
            f"Values under {THRESHOLD} are marked. Repeats count as independent trials here, so "
            "a p-value speaks of these sentences, and not of sentences in general. Unlike the "
            "findings, these tests take each verdict as it stands, and ignore trials with none."
        )
    if levels:
        tables.append(_table_5(levels))
    else:
        about.append("There is no Table 5: no model has trials at two neighbouring levels.")
    for level, family in groupby(models, lambda comparison: comparison.a.level):
        tables.append(_pairs(level, list(family)))
    if not models:
        about.append("There are no Tables 6 to 10: no two models share a level and a wording.")
    return [Prose("The test", about), *tables]


def data(results: Results) -> Record:
    every = [each for test in _FAMILIES for each in test(results.fair, results.method)]
    return {
        "comparisons": [
            _record(c) | {"p": c.p, "p_holm": c.p_holm} for c in every if not c.left_out
        ],
        "left_out": [_record(c) | {"reason": c.left_out} for c in every if c.left_out],
    }


def _record(comparison: Comparison) -> Record:
    record: Record = {}
    for suffix, (series, level, cell) in (("a", comparison.a), ("b", comparison.b)):
        side = {"model": series.name, "level": level, "crtc": cell.crtc.k, "n": cell.crtc.n}
        side["parameters"] = entries.parameters(series)
        record |= {f"{key}_{suffix}": value for key, value in side.items()}
    return record | {"condition": Condition.SENTENCE, "wording": series.design["wording"]}


def _table_5(comparisons: Sequence[Comparison]) -> ReportTable:
    panels = [
        Panel(series.name, [[Entry(c.a.level), Entry(c.b.level), *_numbers(c)] for c in own])
        for series, own in groupby(comparisons, lambda comparison: comparison.a.series)
    ]
    columns = ["level", "next", entries.RIGHT, "Right next", "p", "Holm"]
    return ReportTable(
        "Table 5. Each level against the next", columns, panels, _notes(comparisons), 2
    )


def _pairs(level: str, comparisons: Sequence[Comparison]) -> ReportTable:
    number = f"Table {6 + PAPER_LEVELS.index(level)}. " if level in PAPER_LEVELS else ""
    rows = [[Entry(c.a.series.name), Entry(c.b.series.name), *_numbers(c)] for c in comparisons]
    return ReportTable(
        f"{number}Each pair of models, {entries.level_name(level)}",
        ["model A", "model B", "Right (CRtC) A", "Right B", "p", "Holm"],
        [Panel("", rows)],
        _notes(comparisons),
        labels=2,
    )


def _numbers(comparison: Comparison) -> list[Entry]:
    blank = Entry("left out" if comparison.left_out else "SR")
    p, adjusted = comparison.p, comparison.p_holm
    return [
        _count(comparison.a),
        _count(comparison.b),
        blank if p is None else entries.p_value(p),
        entries.EMPTY if adjusted is None else entries.p_value(adjusted),
    ]


def _count(side: Compared) -> Entry:
    right, n = side.cell.crtc
    title = f"{entries.place(side.series.name, side.level)} · {entries.RIGHT}"
    link = Link(title, side.cell.given(Verdict.CRTC))
    return Entry(f"{right}/{n}" if n else entries.EMPTY.text, link=link)


def _notes(comparisons: Sequence[Comparison]) -> list[str]:
    reasons = dict.fromkeys(each.left_out for each in comparisons if each.left_out)
    notes = [f"Left out: {reason}." for reason in reasons]
    if any(each.narrowed for each in comparisons):
        notes.append("Where two met different sentences, the counts are of those that they share.")
    return notes
