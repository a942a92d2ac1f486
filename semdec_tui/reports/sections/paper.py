"""The paper's CRtC counts, beside the user's."""

from dataclasses import replace

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Record, ReportTable
from semdec_tui.stats.agenda import PAPER_LEVELS
from semdec_tui.stats.paper_counts import CAVEAT, CITATION, PAPER_COUNTS, PaperCount
from semdec_tui.stats.results import Results


def blocks(results: Results) -> list[Block]:
    yours = [
        [
            Entry(series.name),
            *(
                entries.outcome(Verdict.CRTC, series.at(level), entries.place(series.name, level))
                for level in PAPER_LEVELS
            ),
        ]
        for series in results.with_sentences
    ]
    theirs = [[Entry(name), *map(_reference, row.values())] for name, row in PAPER_COUNTS.items()]
    panels = [Panel("These sessions", yours), Panel("The paper", theirs)]
    table = ReportTable(
        f"{entries.RIGHT} by level, beside the paper's counts",
        ["model", *PAPER_LEVELS],
        [panel for panel in panels if panel.rows],
        [
            f"Reference data from {CITATION}.",
            "† Derived: the count that gives the p-values of the paper's Tables 5 to 10. " + CAVEAT,
        ],
    )
    return [table]


def data(_: Results) -> Record:
    cells = [
        {"model": model, "level": level, "n": crtc.n, "crtc": crtc.k, "derived": derived}
        for model, levels in PAPER_COUNTS.items()
        for level, (crtc, derived) in levels.items()
    ]
    return {"paper": {"source": CITATION, "caveat": CAVEAT, "cells": cells}}


def _reference(cell: PaperCount) -> Entry:
    entry = entries.share(cell.crtc)
    return replace(entry, count="†" + entry.count) if cell.derived else entry
