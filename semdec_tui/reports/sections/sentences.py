"""Results for each sentence and each length."""

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, ReportTable
from semdec_tui.reports.sections.overview import driver_note
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.results import Results
from semdec_tui.terminal.lines import Link
from semdec_tui.text import one_line


def blocks(results: Results) -> list[Block]:
    if not results.levels:
        return []
    tables: list[Block] = [*_ranking(results), _sentences(results), _lengths(results)]
    drivers = [driver_note(driver) for driver in results.drivers]
    return [Prose("Sentences that drive a level", drivers), *tables] if drivers else tables


def by_length(series: Series) -> dict[int, Group]:
    everything = Group.pool(series.levels().values())
    return dict(sorted(everything.split(lambda trial: trial.stimulus.length).items()))


def _ranking(results: Results) -> list[ReportTable]:
    rows = []
    for group in results.ranking:
        stimulus = group.trials[0].stimulus
        text = one_line(stimulus.origin)
        sentence = Entry(text, link=Link(text, group))
        rows.append([Entry(stimulus.level), sentence, entries.outcome("RtS", group, text)])
    title = "Sentences by how often they were answered"
    note = "Over all models, settings and wordings. The top of a ranking is flattered by chance."
    return [ReportTable(title, ["level", "sentence", "RtS"], [Panel("", rows)], [note], 2)] * bool(
        rows
    )


def _sentences(results: Results) -> ReportTable:
    driving = results.driving
    panels = []
    for series in results.with_sentences:
        rows = []
        for level, cell in series.levels().items():
            for sentence, group in cell.by_sentence.items():
                text = one_line(sentence)
                title = f"{series.name} · {text}"
                drives = (series, level, sentence) in driving
                rows.append(
                    [
                        Entry(level),
                        Entry(text, strong=drives, link=Link(title, group)),
                        entries.outcome("CRtC", group, title),
                        entries.outcome("RtS", group, title, with_n=False),
                    ]
                )
        panels.append(Panel(series.name, rows))
    note = "Repeats of a sentence are not new sentences. One that drives its level is marked."
    return ReportTable(
        "Results by sentence", ["level", "sentence", "CRtC", "RtS"], panels, [note], 2
    )


def _lengths(results: Results) -> ReportTable:
    panels = [
        Panel(
            series.name,
            [
                [Entry(str(length)), *entries.outcomes(group, f"{series.name} · {length} tokens")]
                for length, group in by_length(series).items()
            ],
        )
        for series in results.with_sentences
    ]
    note = "Each row pools a model's levels."
    return ReportTable("Results by length", ["tokens", "n", *entries.OUTCOMES], panels, [note])
