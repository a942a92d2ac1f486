"""The stage's counts, in an audience's words: of one sentence, and of the whole talk."""

from collections.abc import Sequence

from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.scope import LevelRow, TallyRow
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.bars import verdict_bar
from semdec_tui.terminal.lines import Line, Piece, left, width_of
from semdec_tui.terminal.look import LOOKS
from semdec_tui.text import count
from semdec_tui.tui.widgets.drawn import centred, clip, clip_name, joined, spread
from semdec_tui.tui.widgets.tally import row_name, sole_series

_NOTHING = [[Piece("There are no trials to count.", "bold")]]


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
    return centred([*lines, _legend(), joined(caveats, length)], width, height)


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
    return centred([*lines, _legend()], width, height)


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


def _legend() -> Line:
    line: Line = []
    for verdict, look in LOOKS.items():
        line += [Piece(f"{look.glyph} {verdict.named}  ", verdict)]
    return line
