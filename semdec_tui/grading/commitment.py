"""Of the results in a response, the last that it commits to."""

from bisect import bisect_left
from typing import NamedTuple

from semdec_tui.grading import cues
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.results import Result, Strength, is_opening
from semdec_tui.grading.truth import Truth

_MOST_STEPS = 4
_LONGEST_CHAIN = 14  # adding up every token takes fewer


class Commitment(NamedTuple):
    last: Result
    twin: Result | None  # the result in the other notation, where the response gives both
    finished: bool  # not just a step on the way
    contested: bool  # a later number, or a retraction, casts doubt on it
    terms: tuple[str, ...]  # of the equation that led to it

    @property
    def given(self) -> list[Result]:
        return [self.last, self.twin] if self.twin else [self.last]


def last_commitment(reading: Reading, results: list[Result]) -> Commitment | None:
    if not results:
        return None
    truth = reading.truth
    retractions, checks = (
        [found.start() for found in cue.finditer(reading.text)]
        for cue in (cues.RETRACTS, cues.CHECK)
    )
    last, twin, contested, terms = results[0], None, False, results[0].terms
    for new in results[1:]:
        taken_back = _between(retractions, last.number.end, new.number.start)
        checking = _between(checks, last.number.end, new.number.start)
        if _replaces(new, last, taken_back, checking, truth):
            if not new.number.has_notation_of(last.number):
                twin = last
            if taken_back and new.digits != last.digits:
                twin = None
            # A model that drops the true sum without a word may not have meant to.
            meant = twin or taken_back or new.strength is Strength.STATED
            drops_truth = last.digits == truth.total and new.digits != truth.total
            contested = drops_truth and not meant
            last, terms = new, new.terms or terms
        elif new.digits != last.digits and truth.total in (new.digits, last.digits):
            contested |= truth.resembles(new.digits)
    contested |= _between(retractions, last.number.end, len(reading.text))
    finished = any(_is_finished(reading, result) for result in (last, twin) if result)
    finished = finished and not _is_loop(results, last, truth)
    return Commitment(last, twin, finished, contested, terms)


def _between(offsets: list[int], start: int, end: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, end)


def _replaces(new: Result, old: Result, taken_back: bool, checking: bool, truth: Truth) -> bool:
    """Whether a later result takes the place of an earlier one."""
    other_notation = not new.number.has_notation_of(old.number)
    if new.digits == old.digits:
        return new.strength >= old.strength or other_notation
    if old.strength <= Strength.STEP and old.digits != truth.total:
        return new.strength >= old.strength or truth.could_be(new.digits)
    is_example = cues.SUPPOSES.search(new.lead)
    is_too_short = truth.could_be(old.digits) and not truth.could_be(new.digits)
    if is_too_short:
        return new.strength is Strength.STATED and not (is_example or other_notation)
    if other_notation and (new.digits == truth.total or len(new.digits) == len(old.digits)):
        return True
    if is_example:
        return False
    if taken_back:
        return True
    is_settled = old.strength is Strength.STATED and truth.resembles(old.digits)
    if (checking or is_settled) and new.strength < Strength.STATED:
        return truth.are_operands(new.terms)
    return new.strength >= Strength.WORKED or old.digits in new.terms


def _is_finished(reading: Reading, result: Result) -> bool:
    truth = reading.truth
    if result.digits == truth.total:
        return True
    # With the operands in hand, 3 + 2 = 5 is a column and no attempt at the whole.
    has_operands = reading.decoded and len(truth.total) > 2
    if result.number.in_symbols and not truth.resembles(result.digits):
        # The sentence's words in another order spell some number, whatever was meant.
        fits = abs(len(result.digits) - len(truth.total)) <= 1
        is_offered = result.strength is Strength.STATED or result.number.ends_equation
        return fits and (is_offered or is_opening(reading, result) or has_operands)
    if result.strength >= Strength.WORKED:
        return True
    later = (n for n in reading.numbers if n.start > result.number.end and not n.in_symbols)
    goes_on = any(number.digits != result.digits for number in later)
    if result.strength is Strength.MENTIONED:
        is_last_word = has_operands and not goes_on and not cues.SUPPOSES.search(result.lead)
        return truth.resembles(result.digits) or (is_last_word and truth.could_be(result.digits))
    return not goes_on and (truth.could_be(result.digits) or not has_operands)


def _is_loop(results: list[Result], last: Result, truth: Truth) -> bool:
    """One small equation after another with no conclusion, which the token limit ended."""
    if last.strength is Strength.STATED or truth.resembles(last.digits):
        return False
    if len(results) > _LONGEST_CHAIN:
        return True
    many = last.strength is Strength.STEP and len(results) > _MOST_STEPS
    return many and results[-2].digits not in last.terms
