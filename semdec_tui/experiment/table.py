"""The correspondence table: the glyph (a digit or a sign) that each symbol stands for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from semdec_tui.experiment.calculation import SIGNS, Calculation
from semdec_tui.text import one_line, printable

DIGITS = "1234567890"
GLYPHS = DIGITS + SIGNS + "="  # in the paper's row order
MAX_SYMBOL = 100

Row = tuple[str, str]  # a glyph, and a symbol for it


def glyphs_for(calculation: Calculation) -> str:
    """The glyphs that its table lists: every digit, and the signs that it uses."""
    return "".join(glyph for glyph in GLYPHS if glyph in DIGITS or glyph in calculation.glyphs)


@dataclass(frozen=True)
class Table:
    """Rows in the order that the prompt lists them. A glyph has a row for each of its symbols.

    Only the table of an imported response can lack rows: its fillers may be unknown.
    """

    rows: tuple[Row, ...]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Table":
        """A table in the paper's row order."""
        return cls(tuple(sorted(dict.fromkeys(rows), key=lambda row: GLYPHS.index(row[0]))))

    @classmethod
    def of_digits(cls, calculation: Calculation) -> "Table":
        return cls(tuple((glyph, glyph) for glyph in glyphs_for(calculation)))

    @cached_property
    def by_glyph(self) -> dict[str, list[str]]:
        symbols: dict[str, list[str]] = {}
        for glyph, symbol in self.rows:
            symbols.setdefault(glyph, []).append(symbol)
        return symbols

    @cached_property
    def by_symbol(self) -> dict[str, str]:
        return {symbol: glyph for glyph, symbol in self.rows}

    @property
    def symbols(self) -> dict[str, str | list[str]]:
        """As in JSON: each glyph's symbol, or a list where it has several."""
        return {glyph: own if own[1:] else own[0] for glyph, own in self.by_glyph.items()}

    def spell(self, glyphs: str) -> tuple[str, ...]:
        """In each glyph's first symbol."""
        return tuple(self.by_glyph.get(glyph, glyph)[0] for glyph in glyphs)

    def renamed(self, names: Mapping[str, str]) -> "Table":
        """The same rows, with some symbols replaced by others."""
        return Table(tuple((glyph, names.get(symbol, symbol)) for glyph, symbol in self.rows))

    def problems(self) -> dict[str, str]:
        """What is wrong with each glyph's symbols. Empty when the table can be used."""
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
