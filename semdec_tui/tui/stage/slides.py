"""The steps of a talk that explain the trick: the sentence, the table and the digits."""

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, width_of
from semdec_tui.text import one_line
from semdec_tui.tui.widgets.banner import aligned, glyph_role, sum_line
from semdec_tui.tui.widgets.big import big_glyph, big_lines
from semdec_tui.tui.widgets.drawn import centred, clip

_TABLE_COLUMNS = 4


def sentence(stimulus: Stimulus, width: int, height: int) -> list[Line]:
    return centred(big_lines(stimulus.sentence, "bold", width, height), width, height)


def table(stimulus: Stimulus, width: int, height: int) -> list[Line]:
    size, rows = min(width // _TABLE_COLUMNS, 30), stimulus.table.rows
    lines = [*_caption(stimulus, width), []]
    tall = max(1, (height - len(lines)) // 3)
    tall = 9 if tall >= 9 else min(tall, 5)
    for first in range(0, len(rows), _TABLE_COLUMNS):
        entries = [
            _entry(glyph, symbol, glyph in str(stimulus.calculation), size, tall)
            for glyph, symbol in rows[first : first + _TABLE_COLUMNS]
        ]
        lines += [[span for part in parts for span in part] for parts in zip(*entries, strict=True)]
    return centred(lines, width, height)


def _entry(glyph: str, symbol: str, used: bool, width: int, height: int) -> list[Line]:
    """A big glyph, with its symbol beside it."""
    rows = big_glyph(glyph, height)
    room, middle = width - len(rows[0]) - 2, max(0, height // 2 - 1)
    words = [clip(symbol, room - 1) if number == middle else "" for number in range(height)]
    return [
        [Piece(f"{row}  ", glyph_role(glyph)), Piece(left(word, room), "bold" if used else "dim")]
        for row, word in zip(rows, words, strict=True)
    ]


def digits(stimulus: Stimulus, revealed: int, width: int, height: int) -> list[Line]:
    """The words turn into their glyphs one by one, and then the sum follows."""
    glyphs, done = str(stimulus.calculation), revealed > stimulus.length
    words = list(aligned(stimulus, width, revealed))
    indent = Piece(" " * ((width - max(map(width_of, words))) // 2))
    room = (height - len(words) - 4) // 2
    whole = big_lines(glyphs, "bold accent", width, room)
    # The addition grows from its final left edge, so nothing moves as it appears.
    so_far = big_lines(glyphs[:revealed], "bold accent", width, len(whole))
    margin = Piece(" " * ((width - max(map(width_of, whole))) // 2))
    addition = [[margin, *line] for line in so_far + [[]] * (len(whole) - len(so_far))]
    total = [
        *big_lines(str(stimulus.result), "bold CRtC", width, room),
        [],
        sum_line(stimulus, width),
    ]
    lines = [[indent, *line] for line in words] + [[], *addition, []]
    lines += centred(total, width) if done else [[]] * len(total)
    return [[]] * ((height - len(lines)) // 2) + lines


def _caption(stimulus: Stimulus, width: int) -> list[Line]:
    return list(paragraph(one_line(stimulus.sentence, 2 * width - 20), width, "bold"))
