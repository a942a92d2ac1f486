"""The slides of a talk: the sentence, the table, the digits, the probe and the tallies."""

from collections.abc import Sequence

from rich.cells import cell_len

from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.probe import ABOUT
from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS, Stimulus
from semdec_tui.experiment.table import GLYPHS
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.state.probing import ProbeView
from semdec_tui.stats.scope import LevelRow, TallyRow
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, flow, left, paragraph, width_of, wrapped
from semdec_tui.terminal.look import verdict_bar, verdict_legend
from semdec_tui.text import count
from semdec_tui.tui.widgets.banner import finding, glyph_role, word_columns, worked
from semdec_tui.tui.widgets.big import big_glyph, big_lines
from semdec_tui.tui.widgets.drawn import centred, clip, clip_name, joined, spread
from semdec_tui.tui.widgets.tally import row_name, sole_series

_TABLE_COLUMNS = 4
_EASY_LINE = 60  # cells
_NOTHING = [[Piece("There are no answers to count.", "bold")]]


def sentence(stimulus: Stimulus, width: int, height: int) -> list[Line]:
    lines = big_lines(stimulus.sentence, "bold", width, height - 2)
    if not lines:
        spaced = [row for line in _words(stimulus, _EASY_LINE) for row in (line, [])]
        lines = spaced if len(spaced) <= height else _words(stimulus, width, height)
    return centred(lines, width, height)


def table(stimulus: Stimulus, width: int, height: int) -> list[Line]:
    symbols, size = stimulus.table.by_glyph, min(width // _TABLE_COLUMNS, 40)
    glyphs = [glyph for glyph in GLYPHS if glyph in symbols]
    rows = [glyphs[n : n + _TABLE_COLUMNS] for n in range(0, len(glyphs), _TABLE_COLUMNS)]
    lines = [*centred(_words(stimulus, width, 4), width), []]
    tall = max(1, (height - len(lines)) // len(rows))
    tall = 9 if tall >= 9 else min(tall, 5)
    margin = Piece(" " * ((width - size * _TABLE_COLUMNS) // 2 + 2))
    for row in rows:
        entries = [_entry(stimulus, glyph, size, tall) for glyph in row]
        lines += [sum(parts, [margin]) for parts in zip(*entries, strict=True)]
    return [[]] * ((height - len(lines)) // 2) + lines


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
    total = [*result, *[[]] * bool(result), *line]
    lines = [*words, [], *growing, *[[]] * bool(growing)]
    lines += centred(total, width) if revealed > stimulus.length else [[]] * len(total)
    return [[]] * ((height - len(lines)) // 2) + lines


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
    return [[]] * ((height - len(lines)) // 2) + lines


def block(lines: list[Line], width: int) -> list[Line]:
    """Centred as a whole, so that its columns hold."""
    margin = Piece(" " * ((width - max(map(width_of, lines))) // 2))
    return [[margin, *line] for line in lines]


def _words(stimulus: Stimulus, width: int, room: int = 0) -> list[Line]:
    return flow([[Piece(clip(word, width), "bold")] for word in stimulus.tokens], width, room)


def by_model(
    rows: Sequence[TallyRow], heading: Line, caveats: list[Piece], width: int, height: int
) -> list[Line]:
    recorded = {row.recorded for row in rows if row.tally.n}
    rows = [row for row in rows if row.tally.n or not recorded]
    if not rows:
        return centred(_NOTHING, width, height)
    length, each = min(width - 4, 140), (height - 5) // len(rows)
    lines: list[Line] = [heading, [Piece(clip_name(sole_series(rows), length), "dim")]]
    for row in rows:
        tally = row.tally
        shares = [_share(tally, verdict) for verdict, k in tally.by_verdict.items() if k]
        said = joined([*shares, Piece(f"of {tally.n}", "dim")], length - 10)
        name = row_name(row, rows, length - width_of(said) - 2)
        bar = verdict_bar(tally, length) if tally.n else [Piece("┄" * length, "rule")]
        thick = min(3, each - 2) if each > 2 else each - 1
        role = "bold recording" if row.recorded else "bold"
        lines += [spread([Piece(name, role)], said, length), *[bar] * thick, *[[]] * (each > 2)]
    return centred([*lines, verdict_legend(0), joined(caveats, length)], width, height)


def by_level(rows: Sequence[LevelRow], selection: bool, width: int, height: int) -> list[Line]:
    if not rows:
        return centred(_NOTHING, width, height)
    levels = [level for level in LEVELS if any(level in row.levels for row in rows)]
    size = min(70, (width - 2) // len(levels))
    length, each = size * len(levels), (height - 5) // len(rows)
    lines: list[Line] = [
        [Piece("Who did the calculation, and who was fooled?", "bold")],
        [Piece("a selection, not a sample" * selection, "bold recording")],
        [
            Piece(
                left(clip(f"{lv} {PLAIN_LEVELS[lv]}".removeprefix("custom "), size - 1), size),
                "bold accent",
            )
            for lv in levels
        ],
    ]
    for row in rows:
        kind = Piece(" recorded", "recording") if row.recorded else Piece(" live", "CRtC")
        n = Piece(f" · {count(sum(tally.n for tally in row.levels.values()), 'answer')}", "dim")
        name = Piece(clip_name(row.name, max(12, length - 30)), "bold")
        cells = [_cell(row.levels.get(level, Tally()), size, each > 3) for level in levels]
        lines.append(spread([name, kind, n], [], length))
        shown = list(zip(*cells, strict=True))[-max(1, each - 1) :]
        lines += [[piece for cell in parts for piece in cell] for parts in shown]
        lines += [[]] * (each > 4)
    return centred([*lines, verdict_legend(0)], width, height)


def ladder(climbed: Ladder, trials: Sequence[Trial], width: int, height: int) -> list[Line]:
    from semdec_tui.tui.widgets.curves import curves  # a launch needs no statistics

    lines = block(curves(climbed, trials, width, height - 2), width)
    return [[]] * ((height - len(lines)) // 2) + lines


def _cell(tally: Tally, size: int, roomy: bool) -> list[Line]:
    """A bar, over how many were right and how many were fooled."""
    if not tally.n:
        return [[Piece(" " * size)]] * (2 + roomy)
    shares = [_share(tally, verdict) for verdict in (Verdict.CRTC, Verdict.RTS)]
    shares = [share._replace(text=f"{share.text}/{tally.n}") for share in shares]
    if not roomy:
        shares = [Piece(f"✓{tally.crtc} ✗{tally.rts} of {tally.n}", "bold")]
    lines = [[piece._replace(text=left(clip(piece.text, size - 1), size))] for piece in shares]
    return [[*verdict_bar(tally, size - 2), Piece("  ")], *lines]


def _share(tally: Tally, verdict: Verdict) -> Piece:
    k = tally.by_verdict[verdict]
    return Piece(f"{verdict.plain} {k:,}", f"bold {verdict}" if k else "dim")
