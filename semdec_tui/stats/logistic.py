"""A logistic curve of right answers against the log of the length, and where it crosses a half."""

import math
from collections.abc import Mapping
from typing import NamedTuple

Counts = Mapping[int, tuple[float, float]]  # by length: the right answers, and all of them

# A weak pull towards a flat curve, without which answers that part cleanly have no best fit.
_SLOPE_PULL, _HEIGHT_PULL = 1 / 10**2, 1 / 30**2
_CENTRE = 4.0  # in doublings: the middle of the usual lengths
_MOST_STEPS, _LONGEST_STEP = 50, 2.0


class Logistic(NamedTuple):
    height: float = 0.0  # the log-odds of a right answer at the centre
    slope: float = 0.0  # their change when the length doubles
    error: float = math.inf  # of the crossing, in doublings, if all trials were independent

    def at(self, length: float) -> float:
        odds = self.height + self.slope * (math.log2(length) - _CENTRE)
        return 0.5 + math.tanh(odds / 2) / 2

    @property
    def crossing(self) -> float:
        """The log2 of the length that is right half the time. Infinite if the curve never falls."""
        if self.slope >= 0:
            return math.copysign(math.inf, self.height)
        return _CENTRE - self.height / self.slope

    def fitted(self, counts: Counts) -> "Logistic":
        """By Newton's method, from this curve."""
        points = [(math.log2(length) - _CENTRE, k, n) for length, (k, n) in counts.items()]
        height, slope = self.height, self.slope
        for _ in range(_MOST_STEPS):
            up, tilt = -_HEIGHT_PULL * height, -_SLOPE_PULL * slope
            a, b, c = _HEIGHT_PULL, 0.0, _SLOPE_PULL  # the information matrix, [[a, b], [b, c]]
            for x, k, n in points:
                p = 0.5 + math.tanh((height + slope * x) / 2) / 2
                miss, weight = k - n * p, n * p * (1 - p)
                up, tilt = up + miss, tilt + miss * x
                a, b, c = a + weight, b + weight * x, c + weight * x * x
            determinant = a * c - b * b
            step = (c * up - b * tilt) / determinant, (a * tilt - b * up) / determinant
            damping = max(1.0, math.hypot(*step) / _LONGEST_STEP)
            height, slope = height + step[0] / damping, slope + step[1] / damping
            if math.hypot(*step) < 1e-4:
                break
        if slope >= 0:
            return Logistic(height, slope)
        x = -height / slope
        return Logistic(
            height, slope, math.sqrt((c - 2 * b * x + a * x * x) / determinant) / -slope
        )
