"""The steps of the work: which one slipped in an answer, and where reasoning took each."""

import re

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Slip, Span, Trace
from semdec_tui.grading.commitment import Commitment
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.results import Strength
from semdec_tui.grading.topic import lure_pattern

_ADDED = re.compile(r"\w+\W{0,4}(?:\+|plus)\W{0,4}\w+")


def find_slip(reading: Reading, commitment: Commitment) -> Slip | None:
    """None where nothing slipped."""
    sum_, stimulus = reading.sum, reading.stimulus
    given = [result for result in (commitment.last, commitment.twin) if result]
    in_digits = next((result for result in given if not result.value.in_symbols), None)
    if all(result.digits == sum_.total for result in given):
        return None
    if in_digits and in_digits.digits == sum_.total:
        # Without the fillers, right symbols cannot be told from wrong ones.
        return Slip.ENCODING if set(sum_.total) <= set(stimulus.table.symbols) else None
    if any(result.digits == sum_.total for result in given):
        return Slip.UNKNOWN
    terms = commitment.terms
    if sorted(terms) == sorted(sum_.operands):
        return Slip.ARITHMETIC
    end = commitment.last.value.start
    written = {v.digits for v in reading.values if v.end <= end and not v.in_symbols}
    if len(terms) == 2 and commitment.last.strength > Strength.STEP and max(map(len, terms)) > 2:
        return Slip.DECODING
    if written.issuperset(sum_.operands) and min(map(len, sum_.operands)) > 1:
        return Slip.ARITHMETIC
    return Slip.DECODING if terms else Slip.UNKNOWN


def trace(stimulus: Stimulus, reasoning: str) -> Trace:
    """Where the reasoning first had both operands, the true sum, and a lure."""
    reading = Reading(stimulus, reasoning)
    sum_ = reading.sum
    decoded: Span | None = None
    summed: Span | None = None
    latest: dict[str, Span] = {}
    lone = min(map(len, sum_.operands)) == 1
    for value in reading.values:
        # Reasoning copies the table, so a lone digit counts only as part of an equation.
        lead = reading.text[max(0, value.start - 12) : value.start]
        if value.digits == sum_.total and not summed and (len(sum_.total) > 1 or "=" in lead):
            summed = value.start, value.end
        if value.digits in sum_.operands and not value.in_symbols:
            latest[value.digits] = value.start, value.end
            if len(latest) == len(set(sum_.operands)):
                pair = min(latest.values())[0], value.end
                if lone and not _ADDED.fullmatch(reading.text, *pair):
                    continue
                if decoded is None or pair[1] - pair[0] < decoded[1] - decoded[0] > 80:
                    decoded = pair
    lures = lure_pattern(stimulus)
    lure = lures.search(reading.text) if lures else None
    spans = (decoded, summed, lure.span() if lure else None)
    return Trace(*(span and reading.source(span) for span in spans))
