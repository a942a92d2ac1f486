"""A question about one factor, and the cells within which it can be answered."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.stats import outcomes
from semdec_tui.stats.contrast import (
    MIN_SENTENCES,
    Conditions,
    Fit,
    Point,
    Term,
    in_shared_cells,
    mean_of,
    slope_of,
)
from semdec_tui.stats.factors import CONDITION, LEVEL, MODEL, THINKING, Arm, Sentence
from semdec_tui.text import count, one_line

MIN_STEPS = 3  # of a trend


class Question(NamedTuple):
    """The last value of a factor against the first, or the trend from one to the other."""

    factor: str
    first: str
    last: str
    steps: float = 0  # from the first to the last, in a trend
    unit: float = 1  # of a tag, for which its trend is told

    @property
    def trend(self) -> bool:
        return bool(self.steps)

    @property
    def contrast(self) -> str:
        return "trend" if self.trend else f"{self.last} vs {self.first}"

    @property
    def name(self) -> str:
        return one_line(f"{self.factor} {self.contrast}", 160)


class Trait(NamedTuple):
    """Something that a sentence has: its level, its length or a tag."""

    name: str
    values: Mapping[Sentence, str]
    numbers: Mapping[str, float]  # empty unless the values have a scale


@dataclass(frozen=True)
class BetweenSentences:
    """Sentences against others that agree with them in all the `held` traits, in the same arm."""

    question: Question
    arms: Sequence[Arm]
    trait: Trait
    xs: Mapping[str, float]  # by the trait's value
    held: Sequence[Trait]

    def points(self, outcome: str) -> list[Point]:
        return in_shared_cells(list(self._every_point(outcome)))

    def fit(self, points: Sequence[Point], limit: float) -> Fit | None:
        points = in_shared_cells(points)
        sizes = _sentences_at(points)
        if self.question.trend:
            enough = len(sizes) >= MIN_STEPS and sizes.total() >= 2 * MIN_SENTENCES
            return slope_of(points) if enough else None
        return slope_of(points, limit) if min(sizes[0], sizes[1]) >= MIN_SENTENCES else None

    def met(self, outcome: str) -> int:
        return len({point.sentence for point in self._every_point(outcome)})

    def obstacle(self, outcome: str) -> str:
        """Why there is no estimate."""
        factor, points = self.question.factor, list(self._every_point(outcome))
        sizes = _sentences_at(points)
        for value, x in self.xs.items():
            if sizes[x] < MIN_SENTENCES and not self.question.trend:
                has = f"{factor} {one_line(value, 60)} has {count(sizes[x], 'sentence')}"
                return f"{has}, and a claim takes {MIN_SENTENCES}"
        names = sorted({name for point in points for name, _ in point.cell})

        def blocks(*held: str) -> bool:
            loose = [p._replace(cell=_only(p.cell, held)) for p in points]
            return self.fit(loose, math.inf) is None

        together = [name for name in names if blocks(name)]
        return _goes_with(factor, together or _uneven([(p.x, p.cell) for p in points]))

    def _every_point(self, outcome: str) -> Iterator[Point]:
        # A control has no level or tag of its own: the nonsense twin of a question is no question.
        for arm in self.arms:
            if arm.factors[CONDITION] != Condition.SENTENCE:
                continue
            conditions = frozenset(arm.factors.items())
            for sentence, measures in arm.measures.items():
                value = self.trait.values[sentence]
                if value in self.xs and outcome in measures:
                    cell = conditions | {(each.name, each.values[sentence]) for each in self.held}
                    side = value if len(self.xs) == 2 or self.trait.name == LEVEL else ""
                    yield Point(sentence, cell, (Term(1, side, measures[outcome]),), self.xs[value])


@dataclass(frozen=True)
class WithinSentences:
    """Each sentence against itself, in arms that differ in the one factor alone."""

    question: Question
    arms: Sequence[Arm]
    weights: Mapping[str, float]  # by the factor's value

    @classmethod
    def of(cls, question: Question, arms: Sequence[Arm]) -> "WithinSentences":
        return cls(question, arms, {question.first: -1, question.last: 1})

    @property
    def matched(self) -> list[list[Arm]]:
        """Sets of arms, each with one for every value of the factor."""
        factor, sets = self.question.factor, dict[Conditions, dict[str, Arm]]()
        for arm in self.arms:
            sets.setdefault(arm.apart_from(factor), {})[arm.factors[factor]] = arm
        whole = (own for own in sets.values() if own.keys() >= self.weights.keys())
        return [[own[value] for value in self.weights] for own in whole]

    def barred(self, arms: Sequence[Arm], outcome: str) -> str:
        """Why these matched arms can support no claim, if they cannot."""
        factor, name = self.question.factor, arms[0].factors[MODEL]
        if factor == THINKING and any(arm.ignored for arm in arms):
            return f"the thinking switch did not take for {name}"
        if factor == CONDITION and outcome in (outcomes.RIGHT, outcomes.ACCURACY):
            in_digits = arms[0].factors | {CONDITION: Condition.DIGITS}
            for arm in (arm for arm in self.arms if arm.factors == in_digits):
                own = [measures[outcomes.RIGHT] for measures in arm.measures.values()]
                n = sum(each.repeats for each in own)
                if 2 * (most := round(sum(each.high * each.repeats for each in own))) < n:
                    right = f"at most {most}" if most else "none"
                    return (
                        f"{name} fails at digits ({right} of {n} right), so its errors say "
                        "nothing about meaning"
                    )
        return ""

    def points(self, outcome: str) -> list[Point]:
        usable = (arms for arms in self.matched if not self.barred(arms, outcome))
        return [point for arms in usable for point in self.points_in(arms, outcome)]

    def points_in(self, arms: Sequence[Arm], outcome: str) -> Iterator[Point]:
        cell = arms[0].apart_from(self.question.factor)
        for sentence in arms[0].measures:
            terms = tuple(
                Term(weight, value, measure)
                for arm, (value, weight) in zip(arms, self.weights.items(), strict=True)
                if (measure := arm.measures.get(sentence, {}).get(outcome))
            )
            if len(terms) == len(arms):
                yield Point(sentence, cell, terms)

    def fit(self, points: Sequence[Point], limit: float) -> Fit | None:
        return mean_of(points, limit)

    def met(self, outcome: str) -> int:
        return len({sentence for arm in self._sides for sentence in arm.measures})

    def obstacle(self, outcome: str) -> str:
        """Why there is no estimate."""
        factor = self.question.factor
        if reasons := [*filter(None, (self.barred(arms, outcome) for arms in self.matched))]:
            return reasons[0]
        if not self.matched:
            cells = [(arm.factors[factor], arm.apart_from(factor)) for arm in self._sides]
            return _goes_with(factor, _uneven(cells))
        shared = len({point.sentence for point in self.points(outcome)})
        return f"the two share {count(shared, 'sentence')}, and a claim takes {MIN_SENTENCES}"

    @property
    def _sides(self) -> list[Arm]:
        return [arm for arm in self.arms if arm.factors[self.question.factor] in self.weights]


Contrast = BetweenSentences | WithinSentences


def _sentences_at(points: Sequence[Point]) -> Counter[float]:
    return Counter(x for x, _ in {(point.x, point.sentence) for point in points})


def _only(cell: Conditions, names: Sequence[str]) -> Conditions:
    return frozenset(item for item in cell if item[0] in names)


def _uneven(cells: Sequence[tuple[float | str, Conditions]]) -> list[str]:
    """The factors in which the sides have no value in common, or else those that vary at all."""
    sides: dict[float | str, set[tuple[str, str]]] = {}
    for side, cell in cells:
        sides.setdefault(side, set()).update(cell)
    values = Counter(name for name, _ in set().union(*sides.values()))
    common = {name for name, _ in set.intersection(*sides.values())}
    varying = sorted(name for name in values if values[name] > 1)
    return [name for name in varying if name not in common] or varying


def _goes_with(factor: str, others: Sequence[str]) -> str:
    return one_line(f"{factor} cannot be told apart from {' and '.join(others)} here", 200)
