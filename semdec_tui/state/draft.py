"""A stimulus under edit. It may be invalid for a while, and every change can be undone."""

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import SIGNS, Calculation
from semdec_tui.experiment.stimulus import Stimulus, split_lures
from semdec_tui.experiment.table import GLYPHS, Table, glyphs_for
from semdec_tui.text import composed

CALCULATION = "calculation"
LURES = "lures"


class Draft:
    """`fields` holds typed text: each glyph's symbols, the calculation and the lures."""

    def __init__(self, base: Stimulus) -> None:
        self._base = self.stimulus = base
        self.fields = {glyph: " ".join(base.table.by_glyph.get(glyph, ())) for glyph in GLYPHS}
        self.fields |= {CALCULATION: str(base.calculation), LURES: ", ".join(base.lures)}
        self.problems: dict[str, str] = {}  # by field
        self._original = self.fields
        self._undo: list[tuple[str, dict[str, str]]] = []
        self._derive()

    def edit(self, field: str, text: str) -> None:
        # Keys typed in a row into one field are one step to undo.
        if not self._undo or self._undo[-1][0] != field:
            self._undo.append((field, self.fields))
        self.fields = self.fields | {field: text}
        self._derive()

    def undo(self) -> None:
        if not self._undo:
            raise SemdecError("There is no edit to undo.")
        _, self.fields = self._undo.pop()
        self._derive()

    @property
    def edited(self) -> bool:
        return self.fields != self._original

    @property
    def stale_lure(self) -> bool:
        """The sentence has changed, and the answer that it invites has not."""
        same = self.stimulus.lures == self._base.lures
        return bool(self.stimulus.lures) and same and self.stimulus.tokens != self._base.tokens

    @property
    def problem(self) -> str:
        return next(iter(self.problems.values()), "")

    def _derive(self) -> None:
        base, fields, calculation = self._base, self.fields, self.stimulus.calculation
        self.problems = {}
        try:
            calculation = Calculation.parse(fields[CALCULATION])
        except SemdecError as error:
            self.problems[CALCULATION] = str(error)
        # A new sign takes the word of the one that it replaces, so the sentence stays.
        bare = (sign for sign in SIGNS if sign in calculation.signs and not fields[sign])
        left = (sign for sign in self.stimulus.calculation.signs if sign not in calculation.signs)
        for new, old in zip(bare, dict.fromkeys(left), strict=False):
            fields[new], fields[old] = fields[old], ""
        table = self._table(calculation)
        self.problems |= table.problems()
        lures = base.lures if fields[LURES] == self._original[LURES] else split_lures(fields[LURES])
        words = [self._word(n, table.by_glyph[glyph]) for n, glyph in enumerate(calculation.glyphs)]
        changed = Stimulus(base.level, calculation, table, lures, spelling=tuple(words))
        self.stimulus = base.edited(changed)

    def _table(self, calculation: Calculation) -> Table:
        """The rows keep their order, because the prompt lists them in it."""
        base = self._base.table
        glyphs = glyphs_for(calculation) + "".join(g for g in base.by_glyph if self.fields[g])
        symbols = {glyph: composed(self.fields[glyph]).split() or [""] for glyph in glyphs}
        if symbols == base.by_glyph:
            return base
        order = base.by_glyph if symbols.keys() == base.by_glyph.keys() else GLYPHS
        return Table(tuple((glyph, s) for glyph in order for s in symbols.get(glyph, ())))

    def _word(self, place: int, symbols: list[str]) -> str:
        """The word that stood here or, if it was retyped, the one that has its place in the row."""
        if place >= self._base.length:
            return symbols[0]
        word, glyph = self._base.decoding[place]
        rank = self._base.table.by_glyph.get(glyph, [word]).index(word)
        return word if word in symbols else symbols[min(rank, len(symbols) - 1)]
