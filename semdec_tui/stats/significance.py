"""Tests between two shares, and Student's t.

SciPy takes longer to load than a whole report may take, so it only checks these, in the tests.
"""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache

from semdec_tui.stats.tally import CONFIDENCE, Share

THRESHOLD = 0.005  # the paper's
CHANCE = round(1 - CONFIDENCE, 9)  # that a family of claims holds a false one


class Method(StrEnum):
    FISHER = "fisher"
    PAPER = "paper"


def fisher(a: Share, b: Share) -> float:
    """Fisher's exact test, two-sided: the chance of a table that is no likelier than this one."""
    total = a.k + b.k
    tables = range(max(0, total - b.n), min(a.n, total) + 1)
    all_ways = _ways(a.n + b.n, total)
    chances = {k: math.exp(_ways(a.n, k) + _ways(b.n, total - k) - all_ways) for k in tables}
    rare = [chance for chance in chances.values() if chance <= chances[a.k] * (1 + 1e-9)]
    return math.fsum(rare) / math.fsum(chances.values())


def paper_test(a: Share, b: Share) -> float | None:
    """A paired t-test on two 0/1 lists of one length, each sorted. None is "same results".

    After sorting, the lists differ in as many places as their counts do, which gives t directly.
    """
    apart, n = abs(a.k - b.k), a.n
    if not apart:
        return None
    return student_p(math.sqrt(apart * (n - 1) / (n - apart)), n - 1) if apart < n else 0.0


def holm(values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment of one family of p-values, in the order given."""
    adjusted = [1.0] * len(values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, values[index] * (len(values) - rank)))
    return adjusted


class Family:
    """The p-values of claims that are adjusted together, by Holm's method."""

    def __init__(self, values: Iterable[float]) -> None:
        self._values = sorted(values)
        self._adjusted = holm(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def adjusted(self, p: float) -> float:
        place = bisect(self._values, p * (1 - 1e-7)) if p else 0
        return self._adjusted[place] if place < len(self) and p < 1 - 1e-9 else 1.0


def student_p(t: float, freedom: int) -> float:
    """Two-sided: the incomplete beta function, by its power series."""
    a, b, x = freedom / 2, 0.5, freedom / (freedom + t * t)
    if mirrored := abs(t) < 2:  # there the series of the complement ends sooner
        a, b, x = b, a, 1 - x
    scale = math.exp(math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b))
    total, term, n = 0.0, 1.0, 0
    while term > 1e-16 * total:
        total, term, n = total + term, term * x * (a + b + n) / (a + 1 + n), n + 1
    tail = scale * total * math.pow(x, a) * math.pow(1 - x, b)
    return 1 - tail if mirrored else tail


@cache
def student_reach(freedom: int, chance: float = CHANCE) -> float:
    """The standard errors that an interval reaches to each side."""
    billionths = range(10**12)
    return bisect(billionths, -chance, key=lambda t: -student_p(t / 1e9, freedom)) / 1e9


def _ways(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
