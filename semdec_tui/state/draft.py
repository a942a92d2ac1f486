"""A stimulus under edit. It may be invalid for a while, and every change can be undone."""

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.stimulus import Stimulus, split_lures
from semdec_tui.experiment.table import DIGITS, Table
from semdec_tui.text import composed

GLYPHS = DIGITS + "+="
ADDITION = "addition"
LURES = "lures"


class Draft:
    """`fields` holds the typed text of each glyph's symbol, the addition and the lures."""

    def __init__(self, base: Stimulus) -> None:
        self._base = self.stimulus = base
        self.fields = {glyph: base.table.by_glyph.get(glyph, [""])[0] for glyph in GLYPHS}
        self.fields |= {ADDITION: str(base.calculation), LURES: ", ".join(base.lures)}
        self.problems: dict[str, str] = {}  # by field
        self._original = dict(self.fields)
        self._undo: list[tuple[str, str]] = []
        self._derive()

    def edit(self, field: str, text: str) -> None:
        # Keys typed in a row into one field are one step to undo.
        if not self._undo or self._undo[-1][0] != field:
            self._undo.append((field, self.fields[field]))
        self.fields[field] = text
        self._derive()

    def undo(self) -> bool:
        if not self._undo:
            return False
        field, self.fields[field] = self._undo.pop()
        self._derive()
        return True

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
        base = self._base
        symbols = {glyph: composed(self.fields[glyph].strip()) for glyph in GLYPHS}
        # An imported table may lack rows, and a run needs all twelve.
        whole = len(base.table.rows) == len(GLYPHS)
        table = (
            Table(tuple((g, symbols[g]) for g, _ in base.table.rows))
            if whole
            else Table.of(symbols.items())
        )
        self.problems = table.problems()
        calculation = self.stimulus.calculation
        try:
            calculation = Calculation.parse(self.fields[ADDITION])
        except SemdecError as error:
            self.problems[ADDITION] = str(error)
        lures = base.lures
        if self.fields[LURES] != self._original[LURES]:
            lures = split_lures(self.fields[LURES])
        self.stimulus = base.edited(Stimulus(base.level, calculation, table, lures))
