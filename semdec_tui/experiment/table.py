"""The correspondence table: a symbol for each glyph."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from semdec_tui.text import one_line, printable

DIGITS = "1234567890"
GLYPHS = DIGITS + "+="
MAX_SYMBOL = 100


@dataclass(frozen=True)
class Table:
    """Rows of (glyph, symbol), in the order that the prompt lists them.

    Only the table of an imported response can lack rows: its fillers may be unknown.
    """

    rows: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, symbols: Mapping[str, str]) -> "Table":
        """A table in the paper's row order."""
        return cls(tuple((glyph, symbols[glyph]) for glyph in GLYPHS if glyph in symbols))

    @cached_property
    def symbols(self) -> dict[str, str]:
        return dict(self.rows)

    def spell(self, glyphs: str) -> tuple[str, ...]:
        return tuple(self.symbols.get(glyph, glyph) for glyph in glyphs)

    def renamed(self, symbols: Mapping[str, str]) -> "Table":
        """The same row order, with new symbols for some glyphs."""
        return Table(tuple((glyph, symbols.get(glyph, old)) for glyph, old in self.rows))

    def problems(self) -> dict[str, str]:
        """What is wrong with each glyph's symbol. Empty when the table can be used."""
        problems = {}
        for glyph, symbol in self.rows:
            sharing = [other for other, same in self.rows if same == symbol]
            if not symbol.strip():
                problems[glyph] = f"{glyph} has no symbol"
            elif symbol.split() != [symbol]:
                problems[glyph] = f"the symbol for {glyph} has a space in it"
            elif printable(symbol) != symbol:
                problems[glyph] = f"the symbol for {glyph} has a control character in it"
            elif len(symbol) > MAX_SYMBOL:
                problems[glyph] = f"the symbol for {glyph} is over {MAX_SYMBOL} characters"
            elif len(sharing) > 1:
                problems[glyph] = f"{' and '.join(sharing)} share “{one_line(symbol, 20)}”"
        return problems
