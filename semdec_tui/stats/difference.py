"""The one method for every effect: least squares on a value for each sentence, with Student's t.

The sentence is the unit, because its repeats are not independent.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

from semdec_tui.stats.share import CONFIDENCE, Estimate

MIN_SENTENCES = 5
# A few sentences can all agree by luck, most of all near 0% or 100%. So shares are taken to vary
# at least as much as if one sentence had come out 70 points away from the rest.
SHARES = 0.5
_ASSUMED_CORRELATION = 0.25
_POWER = 0.8


class Fit(NamedTuple):
    estimate: Estimate
    p: float
    sentences: int


class Point(NamedTuple):
    x: float
    y: float
    stratum: Hashable = None  # sentences are compared within one


def mean(differences: Sequence[float], least_squares: float = SHARES) -> Fit | None:
    """Of paired differences. None with too few sentences."""
    if (n := len(differences)) < MIN_SENTENCES:
        return None
    value = fmean(differences)
    squares = math.fsum((each - value) ** 2 for each in differences)
    return _fit(value, squares, n, n - 1, n, least_squares)


def slope(points: Sequence[Point], least_squares: float = SHARES) -> Fit | None:
    """Of y on x. With x 0 or 1, it is a difference. None where x varies within no stratum."""
    strata = defaultdict(list)
    for point in points:
        strata[point.stratum].append(point)
    centred = []
    for members in strata.values():
        x, y = fmean(each.x for each in members), fmean(each.y for each in members)
        centred += [(each.x - x, each.y - y) for each in members]
    spread, freedom = math.fsum(x * x for x, _ in centred), len(points) - len(strata) - 1
    if spread < 1e-9 or freedom < 1:
        return None
    value = math.fsum(x * y for x, y in centred) / spread
    squares = math.fsum((y - value * x) ** 2 for x, y in centred)
    return _fit(value, squares, spread, freedom, len(points), least_squares)


def detectable(sides: Sequence[int], trials: float) -> float:
    """The smallest difference that four studies in five would find, at the worst share, a half.

    `sides` is the sentences of each of two groups or, alone, those that are in both.
    """
    variance = (_ASSUMED_CORRELATION + (1 - _ASSUMED_CORRELATION) / trials) / 4
    freedom = sum(sides) - len(sides)
    variance = max(variance * (2 if len(sides) == 1 else 1), SHARES / freedom)
    # Student's quantiles by their first correction, since a run should not wait for SciPy.
    normal = map(NormalDist().inv_cdf, ((1 + CONFIDENCE) / 2, _POWER))
    reach = sum(z + (z**3 + z) / (4 * freedom) for z in normal)
    return reach * math.sqrt(variance * sum(1 / n for n in sides))


def _fit(value: float, squares: float, weight: float, freedom: int, n: int, least: float) -> Fit:
    from scipy.special import stdtr, stdtrit

    error = math.sqrt(max(squares, least, 1e-18) / freedom / weight)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
    low, high = value - margin, value + margin
    if least == SHARES and abs(value) <= 1:
        low, high = max(-1.0, low), min(1.0, high)
    return Fit(Estimate(value, low, high), float(2 * stdtr(freedom, -abs(value) / error)), n)
