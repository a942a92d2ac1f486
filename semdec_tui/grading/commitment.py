"""Of the results in a response, the last that it commits to."""

from bisect import bisect_left
from typing import NamedTuple

from semdec_tui.grading import cues
from semdec_tui.grading.reading import Reading, Sum
from semdec_tui.grading.results import Result, Strength

_MOST_STEPS = 4
_LONGEST_CHAIN = 14  # adding up every token takes fewer


class Commitment(NamedTuple):
    last: Result
    twin: Result | None  # the result in the other notation, where the response gives both
    finished: bool  # not just a step on the way
    contested: bool  # a later number, or a retraction, casts doubt on it
    terms: tuple[str, ...]  # of the equation that led to it


def last_commitment(reading: Reading, results: list[Result]) -> Commitment | None:
    if not results:
        return None
    sum_ = reading.sum
    retractions, checks = (
        [found.start() for found in cue.finditer(reading.text)]
        for cue in (cues.RETRACTS, cues.CHECK)
    )
    last, twin, contested, terms = results[0], None, False, results[0].terms
    for new in results[1:]:
        taken_back = _between(retractions, last.value.end, new.value.start)
        checking = _between(checks, last.value.end, new.value.start)
        if _replaces(new, last, taken_back, checking, sum_):
            if last.value.in_symbols != new.value.in_symbols:
                twin = last
            if taken_back and new.digits != last.digits:
                twin = None
            # A model that drops the true sum without a word may not have meant to.
            meant = twin or taken_back or new.strength is Strength.STATED
            contested = last.digits == sum_.total != new.digits and not meant
            last, terms = new, new.terms or terms
        elif new.digits != last.digits and sum_.total in (new.digits, last.digits):
            contested |= sum_.resembles(new.digits)
    contested |= _between(retractions, last.value.end, len(reading.text))
    finished = any(_is_finished(reading, result) for result in (last, twin) if result)
    finished = finished and not _is_loop(results, last, sum_)
    return Commitment(last, twin, finished, contested, terms)


def _between(offsets: list[int], start: int, end: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, end)


def _replaces(new: Result, old: Result, taken_back: bool, checking: bool, sum_: Sum) -> bool:
    """Whether a later result takes the place of an earlier one."""
    other_notation = new.value.in_symbols != old.value.in_symbols
    if new.digits == old.digits:
        return new.strength >= old.strength or other_notation
    if old.strength <= Strength.STEP and old.digits != sum_.total:
        return new.strength >= old.strength or sum_.could_be(new.digits)
    is_example = cues.SUPPOSES.search(new.lead) or cues.DISOWNS.search(new.lead)
    if sum_.could_be(old.digits) and not sum_.could_be(new.digits):
        return new.strength is Strength.STATED and not (is_example or other_notation)
    if other_notation and (new.digits == sum_.total or len(new.digits) == len(old.digits)):
        return True
    if is_example:
        return False
    if taken_back:
        return True
    if checking and new.strength < Strength.STATED:
        return sorted(new.terms) == sorted(sum_.operands)
    return new.strength >= Strength.WORKED or old.digits in new.terms


def _is_finished(reading: Reading, result: Result) -> bool:
    sum_ = reading.sum
    if result.digits == sum_.total:
        return True
    if result.value.in_symbols and not sum_.resembles(result.digits):
        # The sentence's words in another order spell some number, whatever was meant.
        sized = abs(len(result.digits) - len(sum_.total)) <= 1
        meant = result.strength is Strength.STATED or result.value[:2] == reading.clauses[0].span
        return sized and (meant or _has_operands(reading))
    if result.strength >= Strength.WORKED:
        return True
    numbers = [value for value in reading.values if not value.in_symbols]
    goes_on = any(v.start > result.value.end and v.digits != result.digits for v in numbers)
    # With both operands in hand, 3 + 2 = 5 is a column and no attempt at the whole.
    decoded = _has_operands(reading)
    if result.strength is Strength.MENTIONED:
        last_word = decoded and not goes_on and not cues.SUPPOSES.search(result.lead)
        return sum_.resembles(result.digits) or (last_word and sum_.could_be(result.digits))
    return not goes_on and (sum_.could_be(result.digits) or not decoded)


def _is_loop(results: list[Result], last: Result, sum_: Sum) -> bool:
    """One small equation after another with no conclusion, which the token limit ended."""
    if last.strength is Strength.STATED or sum_.resembles(last.digits):
        return False
    if len(results) > _LONGEST_CHAIN:
        return True
    many = last.strength is Strength.STEP and len(results) > _MOST_STEPS
    return many and results[-2].digits not in last.terms


def _has_operands(reading: Reading) -> bool:
    written = {value.digits for value in reading.values if not value.in_symbols}
    return len(reading.sum.total) > 2 and written.issuperset(reading.sum.operands)
