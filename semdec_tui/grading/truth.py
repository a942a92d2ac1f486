"""The calculation's own numbers, to compare a response's numbers with."""

import re

from semdec_tui.experiment.calculation import Calculation

LONG = 12  # digits, from which a number is in no prose by chance
_YEAR = 4  # digits


class Truth:
    """Numbers are strings here, because a response can hold one of a million digits."""

    def __init__(self, calculation: Calculation) -> None:
        self.operands = tuple(map(str, calculation.terms))
        self.total, self.signs = str(calculation.result), calculation.signs
        self._partial_products = {
            str(int(whole) * int(digit)).rstrip("0")
            for pair in re.findall(r"(\d\d+)×(\d\d+)", calculation.glyphs)
            for whole, digits in (pair, pair[::-1])
            for digit in set(digits)
        }

    def are_operands(self, terms: tuple[str, ...]) -> bool:
        return sorted(terms) == sorted(self.operands)

    def is_step(self, digits: str, terms: tuple[str, ...]) -> bool:
        """Whether a number is a partial product, or is worked out from only a part of the terms."""
        if len(terms) < 2:
            return digits.rstrip("0") in self._partial_products
        pieces = [term for term in terms if term not in self.operands]
        if not pieces:
            return len(terms) < len(self.operands)
        return len(terms) == 2 and all(map(self._is_piece_of_operand, pieces))

    def could_be(self, digits: str) -> bool:
        """Whether a number is long enough to be an attempt at the whole calculation."""
        size = len(self.total)
        shortest = size if size <= 3 else size - 1
        return len(digits) >= min(shortest, LONG)

    def is_oversized(self, digits: str) -> bool:
        """Whether a number is two digits or more too long, where the true result is not long."""
        return len(digits) > len(self.total) + 1 and len(self.total) + 1 < LONG

    def has_its_size(self, digits: str) -> bool:
        """Whether a number is so near the true result in length that it is no other answer."""
        size, its_size = (sum(map(str.isdigit, each)) for each in (self.total, digits))
        if size == its_size == _YEAR:
            return not re.fullmatch(r"(?:1\d|20)\d\d|.*\..*", digits)  # a year, or 3.142
        both_negative = self.total.startswith("-") and digits.startswith("-")
        is_telling = both_negative or min(size, its_size) > _YEAR
        return is_telling and abs(its_size - size) <= max(1, size // 3)

    def resembles(self, digits: str) -> bool:
        """Whether a number is the true result but for a slip or two."""
        if len(digits) != len(self.total):
            shorter, longer = sorted((digits, self.total), key=len)
            return len(shorter) > 2 and len(longer) == len(shorter) + 1 and shorter in longer
        wrong = sum(ours != theirs for ours, theirs in zip(self.total, digits, strict=True))
        return wrong <= (len(digits) - 1) // 2 or sorted(digits) == sorted(self.total)

    def _is_piece_of_operand(self, term: str) -> bool:
        """As 300 is of 358, or as 58 is where 358 is a factor."""
        if len(term) > max(map(len, self.operands)):
            return False
        is_round = re.fullmatch(r"\d0+", term) is not None
        factors = " ".join(self.operands) if "×" in self.signs else ""
        return is_round or term.rstrip("0") in factors
