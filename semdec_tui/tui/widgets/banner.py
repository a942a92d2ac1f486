"""The sentence over its digits, and the calculation with its result."""

from rich.cells import chop_cells

from semdec_tui.experiment.calculation import MAX_GLYPHS
from semdec_tui.experiment.probe import ABOUT, CANNOT_READ
from semdec_tui.experiment.stimulus import CUSTOM, LEVELS, Condition, Stimulus
from semdec_tui.experiment.wording import PAPER
from semdec_tui.state.probing import ProbeView
from semdec_tui.terminal import probe_words
from semdec_tui.terminal.lines import Line, Piece, flow, paragraph, width_of
from semdec_tui.text import one_line, percent
from semdec_tui.tui.widgets.drawn import Drawn, clip, clip_name, joined, spread


class Banner(Drawn):
    def __init__(self, share: int = 4) -> None:
        """It takes at most one line in `share` of the terminal's."""
        super().__init__()
        self._share = share
        self._shown: tuple[Stimulus, str, ProbeView | None] | None = None

    def show(self, stimulus: Stimulus, wording: str, view: ProbeView | None = None) -> None:
        if (stimulus, wording, view) != self._shown:
            self._shown = stimulus, wording, view
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self._shown is None:
            return []
        stimulus, wording, view = self._shown
        variant = "" if wording == PAPER.name else f"wording: {one_line(wording, 40)}"
        title = joined([*level_words(stimulus), Piece(variant, "warning")], width - 2)
        self.label(title, joined([Piece(ABOUT if view else "", "dim")], width - 2))
        lines = decoding(stimulus, width, max(3, self.app.size.height // self._share), view)
        if lures := clip(", ".join(stimulus.lures), width // 3):
            usual = [Piece("usual answer ", "dim"), Piece(lures, "RtS")]
            lines[-1] = spread(lines[-1], usual, width)
        if view:
            whose = f"{clip_name(view.probe.model.name, 20)}: " if view.probe else ""
            lines += paragraph(whose + finding(view), width, "bold" if view.probe else "warning")
        self.fit_height(len(lines))
        return lines


def finding(view: ProbeView) -> str:
    if not view.probe:
        return view.note
    said = probe_words.misreading(view.probe), probe_words.leaning(view.probe)
    return f"It {CANNOT_READ}." if view.at_chance else " ".join(said).strip()


def level_words(stimulus: Stimulus) -> list[Piece]:
    name, about = f"Level {stimulus.level}", LEVELS[stimulus.level]
    if stimulus.level == CUSTOM:
        name, about = "Your sentence", ""
    control = "" if stimulus.condition is Condition.SENTENCE else stimulus.condition.value
    return [Piece(name, "bold text"), Piece(control, "warning"), Piece(about, "dim")]


def glyph_role(glyph: str) -> str:
    return "bold accent" if glyph.isdigit() else "bold warning"


def word_columns(stimulus: Stimulus, width: int, view: ProbeView | None = None) -> list[Line]:
    """Each word over its glyph and, with a probe, over how it is read."""
    columns = [
        # A symbol that is being retyped may be empty.
        [Piece(clip(word, width - 2) or "▯", "bold"), Piece(glyph, glyph_role(glyph))]
        for word, glyph in stimulus.decoding
    ]
    if view and view.probe:
        for column, word in zip(columns, view.probe.words, strict=False):
            role = "dim" if view.at_chance else probe_words.role(word)
            read = f"as {word.likeliest}" if word.misread else percent(round(word.p * 1000), 1001)
            column[:] = Piece(column[0].text, role), column[1], Piece(read, role)
    return columns


def decoding(
    stimulus: Stimulus, width: int, room: int, view: ProbeView | None = None
) -> list[Line]:
    """The words over their digits or, with no room for that, alone. Then the calculation."""
    columns = word_columns(stimulus, width, view)
    if len(words := flow(columns, width)) < room:
        return words + worked(stimulus, width, room - len(words))
    result = worked(stimulus, width, max(1, room // 3))
    return flow([column[:1] for column in columns], width, room - len(result)) + result


def worked(stimulus: Stimulus, width: int, room: int = 1) -> list[Line]:
    """Short of room, long numbers lose their middles: the terms first, and then the result."""
    terms, result = stimulus.calculation.spaced.split(), str(stimulus.result)
    for most in ((MAX_GLYPHS, MAX_GLYPHS), (15, MAX_GLYPHS), (9, 31)):
        parts = [Piece(_elided(term, most[0]), "dim") for term in terms]
        parts.append(Piece(_elided(result, most[1]), "bold CRtC"))
        columns = [
            [Piece(row, part.role)] for part in parts for row in chop_cells(part.text, width)
        ]
        if len(flow(columns, width)) <= room:
            break
    lines = flow(columns, width, room)
    in_words = [Piece("= ", "dim"), Piece(one_line(stimulus.result_symbols), "CRtC")]
    if width_of(lines[-1] + in_words) <= width:
        lines[-1] = lines[-1] + in_words
    return lines


def _elided(number: str, most: int) -> str:
    return number if len(number) <= most else f"{number[: most // 2]}…{number[-(most // 2) :]}"
