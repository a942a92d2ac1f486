"""What the reasoning did, by level."""

from itertools import groupby

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, ReportTable
from semdec_tui.stats.cells import Group
from semdec_tui.stats.reasoning import Reasoning
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Share
from semdec_tui.stats.studies import can_deceive
from semdec_tui.terminal.lines import Link


def blocks(results: Results) -> list[Block]:
    models = [(s.name, list(own)) for s, own in groupby(results.reasoning, lambda r: r.series)]
    if not models:
        return []
    telling = ReportTable(
        "The reasoning had the right sum, and the answer still went to the sentence",
        ["level", "with reasoning", "reached the sum", "then RtS"],
        [Panel(name, [_telling(row) for row in rows]) for name, rows in models],
        ["The last column is out of the trials whose reasoning reached the true sum."],
    )
    steps = ReportTable(
        "What the reasoning did",
        ["level", "decoded the operands", "mentioned the lure", "characters"],
        [Panel(name, [_steps(row) for row in rows]) for name, rows in models],
        [
            "Over the trials that show their reasoning and have a verdict; the lure, over those "
            "that have one. The length is a median. None of this changes a verdict."
        ],
    )
    return [telling, steps]


def _telling(row: Reasoning) -> list[Entry]:
    telling = _part(row, row.telling, row.summed, "the right sum, then RtS")
    return [
        Entry(row.level),
        entries.amount(row.shown, f"{entries.place(row.series.name, row.level)} · with reasoning"),
        _part(row, row.summed, row.shown, "reached the sum"),
        telling if can_deceive(row.shown) else entries.EMPTY,
    ]


def _steps(row: Reasoning) -> list[Entry]:
    return [
        Entry(row.level),
        _part(row, row.decoded, row.shown, "decoded the operands"),
        _part(row, row.lured, row.with_lure, "mentioned the lure"),
        Entry(f"{row.median_characters:,.0f}"),
    ]


def _part(row: Reasoning, part: Group, whole: Group, what: str) -> Entry:
    link = Link(f"{entries.place(row.series.name, row.level)} · {what}", part)
    return entries.share(Share(len(part.trials), len(whole.trials)), link)
