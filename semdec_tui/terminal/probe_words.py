"""A probed sentence: each word in the colour of how surely it is read."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from semdec_tui.experiment.probe import Probe, Word
from semdec_tui.terminal.lines import Line, Piece, width_of
from semdec_tui.text import one_line

_SURE = 0.8
LEGEND = [
    Piece("sure  ", "CRtC"),
    Piece("in doubt  ", "warning"),
    Piece("misread →as this", "RtS"),
]


def role(word: Word) -> str:
    return "RtS" if word.misread else "CRtC" if word.p >= _SURE else "warning"


def sureness(word: Word) -> str:
    """With the glyph that it would be read as instead."""
    share = "<1%" if word.p < 0.01 else f"{min(word.p, 0.99):.0%}"
    return share + f"→{word.likeliest}" * word.misread


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}".replace("-", "−")


def pull_words(probe: Probe) -> str:
    if probe.pull is None:
        return ""
    return f"pull {signed(probe.pull, 1)}, to the {'lure' if probe.pull > 0 else 'sum'}"


def leaning(probe: Probe) -> str:
    """The pull, for an audience."""
    if probe.pull is None:
        return ""
    favourite = f"“{one_line(probe.stimulus.lures[0], 30)}”" if probe.pull > 0 else "the sum"
    return f"Made to answer at once, it leans to {favourite}."


def word_lines(
    words: Sequence[Word], width: int, glyphs: bool = False, faded: bool = False
) -> Iterator[Line]:
    """Each word over its sureness, on as many sets of lines as it takes."""
    columns = [
        [one_line(word.symbol, max(2, width // 2 - 1)), *[word.glyph] * glyphs, sureness(word)]
        for word in words
    ]
    gap = 2 if sum(max(map(cell_len, cells)) + 2 for cells in columns) <= width else 1
    rows: list[Line] = [[] for _ in columns[0]]
    for word, cells in zip(words, columns, strict=True):
        size = max(map(cell_len, cells))
        if rows[0] and width_of(rows[0]) + size > width:
            yield from rows
            rows = [[] for _ in cells]
        for number, (row, cell) in enumerate(zip(rows, cells, strict=True)):
            spare = size - cell_len(cell)
            text = " " * (spare // 2) + cell + " " * (spare - spare // 2 + gap)
            own = "bold accent" if glyphs and number == 1 else "dim" if faded else role(word)
            row.append(Piece(text, own))
    yield from rows
