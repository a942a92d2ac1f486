"""Who checked the verdicts, and what came of it: people, and a judge."""

from dataclasses import replace

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, ReportTable
from semdec_tui.stats.agreement import Agreement, Reviewers
from semdec_tui.stats.cells import Group
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Share
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line


def blocks(results: Results) -> list[Block]:
    found: list[Block] = []
    if results.agreement.n:
        sample = f"In a random sample of {count(results.agreement.n, 'sure verdict')}"
        text = f"{sample}, a person agreed with the grader {_agreed(results.agreement)}"
        found.append(Prose("Agreement with a person", [text]))
    for reviewers in results.reviewers:
        found += _reviewers(reviewers)
    if any(trial.opinion for trial in results.everything.trials):
        found.append(_judge(results))
    return found


def without_judge(cell: Group) -> Group:
    return Group(tuple(replace(t, opinion=None) if t.opinion else t for t in cell.trials))


def _agreed(agreement: Agreement) -> str:
    share = entries.share(Share(agreement.agreed, agreement.n))
    kappa = (
        "undefined, because both gave a single verdict throughout"
        if agreement.kappa is None
        else f"{agreement.kappa:.2f}"
    )
    return f"on {agreement.agreed}: {share.text} {share.interval}. Cohen's kappa is {kappa}."


def _reviewers(reviewers: Reviewers) -> list[Block]:
    first, second = (one_line(name, 40) or "unnamed" for name in reviewers.names)
    both = f"Of {count(reviewers.agreement.n, 'trial')} that both labelled"
    text = f"{both}, they agree {_agreed(reviewers.agreement)}"
    rows = [
        [
            Entry(one_line(trial.id), link=Link("labelled differently", Group((trial,)))),
            Entry(one_line(trial.response, 60)),
            *map(Entry, verdicts),
        ]
        for trial, *verdicts in reviewers.differences
    ]
    title, columns = f"Where {first} and {second} differ", ["trial", "answer", first, second]
    found: list[Block] = [Prose(f"Agreement between {first} and {second}", [text])]
    return found + [ReportTable(title, columns, [Panel("", rows)], labels=2)] * bool(rows)


def _judge(results: Results) -> ReportTable:
    panels = []
    for series in results.series:
        rows = []
        for condition, level, cell in series.every_cell():
            if any(trial.opinion for trial in cell.trials):
                label = entries.cell_label(condition, level)
                for how, group in (("with", cell), ("without", without_judge(cell))):
                    title = f"{entries.place(series.name, label)} · {how} the judge"
                    rows.append([Entry(label), Entry(how), *entries.outcomes(group, title)])
        panels += [Panel(series.name, rows)] * bool(rows)
    columns = ["level", "judge", "n", *entries.OUTCOMES]
    note = "A person's verdict counts in both rows. Every other table is with the judge."
    return ReportTable("Counts with and without the judge", columns, panels, [note], 2)
