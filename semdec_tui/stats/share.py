"""A count out of n, with its Wilson interval."""

import math
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Share(NamedTuple):
    k: int
    n: int

    @property
    def estimate(self) -> Estimate | None:
        """None for an empty cell, which is not 0%."""
        k, n = self
        if not n:
            return None
        centre = (k + _Z**2 / 2) / (n + _Z**2)
        margin = _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4) / (n + _Z**2)
        return Estimate(k / n, centre - margin if k else 0.0, centre + margin if k < n else 1.0)
