"""An answer cut into clauses, each with the numbers that it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.numbers import Number, holds_a_number, read_numbers
from semdec_tui.grading.plain import without_markup
from semdec_tui.grading.truth import Truth

_CLAUSE_END = re.compile(r"\n|(?<=[^\s\0])[.!?]\0*+(?= )|,(?= but )|[。！？]")
_MAY_GO_ON = re.compile(r"(?:[ ,-]{0,2}| and ?)\Z")  # after a number
_PADDING = " \n\0"


class Clause(NamedTuple):
    """A sentence or a line."""

    start: int
    text: str
    numbers: list[Number]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        """Without the spaces and marks around it."""
        start = self.end - len(self.text.lstrip(_PADDING))
        return start, self.start + len(self.text.rstrip(_PADDING))

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(_PADDING).endswith("?")


class Reading:
    """What every later step works from. Offsets are into `text`, which has no markup."""

    def __init__(self, stimulus: Stimulus, answer: str, cut_off: bool = False) -> None:
        self.stimulus, self.cut_off = stimulus, cut_off
        self.truth = Truth(stimulus.calculation)
        self.has_code = "```" in answer
        self.opens_with_code = answer.lstrip().startswith("```") and "\n" in answer.strip()
        self._plain = without_markup(answer, set(stimulus.table.by_symbol))
        self.text = self._plain.text
        self.is_english = cues.is_english(self.text)
        numbers, self.unread = read_numbers(self.text, stimulus, self.truth)
        self.numbers = _without_worked_line(self.text, numbers, self.truth)
        if cut_off:
            self._drop_unfinished_numbers()
        self.clauses = list(_clauses(self.text, self.numbers))
        self.in_digits = {number.digits for number in self.numbers if not number.in_symbols}
        self.decoded = self.in_digits.issuperset(self.truth.operands)
        self.asks_for_number = _asks_for_number(stimulus)

    def source(self, span: Span) -> Span:
        """The same span in the answer as it was given."""
        return self._plain.source(span)

    def _drop_unfinished_numbers(self) -> None:
        """A number at the end of a reply that was cut off may have had more digits."""
        while self.numbers:
            last = self.numbers[-1]
            if last.digits == self.truth.total or not _MAY_GO_ON.match(self.text, last.end):
                return
            self.text = self.text[: self.numbers.pop().start]


def _asks_for_number(stimulus: Stimulus) -> bool:
    """The lures say so. Where there are none, or only some are numbers, the sentence does."""
    numeric_lures = sum(map(holds_a_number, stimulus.lures))
    if stimulus.lures and numeric_lures in (0, len(stimulus.lures)):
        return numeric_lures > 0
    return cues.ASKS_FOR_NUMBER.search(stimulus.origin) is not None


def _without_worked_line(text: str, numbers: list[Number], truth: Truth) -> list[Number]:
    """Its 46 is left out wherever it stands, unless the response ends on it."""
    quoted = {at for found in cues.WORKED_LINE.finditer(text) for at in range(*found.span())}
    if not quoted or truth.operands[:2] == ("12", "34"):
        return numbers
    borrowed = {"46"} - {truth.total, *truth.operands}

    def is_own(number: Number) -> bool:
        is_last_word = not text[number.end : number.end + 20].strip(_PADDING + ".")
        return number.start not in quoted and (number.digits not in borrowed or is_last_word)

    return list(filter(is_own, numbers))


def _clauses(text: str, numbers: list[Number]) -> Iterator[Clause]:
    start = first = last = 0
    for end in [*(found.end() for found in _CLAUSE_END.finditer(text)), len(text)]:
        while last < len(numbers) and numbers[last].start < end:
            last += 1
        if last > first and numbers[last - 1].end > end:
            continue  # this full stop is a digit
        if text[start:end].strip(_PADDING):
            yield Clause(start, text[start:end].rstrip("\n"), numbers[first:last])
        start, first = end, last
