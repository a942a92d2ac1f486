"""How verdicts and tallies are drawn. The colours are close in grey, so each has a sign too."""

from typing import NamedTuple

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, left, width_of


class Look(NamedTuple):
    name: str
    colour: str
    hatch: str  # in a figure


LOOKS = {
    Verdict.CRTC: Look(Verdict.CRTC.named, "#3fb68b", ""),
    Verdict.RTC: Look(Verdict.RTC.named, "#5b9bd5", "////"),
    Verdict.NA: Look(Verdict.NA.named, "#9aa0a6", "...."),
    Verdict.RTS: Look(Verdict.RTS.named, "#e8833a", "xxxx"),
}
SIGNS = {Verdict.CRTC: "✓", Verdict.RTC: "≠", Verdict.NA: "∅", Verdict.RTS: "✗"}
DOUBT = "#d4a72c"  # of a word that a probe finds read rightly, but not surely
BLOCK = "▆"  # lower than a line, so that the bars of neighbouring lines do not touch
TRACK = "┄"  # where a bar has yet to grow


def verdict_bar(tally: Tally, length: int) -> Line:
    """Each verdict's part begins with its sign."""
    if not tally.n:
        return [Piece(TRACK * length, "rule")]
    return [
        Piece(SIGNS[verdict] + BLOCK * (size - 1), verdict.value)
        for verdict, size in _sizes(tally, length).items()
    ]


def thick_verdict_bar(tally: Tally, length: int, rows: int) -> list[Line]:
    """For a projector. With more than one row, each part has its name and count inside it."""
    if rows < 2 or not tally.n:
        return [*([] for _ in range(rows - 1)), verdict_bar(tally, length)]
    lines: list[Line] = [[] for _ in range(rows)]
    for verdict, size in _sizes(tally, length).items():
        number, sign = tally.by_verdict[verdict], SIGNS[verdict]
        ways = f" {verdict.plain} {number:,} ", f"{sign} {number:,}", sign
        said = next(way for way in ways if len(way) <= size)
        for row, line in enumerate(lines):
            if row == rows // 2:
                line.append(Piece(said.center(size), f"on-{verdict}"))
            else:
                line.append(Piece(("█" if row else BLOCK) * size, verdict.value))
    return lines


def verdict_legend(length: int) -> Line:
    line: Line = []
    for verdict, look in LOOKS.items():
        line += [Piece(SIGNS[verdict] + BLOCK, verdict.value), Piece(f" {look.name}  ", "dim")]
    return [*line, Piece(left("", length - width_of(line)))]


def _sizes(tally: Tally, length: int) -> dict[Verdict, int]:
    """Each verdict that occurred keeps a character, however rare it was."""
    sizes = {v: max(1, round(length * k / tally.n)) for v, k in tally.by_verdict.items() if k}
    while sum(sizes.values()) > max(length, len(sizes)):
        sizes[max(sizes, key=sizes.__getitem__)] -= 1
    sizes[max(sizes, key=sizes.__getitem__)] += max(0, length - sum(sizes.values()))
    return sizes
