"""An answer cut into clauses, each with the numbers that it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Span
from semdec_tui.grading.numbers import Value, find_numbers
from semdec_tui.grading.plain import without_markup
from semdec_tui.grading.symbols import Speller

_CLAUSE_END = re.compile(r"\n|(?<=[^\s\0])[.!?]\0*+(?= )|,(?= but )|[。！？]")
_OPEN = re.compile(r"(?:[ ,-]{0,2}| and ?)\Z")
_PADDING = " \n\0"


class Clause(NamedTuple):
    """A sentence or a line."""

    start: int
    text: str
    values: list[Value]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        """Without the spaces and marks around it."""
        return self.end - len(self.text.lstrip(_PADDING)), self.start + len(
            self.text.rstrip(_PADDING)
        )


@dataclass(frozen=True)
class Sum:
    """The calculation's numbers, to compare a response's numbers with."""

    operands: tuple[str, str]
    total: str

    @classmethod
    def of(cls, stimulus: Stimulus) -> "Sum":
        calculation = stimulus.calculation
        return cls((str(calculation.terms[0]), str(calculation.terms[1])), str(calculation.result))

    def could_be(self, digits: str) -> bool:
        """Whether a number is long enough to be an attempt at the whole sum."""
        return len(digits) >= max(len(self.total) - 1, min(len(self.total), 3))

    def resembles(self, digits: str) -> bool:
        """Whether a number is the sum but for a slip or two."""
        if len(digits) != len(self.total):
            shorter, longer = sorted((digits, self.total), key=len)
            return len(shorter) > 2 and len(longer) == len(shorter) + 1 and shorter in longer
        wrong = sum(ours != theirs for ours, theirs in zip(self.total, digits, strict=True))
        return wrong <= (len(digits) - 1) // 2 or sorted(digits) == sorted(self.total)


class Reading:
    """What every later step works from. Offsets are into `text`, which has no markup."""

    def __init__(self, stimulus: Stimulus, answer: str, cut_off: bool = False) -> None:
        self.stimulus, self.cut_off = stimulus, cut_off
        self.sum = Sum.of(stimulus)
        self.has_code = "```" in answer
        self._plain = without_markup(answer, set(stimulus.table.by_symbol))
        self.text = self._plain.text
        found = [*find_numbers(self.text), *Speller(stimulus).find(self.text)]
        self.values = _longest(found, self.sum)
        while cut_off and self.values and self.values[-1].digits != self.sum.total:
            if not _OPEN.match(self.text, self.values[-1].end):
                break
            self.text = self.text[: self.values.pop().start]  # it may have had more digits
        self.clauses = list(_clauses(self.text, self.values))

    def source(self, span: Span) -> Span:
        """The same span in the answer as it was given."""
        return self._plain.source(span)


def _longest(values: list[Value], sum_: Sum) -> list[Value]:
    """In order. Of two readings of the same text, the one that is the sum, else the longer."""

    def merit(value: Value) -> tuple[bool, int]:
        return value.digits == sum_.total, value.end - value.start

    kept: list[Value] = []
    for value in sorted(values):
        if not kept or kept[-1].end <= value.start:
            kept.append(value)
        elif merit(value) > merit(kept[-1]):
            kept[-1] = value
    return kept


def _clauses(text: str, values: list[Value]) -> Iterator[Clause]:
    start = first = last = 0
    for end in [*(found.end() for found in _CLAUSE_END.finditer(text)), len(text)]:
        while last < len(values) and values[last].start < end:
            last += 1
        if last > first and values[last - 1].end > end:
            continue  # this full stop is a digit
        if text[start:end].strip(_PADDING):
            yield Clause(start, text[start:end].rstrip("\n"), values[first:last])
        start, first = end, last
