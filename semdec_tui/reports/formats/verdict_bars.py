"""A tally as a bar of characters, for reports and the app."""

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.formats.lines import Line, Span, left
from semdec_tui.reports.look import LOOKS
from semdec_tui.stats.tally import Tally


def verdict_bar(tally: Tally, length: int) -> Line:
    if not tally.n:
        return [Span(left("no verdicts", length), "dim")]
    # Each verdict that occurred keeps a character, however rare it was.
    sizes = {v: max(1, round(length * k / tally.n)) for v, k in tally.by_verdict.items() if k}
    largest: Verdict = max(sizes, key=sizes.__getitem__)
    sizes[largest] += length - sum(sizes.values())
    return [Span(LOOKS[verdict].glyph * size, verdict.value) for verdict, size in sizes.items()]


def verdict_legend(length: int) -> Line:
    line: Line = []
    for verdict, look in LOOKS.items():
        line += [Span(look.glyph, verdict.value), Span(f" {look.name}  ", "dim")]
    return [*line, Span(" " * (length - sum(len(span.text) for span in line)))]
