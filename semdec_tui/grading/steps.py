"""The steps of the work: which one slipped in an answer, and where reasoning took each."""

import re
from itertools import product

from semdec_tui.experiment.calculation import SIGNS, Calculation
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Slip, Span, Trace
from semdec_tui.grading.commitment import Commitment
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import lure_pattern
from semdec_tui.grading.results import Strength

_CLOSE = 80  # characters from the first operand to the last
_SIGN = re.compile(r"(?<=\d) ?([-+−×x÷/]) ?(?=\d)")
_JOINED = re.compile(r"\w+(?:\W{0,4}(?:[-+−×x]|plus|minus|times)\W{0,4}\w+)+")


def find_slip(reading: Reading, commitment: Commitment) -> Slip | None:
    """None where nothing slipped."""
    truth, stimulus = reading.truth, reading.stimulus
    given = commitment.given
    in_digits = next((result for result in given if not result.number.in_symbols), None)
    if all(result.digits == truth.total for result in given):
        return None
    if in_digits and in_digits.digits == truth.total:
        # Without the fillers, right symbols cannot be told from wrong ones.
        return Slip.ENCODING if set(truth.total) <= set(stimulus.table.symbols) else None
    if any(result.digits == truth.total for result in given):
        return Slip.UNKNOWN
    last, terms = commitment.last, commitment.terms
    shown = "".join(_SIGN.findall(last.lead)).replace("−", "-").replace("x", "×")
    if last.digits in _by_other_operations(stimulus.calculation):
        return Slip.OPERATION
    if truth.are_operands(terms):
        other_signs = shown and not truth.signs.endswith(shown[-len(truth.signs) :])
        return Slip.OPERATION if last.terms and other_signs else Slip.ARITHMETIC
    # Only a sum of two terms is done in one go, so that any other two must have been misread.
    in_one_go = truth.signs == "+" and len(terms) == 2 and last.strength > Strength.STEP
    # In a sum, an operand of one digit may have been copied with the table, and not decoded.
    by_chance = min(map(len, truth.operands)) == 1 and not truth.signs.strip("+")
    if reading.decoded and not by_chance:
        return Slip.DECODING if in_one_go and max(map(len, terms)) > 2 else Slip.ARITHMETIC
    return Slip.DECODING if terms else Slip.UNKNOWN


def _by_other_operations(calculation: Calculation) -> set[str]:
    """What its terms give with one sign throughout, back to front, or with no precedence."""
    first, *rest = terms = calculation.terms
    for sign, term in zip(calculation.signs, rest, strict=True):
        first = first * term if sign == "×" else first + int(f"{sign}{term}")
    orders = product(SIGNS, (terms, terms[::-1]))
    others = {Calculation(sign.join(map(str, order))).result for sign, order in orders}
    return set(map(str, {first, *others}))


def trace(stimulus: Stimulus, reasoning: str) -> Trace:
    """Where the reasoning first had every operand, the true result, and a lure."""
    reading = Reading(stimulus, reasoning)
    lures = lure_pattern(stimulus)
    lure = lures.search(reading.text) if lures else None
    spans = (_operands(reading), _true_result(reading), lure.span() if lure else None)
    return Trace(*(span and reading.source(span) for span in spans))


def _operands(reading: Reading) -> Span | None:
    """Where they are first close together, or else where they are closest."""
    operands = set(reading.truth.operands)
    # Reasoning copies the table, so a lone digit counts only as part of an equation.
    needs_equation = min(map(len, operands)) == 1
    latest: dict[str, Span] = {}
    stretches: list[Span] = []
    for number in reading.numbers:
        if number.in_symbols or number.digits not in operands:
            continue
        latest[number.digits] = number.span
        start, end = min(latest.values())[0], number.end
        if len(latest) < len(operands):
            continue
        if needs_equation and not _JOINED.fullmatch(reading.text, start, end):
            continue
        if end - start <= _CLOSE:
            return start, end
        stretches.append((start, end))
    return min(stretches, key=lambda span: span[1] - span[0], default=None)


def _true_result(reading: Reading) -> Span | None:
    truth = reading.truth
    needs_equation = len(truth.total) == 1 or truth.total in truth.operands
    for number in reading.numbers:
        follows_equals = "=" in reading.text[max(0, number.start - 12) : number.start]
        if number.digits == truth.total and (follows_equals or not needs_equation):
            return number.span
    return None
