"""A number in a response, in whatever notation."""

from typing import NamedTuple

from semdec_tui.experiment.verdict import Span


class Number(NamedTuple):
    start: int
    end: int
    digits: str  # in one form, such as 40896, -12 or 40896.5
    in_symbols: bool = False
    is_year: bool = False
    is_abridged: bool = False  # as 30.8 million is, so that it may have been rounded
    ends_equation: bool = False  # it follows the whole calculation, written in symbols

    @property
    def span(self) -> Span:
        return self.start, self.end

    def has_notation_of(self, other: "Number") -> bool:
        """Both are in the new symbols, or neither is."""
        return other.in_symbols if self.in_symbols else not other.in_symbols
