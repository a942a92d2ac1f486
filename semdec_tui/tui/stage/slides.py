"""The slides of a talk that count nothing: its title, and the steps of each sentence."""

from collections.abc import Sequence

from rich.cells import cell_len

from semdec_tui.experiment.probe import ABOUT
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import GLYPHS
from semdec_tui.replay.steps import DEFAULT_TITLE
from semdec_tui.state.probing import ProbeView
from semdec_tui.terminal.lines import Line, Piece, flow, left, paragraph, width_of, wrapped
from semdec_tui.tui.widgets.banner import finding, glyph_role, word_columns, worked
from semdec_tui.tui.widgets.big import big_glyph, big_lines
from semdec_tui.tui.widgets.drawn import centred, clip, clip_name

_TABLE_COLUMNS = 4
_EASY_LINE = 60  # cells
_LONGEST_LINE = 120
_PITCH = "Does a language model calculate, when the calculation reads as a sentence?"
_CREDIT = "The experiment is by de Leeuw et al., arXiv:2512.20812"


def title(text: str, warnings: Sequence[str], width: int, height: int) -> list[Line]:
    below: list[Line] = [[], *paragraph(_PITCH, width, "bold"), [], [Piece(_CREDIT, "dim")]]
    if warnings:
        below.append([])
        below += [line for each in warnings for line in paragraph(each, width, "warning")]
    room = height - len(below) - 1
    if lines := big_lines(text, "accent", width, room):
        return centred([*lines, *below], width, height)
    # A recording's own title may be a whole sentence, which then stands under the usual one.
    own = [[], *paragraph(text, width, "bold accent")][:4] if text != DEFAULT_TITLE else []
    lines = big_lines(DEFAULT_TITLE, "accent", width, room - len(own))
    return centred([*(lines or [[Piece(DEFAULT_TITLE, "bold")]]), *own, *below], width, height)


def sentence(stimulus: Stimulus, width: int, height: int) -> list[Line]:
    lines = big_lines(stimulus.sentence, "bold", width, height - 2)
    if not lines:
        spaced = [row for line in _words(stimulus, _EASY_LINE) for row in (line, [])]
        lines = spaced if len(spaced) <= height else _words(stimulus, width, height)
    return centred(lines, width, height)


