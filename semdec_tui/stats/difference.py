"""The difference between two shares, with an interval from resampling whole sentences."""

import math
from collections.abc import Sequence

from semdec_tui.stats.share import CONFIDENCE, Estimate, Share

MIN_SENTENCES = 5


def difference(sentences: Sequence[tuple[Share, Share]]) -> Estimate | None:
    """The second share minus the first, from each sentence's pair. None with too few sentences.

    This is the jackknife: each sentence is left out in turn, with all its repeats, and Student's t
    allows for how few there are. A percentile bootstrap of five sentences is far too narrow.
    """
    size = len(sentences)
    if size < MIN_SENTENCES:
        return None
    from scipy.special import stdtrit

    first, second = (
        Share(sum(share.k for share in side), sum(share.n for share in side))
        for side in zip(*sentences, strict=True)
    )
    value = second.k / second.n - first.k / first.n
    resampled = [_without(second, b) - _without(first, a) for a, b in sentences]
    if math.isclose(min(resampled), max(resampled), abs_tol=1e-12):
        return _newcombe(first, second)
    mean = math.fsum(resampled) / size
    error = math.sqrt((size - 1) / size * math.fsum((each - mean) ** 2 for each in resampled))
    margin = float(stdtrit(size - 1, (1 + CONFIDENCE) / 2)) * error
    return Estimate(value, max(-1.0, value - margin), min(1.0, value + margin))


def _without(total: Share, part: Share) -> float:
    return (total.k - part.k) / (total.n - part.n)


def _newcombe(first: Share, second: Share) -> Estimate:
    """Sentences that all agree resample to no width at all, but the trials still leave doubt."""
    a, b = first.estimate, second.estimate
    assert a and b
    value = b.value - a.value
    return Estimate(
        value,
        value - math.hypot(b.value - b.low, a.high - a.value),
        value + math.hypot(b.high - b.value, a.value - a.low),
    )
