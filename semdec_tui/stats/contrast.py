"""The one method for every effect: least squares within cells, with Student's t.

The sentence is the unit, because its repeats are not independent.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist, fmean
from typing import NamedTuple

from semdec_tui.stats.cells import Group
from semdec_tui.stats.outcomes import Measure
from semdec_tui.stats.significance import CHANCE, student_p, student_reach
from semdec_tui.stats.tally import Estimate

MIN_SENTENCES = 5
# With fewer degrees of freedom left, the differences between cells stay in the error.
_AMPLE_FREEDOM = 10
_STEPS = 16  # in which the open trials are moved from one way of counting to the other
_TINY = 1e-12
_ASSUMED_CORRELATION, _POWER = 0.25, 0.8

Conditions = frozenset[tuple[str, str]]  # factors, each with its value


class Term(NamedTuple):
    weight: float
    side: str  # the value of the factor that it was measured under
    measure: Measure


class Point(NamedTuple):
    """What one sentence gave in one cell: a measure, or a weighted sum such as a difference."""

    sentence: Hashable
    cell: Conditions
    terms: tuple[Term, ...]
    x: float = 0.0


@dataclass(frozen=True)
class Fit:
    """Its interval and p hold however the open trials are counted."""

    estimate: Estimate
    p: float
    undecided: bool  # the interval holds zero, but would not under one way of counting
    varies: bool  # without which it could never have shown an effect
    points: Sequence[Point]

    @cached_property
    def sentences(self) -> int:
        return len({point.sentence for point in self.points})

    @cached_property
    def trials(self) -> Group:
        return Group(tuple(trial for term in self._terms for trial in term.measure.trials))

    @cached_property
    def open(self) -> Group:
        return Group(tuple(trial for term in self._terms for trial in term.measure.open))

    def side(self, name: str) -> Group:
        own = (term for term in self._terms if term.side == name)
        return Group(tuple(trial for term in own for trial in term.measure.trials))

    @property
    def _terms(self) -> Iterator[Term]:
        return (term for point in self.points for term in point.terms)


def mean_of(points: Sequence[Point], limit: float = math.inf) -> Fit | None:
    """None with too few sentences. The true value is known to lie within `limit` of zero."""
    return _fit(points, [1 / len(points) for _ in points], limit)


def mean_over_sentences(values: Iterable[float]) -> Estimate | None:
    points = [
        Point(number, frozenset(), (Term(1, "", Measure.exactly(value)),))
        for number, value in enumerate(values)
    ]
    fit = mean_of(points)
    return fit.estimate if fit else None


def slope_of(points: Sequence[Point], limit: float = math.inf) -> Fit | None:
    """The change for each unit of x, within cells. With x as 0 or 1, it is a difference."""
    points = in_shared_cells(points)
    xs = _centred([p.x for p in points], [p.cell for p in points], [1.0] * len(points))
    spread = math.fsum(x * x for x in xs)
    return _fit(points, [x / spread for x in xs], limit) if spread else None


def in_shared_cells(points: Sequence[Point]) -> list[Point]:
    """A cell that has only one value of x has nothing to compare."""
    xs: dict[Conditions, set[float]] = {}
    for point in points:
        xs.setdefault(point.cell, set()).add(point.x)
    return [point for point in points if len(xs[point.cell]) > 1]


def detectable(sides: Sequence[int], trials: float, setups: int = 1, levels: int = 5) -> float:
    """The smallest difference that four reports in five would claim, for shares around a half.

    `sides` is the sentences of each of two groups or, alone, those that are in both. Each has
    `trials` trials. The more `setups` (models, settings and so on) and `levels` the plan has,
    the more comparisons its report allows for.
    """
    about_levels = levels if levels > 2 else levels - 1  # each against the first, and the trend
    views = 2 * setups if setups > 1 else 1  # the whole, each part, and how the parts differ
    comparisons = 4 * max(1, about_levels * views + setups - 1)  # of four outcomes
    groups = sides if len(sides) > 1 else [*sides, *sides]
    variance = (_ASSUMED_CORRELATION + (1 - _ASSUMED_CORRELATION) / trials) / 4
    error = math.sqrt(variance * sum(1 / n for n in groups))
    reach = student_reach(sum(sides) - len(sides), CHANCE / comparisons)
    at_a_half = (reach + NormalDist().inv_cdf(_POWER)) * error
    # Two shares that far apart are away from a half, and so vary less.
    return at_a_half / math.hypot(1, at_a_half)


class _Side:
    """The measures that were taken under one value of the factor."""

    def __init__(self, terms: Sequence[tuple[float, Point, Measure]]) -> None:
        measures = [measure for _, _, measure in terms]
        known = [each.now for each in measures if not math.isnan(each.now)]
        self.low, self.high = fmean(m.low for m in measures), fmean(m.high for m in measures)
        self.usual = fmean(known or (self.low, self.high))
        # Agresti and Caffo's adjustment: one more sentence with the outcome, and one without.
        sentences = len({point.sentence for _, point, _ in terms})
        share = (min(max(0.5, self.low), self.high) * sentences + 1) / (sentences + 2)
        spread = sum(weight**2 / each.repeats for weight, _, each in terms if each.repeats)
        self.binomial_variance = share * (1 - share) * spread

    def now(self, measure: Measure) -> float:
        """A sentence with no verdict is taken to be like the others on its side."""
        if math.isnan(measure.now):
            return min(measure.high, max(measure.low, self.usual))
        return measure.now


class _Cluster:
    """One sentence, over all its cells."""

    def __init__(self, own: Sequence[tuple[float, Point]]) -> None:
        self.x = own[0][1].x
        self.cells = frozenset(point.cell for _, point in own)
        self.weight = self.low = self.high = 0.0  # the last two bound its mean
        self.least = self.most = 0.0  # that it adds to the estimate
        self.swing = 0.0  # how the estimate moves when its mean goes from low to high
        for coefficient, point in own:
            low = high = 0.0
            for weight, _, measure in point.terms:
                low += weight * (measure.low if weight > 0 else measure.high)
                high += weight * (measure.high if weight > 0 else measure.low)
            size = abs(coefficient) + _TINY
            self.weight += size
            self.low += size * low
            self.high += size * high
            self.least += min(coefficient * low, coefficient * high)
            self.most += max(coefficient * low, coefficient * high)
            self.swing += coefficient * (high - low)
        self.low /= self.weight
        self.high /= self.weight


class _Scatter:
    """How the sentences differ about their fitted values, and the error that follows from it."""

    def __init__(self, units: Sequence[_Cluster], weights: Sequence[float], by_cell: bool) -> None:
        self._units, self._weights = units, weights
        self._strata = [unit.cells if by_cell else None for unit in units]
        self._xs = _centred([unit.x for unit in units], self._strata, weights)
        self._spread = self._sum(x * x for x in self._xs) or math.inf
        totals: dict[Hashable, float] = {}
        for stratum, weight in zip(self._strata, weights, strict=True):
            totals[stratum] = totals.get(stratum, 0.0) + weight
        free = [
            weight * (1 - weight / totals[stratum] - weight * x * x / self._spread)
            for weight, stratum, x in zip(weights, self._strata, self._xs, strict=True)
        ]
        left = max(math.fsum(free), _TINY)
        self._scale = sum(unit.weight**2 for unit in units) / left
        self.freedom = max(1, int(left**2 / max(self._sum(free), _TINY**2) + 1e-6))  # Satterthwaite

    def edge(self, side: int) -> Iterator[tuple[float, float]]:
        """Estimates and their variances, which no way of counting can outdo on this side.

        The first is the furthest estimate. A sentence that then moves to the other end of its range
        gives up some of that, but may add to the error: those that add the most for it go first.
        """
        units = self._units
        estimate = math.fsum(unit.most if side > 0 else unit.least for unit in units)
        ends = [(u.low, u.high) if side * u.swing > 0 else (u.high, u.low) for u in units]
        ys = _centred([far for _, far in ends], self._strata, self._weights)
        slope = self._sum(x * y for x, y in zip(self._xs, ys, strict=True)) / self._spread
        residuals = [y - slope * x for x, y in zip(self._xs, ys, strict=True)]
        squares, moves = self._sum(r * r for r in residuals), []
        for unit, (near, far), weight, r in zip(units, ends, self._weights, residuals, strict=True):
            if (gain := weight * ((r + near - far) ** 2 - r * r)) > _TINY:
                moves.append((abs(unit.swing), gain))
        yield estimate, squares * self._scale
        pieces = math.ceil(_STEPS / (len(moves) or 1))
        for loss, gain in sorted(moves, key=lambda move: move[0] / move[1]):
            for _ in range(pieces):
                squares += gain / pieces
                yield estimate, squares * self._scale
                estimate -= side * loss / pieces

    def _sum(self, values: Iterable[float]) -> float:
        return math.fsum(w * value for w, value in zip(self._weights, values, strict=True))


def _fit(points: Sequence[Point], coefficients: Sequence[float], limit: float) -> Fit | None:
    by_sentence: dict[Hashable, list[tuple[float, Point]]] = {}
    by_side: dict[str, list[tuple[float, Point, Measure]]] = {}
    for coefficient, point in zip(coefficients, points, strict=True):
        by_sentence.setdefault(point.sentence, []).append((coefficient, point))
        for weight, name, measure in point.terms:
            by_side.setdefault(name, []).append((coefficient * weight, point, measure))
    if len(by_sentence) < MIN_SENTENCES:
        return None
    sides = {name: _Side(terms) for name, terms in by_side.items()}
    now = math.fsum(w * sides[name].now(m) for name, own in by_side.items() for w, _, m in own)
    # A few sentences can agree by luck, so the error is never less than independent trials give.
    floor = max(sum(side.binomial_variance for side in sides.values()), 1e-18)
    low, high, p, decidable = now, now, 0.0, True
    for scatter in _scatters([_Cluster(own) for own in by_sentence.values()]):
        lower, upper = (
            [(value, math.sqrt(max(variance, floor))) for value, variance in scatter.edge(side)]
            for side in (-1, 1)
        )
        reach = student_reach(scatter.freedom)
        low = min(low, *(value - reach * error for value, error in lower))
        high = max(high, *(value + reach * error for value, error in upper))
        t = max(0, min(v / error for v, error in lower), min(-v / error for v, error in upper))
        p = max(p, student_p(t, scatter.freedom))
        decidable &= upper[0][0] > reach * upper[0][1] or lower[0][0] < -reach * lower[0][1]
    ends = {end for own in by_side.values() for _, _, m in own for end in (m.low, m.high)}
    estimate = Estimate(now, max(low, -limit), min(high, limit))
    return Fit(estimate, p, decidable and low <= 0 <= high, len(ends) > 1, points)


def _scatters(units: Sequence[_Cluster]) -> Iterator[_Scatter]:
    """The usual error and, where some sentences count over twice the mean, one that they lead."""
    compared = len({unit.x for unit in units}) > 1
    by_cell = compared and len(units) - len({unit.cells for unit in units}) > _AMPLE_FREEDOM
    yield _Scatter(units, [1.0] * len(units), by_cell)
    heaviest = max(unit.weight for unit in units)
    weights = [(unit.weight / heaviest) ** 2 for unit in units]
    if fmean(weights) < 0.499:
        yield _Scatter(units, weights, by_cell)


def _centred(
    numbers: Sequence[float], strata: Sequence[Hashable], weights: Sequence[float]
) -> list[float]:
    sums: dict[Hashable, tuple[float, float]] = {}
    for number, stratum, weight in zip(numbers, strata, weights, strict=True):
        total, size = sums.get(stratum, (0.0, 0.0))
        sums[stratum] = total + weight * number, size + weight
    return [n - sums[s][0] / sums[s][1] for n, s in zip(numbers, strata, strict=True)]