def table(stimulus: Stimulus, instruction: str, width: int, height: int) -> list[Line]:
    symbols, size = stimulus.table.by_glyph, min(width // _TABLE_COLUMNS, 40)
    glyphs = [glyph for glyph in GLYPHS if glyph in symbols]
    rows = [glyphs[n : n + _TABLE_COLUMNS] for n in range(0, len(glyphs), _TABLE_COLUMNS)]
    lines: list[Line] = []
    if instruction:
        lines += centred(
            [*_told(instruction, min(width, _LONGEST_LINE), max(1, height // 4)), []], width
        )
    lines += [*centred(_words(stimulus, width, 2 if instruction else 4), width), []]
    tall = max(1, (height - len(lines)) // len(rows))
    tall = 9 if tall >= 9 else min(tall, 5)
    margin = Piece(" " * ((width - size * _TABLE_COLUMNS) // 2 + 2))
    for row in rows:
        entries = [_entry(stimulus, glyph, size, tall) for glyph in row]
        lines += [sum(parts, [margin]) for parts in zip(*entries, strict=True)]
    return in_the_middle(lines, height)


def _told(instruction: str, width: int, most: int) -> list[Line]:
    rows = wrapped(f"The model is told: “{instruction}”", width)
    if len(rows) > most:
        rows[most - 1 :] = [clip(" ".join(rows[most - 1 :]), width)]
    return [[Piece(row, "accent")] for row in rows]


def _entry(stimulus: Stimulus, glyph: str, width: int, height: int) -> list[Line]:
    """A big glyph, with its symbols beside it."""
    rows, used = big_glyph(glyph, height), glyph in stimulus.calculation.glyphs
    room, most = width - len(rows[0]) - 1, max(1, height - 1)
    words = [clip(symbol, room - 2) for symbol in stimulus.table.by_glyph[glyph]]
    words = words if len(words) <= most else wrapped(" ".join(words), room - 2)
    if len(words) > most:
        words[most - 1 :] = [clip(" ".join(words[most - 1 :]), room - 2)]
    words = [""] * ((most - len(words)) // 2) + words + [""] * height
    return [
        [Piece(f"{row} ", glyph_role(glyph)), Piece(left(word, room), "bold" if used else "dim")]
        for row, word in zip(rows, words, strict=False)
    ]


def digits(stimulus: Stimulus, revealed: int, width: int, height: int) -> list[Line]:
    """The words turn into their glyphs one by one, and then the result follows."""
    glyphs, columns = str(stimulus.calculation), word_columns(stimulus, width)
    for column in columns[revealed:]:
        column[1] = Piece("")
    line = worked(stimulus, width, 4)
    words = block(flow(columns, width, height - len(line) - 1), width)
    room = (height - len(words) - len(line) - 3) // 2
    whole = big_lines(glyphs, "bold accent", width, room)
    # The calculation grows from its final left edge, so nothing moves as it appears.
    so_far = big_lines(glyphs[:revealed], "bold accent", width, len(whole))
    margin = Piece(" " * ((width - max(map(width_of, whole), default=0)) // 2))
    growing = [[margin, *row] for row in so_far + [[]] * (len(whole) - len(so_far))]
    result = big_lines(str(stimulus.result), "bold CRtC", width, room) if whole else []
    total = [*result, [], *line] if result else line
    lines = [*words, [], *growing, []] if growing else [*words, []]
    lines += centred(total, width) if revealed > stimulus.length else [[]] * len(total)
    return in_the_middle(lines, height)


def probe(view: ProbeView, width: int, height: int) -> list[Line]:
    """A bar over each word, as tall as the model is sure of it."""
    said = list(paragraph(finding(view), width, "bold"))
    if not view.probe:
        return centred(said, width, height)
    columns = word_columns(view.probe.stimulus, width, view)
    tall = min(12, height - 12) if len(flow(columns, width)) == 3 else 0
    for column, word in zip(columns, view.probe.words, strict=False):
        size, eighths = max(cell_len(cell.text) for cell in column), round(8 * tall * word.p) or 1
        rows = (" ▁▂▃▄▅▆▇█"[min(max(eighths - 8 * row, 0), 8)] for row in reversed(range(tall)))
        column[:0] = [Piece(row * size, column[0].role) for row in rows]
    name = clip_name(view.probe.model.name, width - 40)
    head = centred([[Piece(f"How surely {name} reads each word", "bold")], []], width)
    foot = centred([[], *said, *paragraph(ABOUT, width, "dim")], width)
    lines = [*head, *block(flow(columns, width, height - len(head + foot)), width), *foot]
    return in_the_middle(lines, height)


def follow_up(said: str, stimulus: Stimulus, width: int) -> list[Line]:
    """What the models were just told, over the calculation."""
    lines = list(paragraph(clip(said, 3 * width // 2), width, "bold accent"))
    return centred([[], *lines, *worked(stimulus, width)], width)


def caption(text: str, width: int, height: int) -> list[Line]:
    return centred(list(paragraph(text, min(width, _LONGEST_LINE), "accent")), width, height)


def block(lines: list[Line], width: int) -> list[Line]:
    """Centred as a whole, so that its columns hold."""
    margin = Piece(" " * ((width - max(map(width_of, lines))) // 2))
    return [[margin, *line] for line in lines]


def _words(stimulus: Stimulus, width: int, room: int = 0) -> list[Line]:
    return flow([[Piece(clip(word, width), "bold")] for word in stimulus.tokens], width, room)


def in_the_middle(lines: list[Line], height: int) -> list[Line]:
    return [[]] * ((height - len(lines)) // 2) + lines
