"""How verdicts and tallies are drawn. The colours are close in grey, so each has a pattern."""

from typing import NamedTuple

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, left


class Look(NamedTuple):
    name: str
    glyph: str
    colour: str
    hatch: str


LOOKS = {
    Verdict.CRTC: Look(Verdict.CRTC.named, "█", "#3fb68b", ""),
    Verdict.RTC: Look(Verdict.RTC.named, "▓", "#5b9bd5", "////"),
    Verdict.NA: Look(Verdict.NA.named, "░", "#9aa0a6", "...."),
    Verdict.RTS: Look(Verdict.RTS.named, "▒", "#e8833a", "xxxx"),
}
SIGNS = {Verdict.CRTC: "✓", Verdict.RTC: "≠", Verdict.NA: "∅", Verdict.RTS: "✗"}
DOUBT = "#d4a72c"  # of a word that a probe finds read rightly, but not surely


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
