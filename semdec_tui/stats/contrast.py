"""The one method for every effect: least squares on a value for each sentence, with Student's t.

The sentence is the unit, because its repeats are not independent.
"""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from statistics import NormalDist, fmean
from typing import NamedTuple

from semdec_tui.experiment.stimulus import CUSTOM, LEVELS
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.cells import Group
from semdec_tui.stats.significance import student_p, student_reach
from semdec_tui.stats.tally import Estimate

PAPER_LEVELS = tuple(level for level in LEVELS if level != CUSTOM)
MIN_SENTENCES = 5
MIN_STEPS = 3  # of a trend
# A few shares can all agree by luck, most of all near 0% or 100%, so their sum of squares is at
# least this over the root of the repeats. The caution keeps false findings under 5%, not about it.
FLOOR, CAUTION = 0.5, 1.15
_TRIED_BOTH_WAYS = 4  # sentences with open trials; a bound covers any more
_ASSUMED_CORRELATION, _POWER = 0.25, 0.8

Range = tuple[float, float]
Sentence = tuple[str, str]  # its level and its text


class Value(NamedTuple):
    """What one sentence gave, with the least and the most that its open trials allow."""

    now: float  # as the verdicts stand; nan where there is none
    low: float
    high: float
    repeats: int = 0  # the trials behind a share; 0 for any other measure
    trials: tuple[Trial, ...] = ()
    open: tuple[Trial, ...] = ()


Values = Mapping[Sentence, Value]
Weighted = Sequence[tuple[float, Values]]  # a difference has the weights -1 and 1
Places = Mapping[Sentence, tuple[float, Hashable]]  # its x, and the stratum it is compared within


class Fit(NamedTuple):
    estimate: Estimate
    p: float
    sentences: int
    undecided: bool  # there is no direction, but one way of counting the open trials has one
    trials: Group
    open: Group

    @property
    def direction(self) -> int:
        return (self.estimate.low > 0) - (self.estimate.high < 0)


class Question(NamedTuple):
    """The last value of a factor against the first, or the trend from one to the other."""

    factor: str
    first: str
    last: str
    trend: bool = False
    unit: float = 1  # of a tag, for which its trend is told

    @property
    def contrast(self) -> str:
        return "trend" if self.trend else f"{self.last} vs {self.first}"


def contrast(sums: Sequence[Weighted], places: Places | None = None) -> Fit | None:
    """Each sentence's weighted sum, averaged over the sums that have it on every side.

    The estimate is their mean or, with `places`, their slope. Its interval and p hold however
    the open trials are counted. None with too few sentences, or where no stratum has two places.
    """
    values = {s: v for s, v in sorted(_combined(sums).items()) if places is None or s in places}
    if len(values) < MIN_SENTENCES:
        return None
    at = [places[s] if places else (1.0, None) for s in values]
    line = _Line(at, fmean(v.repeats for v in values.values()), bool(places))
    if line.spread < 1e-12 or line.freedom < 1:
        return None
    ranges = [(v.low, v.high) for v in values.values()]
    widest = sorted(range(len(ranges)), key=lambda n: ranges[n][0] - ranges[n][1])
    tried = widest[:_TRIED_BOTH_WAYS]
    choices = ({(r[0], r[0]), (r[1], r[1])} if n in tried else [r] for n, r in enumerate(ranges))
    boxes = list(product(*choices))
    lower, upper = ([pair for box in boxes for pair in line.edge(box, side)] for side in (-1, 1))
    reach = student_reach(line.freedom)
    low = min(estimate - reach * error for estimate, error in lower)
    high = max(estimate + reach * error for estimate, error in upper)
    t = max(0, min(e / error for e, error in lower), min(-e / error for e, error in upper))
    furthest = [(side, *next(line.edge(ranges, side))) for side in (-1, 1)]
    now = line.fitted(_filled(list(values.values()), at))[0]
    if line.repeats and {x for x, _ in at} <= {0, 1}:  # a difference of shares has its limits
        weights = [weight for weight, _ in sums[0]]
        most = sum(abs(weight) for weight in weights if places or weight > 0)
        low, high = max(low, -most), min(high, most)
    return Fit(
        Estimate(now, low, high),
        student_p(t, line.freedom),
        len(values),
        low <= 0 <= high and any(side * e > reach * error for side, e, error in furthest),
        Group(tuple(trial for value in values.values() for trial in value.trials)),
        Group(tuple(trial for value in values.values() for trial in value.open)),
    )


