"""The sentence over its digits, and the sum in both notations."""

from collections.abc import Iterator

from rich.cells import cell_len

from semdec_tui.experiment.stimulus import LEVELS, Condition, Stimulus
from semdec_tui.experiment.wording import PAPER
from semdec_tui.state.probing import ProbeView
from semdec_tui.terminal.lines import Line, Piece, left, width_of
from semdec_tui.terminal.probe_words import pull_words, signed, word_lines
from semdec_tui.text import one_line
from semdec_tui.tui.widgets.drawn import Drawn, clip, clip_name, joined, spread


class Banner(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Stimulus, str, ProbeView | None] | None = None

    def show(self, stimulus: Stimulus, wording: str, view: ProbeView | None = None) -> None:
        if (stimulus, wording, view) != self._shown:
            self._shown = stimulus, wording, view
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self._shown is None:
            return []
        stimulus, wording, view = self._shown
        variant = "" if wording == PAPER.name else f"wording: {one_line(wording, 30)}"
        below = [*(probe_words(view) if view else ()), Piece(variant, "warning")]
        self.label(joined(level_words(stimulus), width - 2), joined(below, width - 2))
        if view and view.probe:
            lines = [*word_lines(view.probe.words, width, glyphs=True, faded=view.at_chance)]
        else:  # with a blank line in place of the probe's, so that nothing jumps
            lines = [*aligned(stimulus, width), *[[]] * bool(view)]
        total = sum_line(stimulus, width)
        lures = [Piece("lure ", "dim"), Piece(clip(", ".join(stimulus.lures), width // 3), "RtS")]
        lines.append(spread(total, lures if stimulus.lures else [], width))
        self.fit_height(min(len(lines), max(3, self.app.size.height // (3 if view else 4))))
        return lines


def probe_words(view: ProbeView) -> list[Piece]:
    if not (probe := view.probe):
        return [Piece(view.note, "warning")]
    whose = Piece(f"probe of {clip_name(probe.model.name, 20)}", "bold text")
    if view.at_chance:
        return [
            whose,
            Piece("at chance: it cannot read the table", "warning"),
            Piece("no trial", "dim"),
        ]
    pull = Piece(pull_words(probe), "RtS" if (probe.pull or 0) > 0 else "CRtC")
    reading = Piece(f"reading {signed(probe.reading)}", "text")
    return [whose, pull, Piece("forced words, no trial", "dim"), reading]


def level_words(stimulus: Stimulus) -> list[Piece]:
    name, about = f"Level {stimulus.level}", LEVELS[stimulus.level]
    control = "" if stimulus.condition is Condition.SENTENCE else stimulus.condition.value
    return [Piece(name, "bold text"), Piece(control, "warning"), Piece(about, "dim")]


def pairs(stimulus: Stimulus) -> list[tuple[str, str]]:
    """Each token with its glyph. A symbol that is being retyped may be empty."""
    glyphs = str(stimulus.calculation)
    tokens = (one_line(token) or "▯" for token in stimulus.words)
    return list(zip(tokens, glyphs, strict=True))


def glyph_role(glyph: str) -> str:
    return "bold accent" if glyph.isdigit() else "bold warning"


def aligned(stimulus: Stimulus, width: int, revealed: int | None = None) -> Iterator[Line]:
    """Each token over its glyph, on as many pairs of lines as it takes."""
    columns = [(clip(token, width - 2), glyph) for token, glyph in pairs(stimulus)]
    gap = 2 if sum(cell_len(token) + 2 for token, _ in columns) <= width else 1
    words: Line = []
    glyphs: Line = []
    for number, (token, glyph) in enumerate(columns):
        size = cell_len(token)
        if width_of(words) + size > width:
            yield from (words, glyphs)
            words, glyphs = [], []
        shown = glyph if revealed is None or number < revealed else ""
        words.append(Piece(token + " " * gap, "bold"))
        glyphs.append(Piece(left(" " * ((size - 1) // 2) + shown, size + gap), glyph_role(glyph)))
    yield from (words, glyphs)


def sum_line(stimulus: Stimulus, width: int) -> Line:
    calculation = stimulus.calculation
    line = [
        Piece(f"{calculation.spaced} ", "dim"),
        Piece(str(stimulus.result), "bold CRtC"),
        Piece(" = ", "dim"),
    ]
    return [*line, Piece(clip(stimulus.result_symbols, max(8, width - width_of(line))), "CRtC")]
