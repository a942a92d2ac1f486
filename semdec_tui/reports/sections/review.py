"""Who checked the verdicts, and what came of it: reviewers, and a judge."""

from dataclasses import replace

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable
from semdec_tui.reports.sections import counts
from semdec_tui.stats.agreement import Agreement, Reviewers, agreement, between_reviewers
from semdec_tui.stats.cells import Group
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import Share
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line


def blocks(results: Results) -> list[Block]:
    found: list[Block] = []
    if (sample := agreement(results.everything.trials)).n:
        text = f"In a random sample of {count(sample.n, 'sure verdict')}, a reviewer agreed"
        found.append(
            Prose("Agreement with a reviewer", [f"{text} with the grader {_agreed(sample)}"])
        )
    for reviewers in between_reviewers(results.everything.trials):
        found += _reviewers(reviewers)
    return [*found, _judge(results)]


def data(results: Results) -> Record:
    trials = results.everything.trials
    sample, judged = agreement(trials), any(trial.opinion for trial in trials)
    return {
        "agreement": sample._asdict() if sample.n else None,
        "reviewers": [
            {"names": names, **agreed._asdict()}
            | {"differences": [{"id": trial.id, "verdicts": both} for trial, *both in differences]}
            for names, agreed, differences in between_reviewers(trials)
        ],
        "cells_without_judge": list(counts.cells(results, _without_judge)) if judged else None,
    }


def _without_judge(cell: Group) -> Group:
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
            *(Entry(verdict.named) for verdict in verdicts),
        ]
        for trial, *verdicts in reviewers.differences
    ]
    title, columns = f"Where {first} and {second} differ", ["trial", "answer", first, second]
    found: list[Block] = [Prose(f"Agreement between {first} and {second}", [text])]
    return [*found, ReportTable(title, columns, [Panel("", rows)] if rows else [], labels=2)]


def _judge(results: Results) -> ReportTable:
    panels = []
    for series in results.series:
        rows = []
        for label, cell in entries.labelled_cells(series).items():
            if any(trial.opinion for trial in cell.trials):
                for how, group in (("with", cell), ("without", _without_judge(cell))):
                    title = f"{entries.place(series.name, label)} · {how} the judge"
                    rows.append([Entry(label), Entry(how), *entries.outcomes(group, title)])
        if rows:
            panels.append(Panel(series.name, rows))
    columns = ["level", "judge", "n", *entries.VERDICTS]
    note = "A reviewer's verdict counts in both rows. Every other table is with the judge."
    return ReportTable("Counts with and without the judge", columns, panels, [note], 2)