def over_levels(
    sums: Sequence[Weighted], strata: Mapping[Sentence, Hashable] | None = None
) -> Iterator[tuple[Question, Fit]]:
    """The change for each step up the levels that have enough sentences, and from end to end."""
    met = _combined(sums)
    ample = [lv for lv in PAPER_LEVELS if sum(s[0] == lv for s in met) >= MIN_SENTENCES]
    ends = dict(zip(ample[:1] + ample[1:][-1:], (0, 1), strict=False))
    steps = {level: PAPER_LEVELS.index(level) for level in ample if len(ample) >= MIN_STEPS}
    for xs in (steps, ends):
        places = {s: (xs[s[0]], (strata or {}).get(s)) for s in met if s[0] in xs}
        if fit := contrast(sums, places):
            yield Question("level", ample[0], ample[-1], xs is steps), fit


def detectable(sides: Sequence[int], trials: float, setups: int = 1, levels: int = 5) -> float:
    """The smallest difference that four studies in five would find, at the worst share, a half.

    `sides` is the sentences of each of two groups or, alone, those that are in both.
    """
    variance = (_ASSUMED_CORRELATION + (1 - _ASSUMED_CORRELATION) / trials) / 4
    freedom = sum(sides) - len(sides)
    variance = max(variance * (2 if len(sides) == 1 else 1), FLOOR / math.sqrt(trials) / freedom)
    reach = student_reach(freedom) + NormalDist().inv_cdf(_POWER)
    return reach * math.sqrt(CAUTION * variance * sum(1 / n for n in sides))


class _Line:
    """Least squares on fixed places: a slope within strata, or else a mean."""

    def __init__(self, at: Sequence[tuple[float, Hashable]], repeats: float, sloped: bool) -> None:
        self._strata = [stratum for _, stratum in at] if sloped else []
        self.repeats, self.xs = repeats, self._centred([x for x, _ in at])
        self.spread = math.fsum(x * x for x in self.xs)
        self.freedom = len(at) - len(set(self._strata)) - 1

    def fitted(self, ys: Sequence[float]) -> tuple[float, list[float]]:
        """The estimate and the residuals."""
        points = list(zip(self.xs, self._centred(ys), strict=True))
        estimate = math.fsum(x * y for x, y in points) / self.spread
        return estimate, [y - estimate * x for x, y in points]

    def edge(self, ranges: Sequence[Range], side: int) -> Iterator[tuple[float, float]]:
        """Estimates and their errors, which no values within the ranges can outdo on this side.

        The first is the furthest estimate. A sentence that then moves to the other end of its range
        gives up some of that, but may add to the error: those that add the most for it go first.
        """
        ends = [r if side * x > 0 else r[::-1] for r, x in zip(ranges, self.xs, strict=True)]
        estimate, residuals = self.fitted([far for _, far in ends])
        squares, moves = math.fsum(r * r for r in residuals), []
        for (near, far), x, r in zip(ends, self.xs, residuals, strict=True):
            if near != far and (gain := (r + near - far) ** 2 - r * r) > 0:
                moves.append((abs(x * (near - far)) / self.spread, gain))
        for loss, gain in [(0.0, 0.0), *sorted(moves, key=lambda move: move[0] / move[1])]:
            squares += gain
            floored = CAUTION * max(squares, FLOOR / self.repeats**0.5) if self.repeats else squares
            yield estimate, math.sqrt(max(floored, 1e-18) / self.freedom / self.spread)
            estimate -= side * loss

    def _centred(self, numbers: Sequence[float]) -> Sequence[float]:
        members: dict[Hashable, list[float]] = {}
        for stratum, number in zip(self._strata, numbers, strict=False):
            members.setdefault(stratum, []).append(number)
        means = {stratum: fmean(own) for stratum, own in members.items()}
        return [n - means[s] for s, n in zip(self._strata, numbers, strict=False)] or numbers


def _combined(sums: Sequence[Weighted]) -> dict[Sentence, Value]:
    found = {}
    for sentence in {sentence for each in sums for sentence in each[0][1]}:
        if whole := [each for each in sums if all(sentence in values for _, values in each)]:
            terms = [(w / len(whole), values[sentence]) for each in whole for w, values in each]
            found[sentence] = Value(
                math.fsum(w * v.now for w, v in terms),
                math.fsum(min(w * v.low, w * v.high) for w, v in terms),
                math.fsum(max(w * v.low, w * v.high) for w, v in terms),
                sum(v.repeats for w, v in terms if w > 0),
                tuple(trial for _, v in terms for trial in v.trials),
                tuple(trial for _, v in terms for trial in v.open),
            )
    return found


def _filled(values: Sequence[Value], at: Sequence[Hashable]) -> list[float]:
    """A sentence with no verdict is taken to be like the others in its place."""
    known: dict[Hashable, list[float]] = {}
    for place, value in zip(at, values, strict=True):
        known.setdefault(place, []).extend([] if math.isnan(value.now) else [value.now])
    return [
        min(v.high, max(v.low, fmean(known[place] or (v.low, v.high))))
        if math.isnan(v.now)
        else v.now
        for place, v in zip(at, values, strict=True)
    ]
