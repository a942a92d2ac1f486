"""A long sentence as a calculation that a room can check: several short terms."""

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.fit import redrawn
from semdec_tui.experiment.stimulus import Stimulus

_EASY_DIGITS = 5  # the paper's longest term, and few enough to add in one's head
_SHORT_DIGITS = 3
_TRIES = 6


def with_short_terms(stimulus: Stimulus) -> Stimulus:
    """With terms of three digits or, where repeated words forbid that, the shortest found."""
    if _longest_term(stimulus) <= _EASY_DIGITS:
        return stimulus
    found = [stimulus]
    fewest = -(-stimulus.length // (_SHORT_DIGITS + 1))  # each term comes with a sign
    # More terms are shorter, and fewer need fewer words that are used only once.
    for terms in (*range(fewest, fewest + _TRIES), *range(fewest - 1, 2, -1)):
        try:
            found.append(redrawn(stimulus, None, terms))
        except SemdecError:
            continue
        if _longest_term(found[-1]) <= _SHORT_DIGITS or terms < fewest:
            break
    return min(found, key=_longest_term)


def _longest_term(stimulus: Stimulus) -> int:
    return len(str(max(stimulus.calculation.terms)))
