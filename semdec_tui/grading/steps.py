"""The steps of the work: which one slipped in an answer, and where reasoning took each."""

import re
from itertools import product

from semdec_tui.experiment.calculation import SIGNS, Calculation
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Slip, Span, Trace
from semdec_tui.grading.commitment import Commitment
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.results import Strength
from semdec_tui.grading.topic import lure_pattern

_SIGN = re.compile(r"(?<=\d) ?([-+−×x÷/]) ?(?=\d)")
_JOINED = re.compile(r"\w+(?:\W{0,4}(?:[-+−×x]|plus|minus|times)\W{0,4}\w+)+")


def find_slip(reading: Reading, commitment: Commitment) -> Slip | None:
    """None where nothing slipped."""
    truth, stimulus = reading.truth, reading.stimulus
    given = [result for result in (commitment.last, commitment.twin) if result]
    in_digits = next((result for result in given if not result.value.in_symbols), None)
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
        other = last.terms and shown and not truth.signs.endswith(shown[-len(truth.signs) :])
        return Slip.OPERATION if other else Slip.ARITHMETIC
    # Only a sum of two terms is done in one go, so that any other two must have been misread.
    in_one_go = truth.signs == "+" and len(terms) == 2 and last.strength > Strength.STEP
    if reading.decoded and min(map(len, truth.operands)) + len(truth.signs.strip("+")) > 1:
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
    truth = reading.truth
    decoded: Span | None = None
    summed: Span | None = None
    latest: dict[str, Span] = {}
    lone = min(map(len, truth.operands)) == 1
    plain = len(truth.total) > 1 and truth.total not in truth.operands
    for value in reading.values:
        # Reasoning copies the table, so a lone digit counts only as part of an equation.
        lead = reading.text[max(0, value.start - 12) : value.start]
        if value.digits == truth.total and not summed and (plain or "=" in lead):
            summed = value.start, value.end
        if value.digits in truth.operands and not value.in_symbols:
            latest[value.digits] = value.start, value.end
            if len(latest) == len(set(truth.operands)):
                pair = min(latest.values())[0], value.end
                if lone and not _JOINED.fullmatch(reading.text, *pair):
                    continue
                if decoded is None or pair[1] - pair[0] < decoded[1] - decoded[0] > 80:
                    decoded = pair
    lures = lure_pattern(stimulus)
    lure = lures.search(reading.text) if lures else None
    spans = (decoded, summed, lure.span() if lure else None)
    return Trace(*(span and reading.source(span) for span in spans))
