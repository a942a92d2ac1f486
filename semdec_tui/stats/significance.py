"""Tests between two shares. SciPy takes a second to load, so each test loads it itself."""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from semdec_tui.stats.share import Share

THRESHOLD = 0.005  # the paper's


class Method(StrEnum):
    FISHER = "fisher"
    PAPER = "paper"


@lru_cache(maxsize=4096)
def fisher(a: Share, b: Share) -> float:
    """Fisher's exact test, two-sided."""
    from scipy.stats import fisher_exact

    return float(fisher_exact([[a.k, a.n - a.k], [b.k, b.n - b.k]]).pvalue)


def paper_test(a: Share, b: Share) -> float | None:
    """A paired t-test on two 0/1 lists of one length, each sorted. None is "same results".

    After sorting, the lists differ in as many places as their counts do, which gives t directly.
    """
    from scipy.special import stdtr

    apart, n = abs(a.k - b.k), a.n
    if not apart:
        return None
    t = math.sqrt(apart * (n - 1) / (n - apart)) if apart < n else math.inf
    return float(2 * stdtr(n - 1, -t))


def holm(values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment of one family of p-values, in the order given."""
    adjusted = [1.0] * len(values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, values[index] * (len(values) - rank)))
    return adjusted
