"""A tally as a bar of characters, for reports and the app."""

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.terminal.look import LOOKS


def verdict_bar(tally: Tally, length: int) -> Line:
    if not tally.n:
        return [Piece(left("no verdicts", length), "dim")]
    # Each verdict that occurred keeps a character, however rare it was.
    sizes = {v: max(1, round(length * k / tally.n)) for v, k in tally.by_verdict.items() if k}
    largest: Verdict = max(sizes, key=sizes.__getitem__)
    sizes[largest] += length - sum(sizes.values())
    return [Piece(LOOKS[verdict].glyph * size, verdict.value) for verdict, size in sizes.items()]


def verdict_legend(length: int) -> Line:
    line: Line = []
    for verdict, look in LOOKS.items():
        line += [Piece(look.glyph, verdict.value), Piece(f" {look.name}  ", "dim")]
    return [*line, Piece(" " * (length - sum(len(span.text) for span in line)))]
