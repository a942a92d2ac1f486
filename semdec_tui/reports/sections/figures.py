"""The paper's Figures 2 to 4, and the step at which wrong results slipped."""

from collections.abc import Mapping, Sequence

from semdec_tui.experiment.verdict import Slip, Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Chart, Entry, Mark, Panel, Plot, ReportTable
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.results import Results
from semdec_tui.stats.series import qualified
from semdec_tui.terminal.lines import Link

GroupsByHeading = Mapping[str, Mapping[str, Group]]  # by heading, then level


def blocks(results: Results) -> list[Block]:
    # A study's own trials have no place among shares by level, unless the report is of them alone.
    every = [each for each in results.fair or results.series if each.levels()]
    levels = [level for level in results.levels if any(each.at(level) for each in every)]
    if not levels:
        return []
    pooled = {
        heading: {level: Group.pool(series.at(level) for series in members) for level in levels}
        for heading, members in _by_design(every).items()
    }
    apart = {s.name: {level: s.at(level) for level in levels} for s in every}
    # Where there is nothing to pool, "all models" would only repeat the one model.
    both = pooled | apart if len(apart) > len(pooled) else apart
    return [_figure_2(pooled), _figure_3(apart), _figure_4(both), _slips(every)]


def _by_design(every: Sequence[Series]) -> dict[str, list[Series]]:
    """Models are pooled, as in the paper, but wordings, draws and calculations never are."""
    groups: dict[str, list[Series]] = {}
    for series in every:
        own = series.design.items()
        apart = (f"{k} {v}" for k, v in own if any(s.design[k] != v for s in every))
        groups.setdefault(qualified("All models", apart), []).append(series)
    return groups


def _bars(rows: GroupsByHeading) -> list[Plot]:
    return [
        Plot(name, [entries.bar(lv, cell, entries.place(name, lv)) for lv, cell in cells.items()])
        for name, cells in rows.items()
    ]


def _figure_2(pooled: GroupsByHeading) -> Chart:
    title = "Figure 2. Responses by level, over all models"
    panels = [entries.outcomes_by(name, cells, "level") for name, cells in pooled.items()]
    notes = ["Every trial weighs the same, so a model with more trials weighs more."]
    numbers = ReportTable(title, ["level", "n", *entries.VERDICTS], panels, notes)
    return Chart(
        "responses-by-level", title, _bars(pooled), entries.RIGHT, notes=notes, numbers=numbers
    )


def _figure_3(apart: GroupsByHeading) -> Chart:
    return Chart(
        "responses-by-level-and-model",
        "Figure 3. Responses by level, for each model",
        _bars(apart),
        entries.RIGHT,
    )


def _figure_4(rows: GroupsByHeading) -> Chart:
    title = "Figure 4. Accuracy among responses to the calculation"
    measure = "Right out of RtC"
    plots = [
        Plot(name, [_accuracy(name, level, cell) for level, cell in cells.items()])
        for name, cells in rows.items()
    ]
    panels = [Panel(p.heading, [[Entry(m.label), m.figure] for m in p.marks]) for p in plots]
    notes = ["RtC is the total of right and wrong results. With 95% Wilson intervals."]
    numbers = ReportTable(title, ["level", measure], panels, notes)
    return Chart("accuracy-by-level", title, plots, measure, (0, 100), notes, numbers)


def _accuracy(name: str, level: str, cell: Group) -> Mark:
    title, worked = entries.place(name, level), cell.given(Verdict.RTC, Verdict.CRTC)
    figure = entries.outcome(Verdict.CRTC, worked, title)
    return Mark(level, Link(f"{title} · right or wrong", worked), figure, worked.crtc.estimate)


def _slips(every: Sequence[Series]) -> ReportTable:
    panels = []
    for series in every:
        rows = []
        for level, cell in series.levels().items():
            # The step belongs to the grader's reading, so it does not outlive an overrule.
            slipped = cell.graded.split(lambda t: t.grade and not t.overruled and t.grade.slip)
            if any(slip in slipped for slip in Slip):
                title = entries.place(series.name, level)
                amounts = [entries.amount(slipped.get(s, Group()), f"{title} · {s}") for s in Slip]
                worked = cell.given(Verdict.RTC, Verdict.CRTC)
                rows.append([Entry(level), entries.amount(worked, f"{title} · RtC"), *amounts])
        if rows:
            panels.append(Panel(series.name, rows))
    return ReportTable(
        "Where responses to the calculation slipped",
        ["level", "RtC", *(slip.value for slip in Slip)],
        panels,
        ["A slip in encoding has the right digits and the wrong symbols, so it is still right."],
    )
