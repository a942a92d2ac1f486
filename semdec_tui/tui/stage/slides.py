"""The steps of a talk that explain the trick: the sentence, the table, the digits, the probe."""

from rich.cells import cell_len

from semdec_tui.experiment.probe import ABOUT, CANNOT_READ, Word
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.state.probing import ProbeView
from semdec_tui.terminal.lines import Line, Piece, left, paragraph, width_of
from semdec_tui.terminal.probe_words import LEGEND, leaning, word_lines
from semdec_tui.text import one_line
from semdec_tui.tui.widgets.banner import aligned, glyph_role, sum_line
from semdec_tui.tui.widgets.big import big_glyph, big_lines
from semdec_tui.tui.widgets.drawn import centred, clip, clip_name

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


def probe(view: ProbeView | None, width: int, height: int) -> list[Line]:
    """A bar under each word, as tall as the model is sure of it."""
    if not (view and view.probe):
        note = view.note.partition(": ")[0] if view else "The probe is off: p turns it on."
        return centred([*paragraph(note, width, "warning")], width, height)
    words, name = view.probe.words, clip_name(view.probe.model.name, width - 40)
    rows = [*word_lines(words, width, glyphs=True, faded=view.at_chance)]
    if len(rows) == 3:
        tall = max(0, min(12, height - 13))
        rows[:0] = [
            [_bar(word, cell, tall - row, tall) for word, cell in zip(words, rows[0], strict=True)]
            for row in range(tall)
        ]
    indent = Piece(" " * ((width - max(map(width_of, rows))) // 2))
    head = centred([[Piece(f"How surely {name} reads each word", "bold")], []], width)
    foot = [
        [],
        LEGEND,
        *paragraph(f"It {CANNOT_READ}." if view.at_chance else leaning(view.probe), width, "bold"),
        *paragraph(ABOUT, width, "dim"),
    ]
    lines = [*head, *([indent, *row] for row in rows), *centred(foot, width)]
    return [[]] * ((height - len(lines)) // 2) + lines


def _bar(word: Word, under: Piece, row: int, tall: int) -> Piece:
    eighths = max(1, round(8 * tall * word.p)) - 8 * (row - 1)
    block = " ▁▂▃▄▅▆▇█"[min(max(eighths, 0), 8)]
    return Piece(left(block * (cell_len(under.text) - 1), cell_len(under.text)), under.role)


def _caption(stimulus: Stimulus, width: int) -> list[Line]:
    return list(paragraph(one_line(stimulus.sentence, 2 * width - 20), width, "bold"))
