"""One model's answers in one spelling, by length, and the length at which it breaks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.logistic import Logistic
from semdec_tui.stats.significance import student_p, student_reach
from semdec_tui.stats.tally import Share

# A rise is believed if it is this large, between runs of rungs with this many questions each.
_RISE, _RISE_Z, _RISE_QUESTIONS = 0.3, 2.6, 4


class Answer(NamedTuple):
    question: str
    length: int
    right: bool  # by its verdict as it stands
    open: bool = False  # it may yet be right, or wrong
    fooled: bool = False
    graded: bool = True

    @classmethod
    def of(cls, trial: Trial) -> "Answer":
        stimulus, verdict = trial.stimulus, trial.verdict
        is_open = trial.possible > {Verdict.CRTC}
        right, fooled = verdict is Verdict.CRTC, verdict is Verdict.RTS
        return cls(stimulus.origin, stimulus.length, right, is_open, fooled, verdict is not None)


class Doublings(NamedTuple):
    """The log2 of a length, or of a ratio of lengths, with its standard error."""

    value: float
    error: float = 0.0
    freedom: int = 1000

    @property
    def margin(self) -> float:
        return student_reach(self.freedom) * self.error

    @property
    def p(self) -> float:
        return student_p(self.value / max(self.error, 1e-3), self.freedom)

    def less(self, other: "Doublings") -> "Doublings":
        """With Welch's degrees of freedom."""
        error = math.hypot(self.error, other.error)
        spread = self.error**4 / self.freedom + other.error**4 / other.freedom
        freedom = max(1, round(error**4 / spread)) if spread else self.freedom
        return Doublings(self.value - other.value, error, freedom)


class Climb:
    """One model's answers in one spelling, by length."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self.answers = list(answers)
        self.counts = right_by_length(each for each in self.answers if not each.open)
        self.curve = Logistic().fitted(self.counts)
        self.lengths = sorted({each.length for each in self.answers})

    @property
    def breaking_point(self) -> float | None:
        """In tokens. None where it lies beyond the lengths that were asked."""
        rungs = list(map(math.log2, self.counts))
        on = rungs and min(rungs) <= self.curve.crossing <= max(rungs)
        return 2**self.curve.crossing if on else None

    @cached_property
    def bounds(self) -> tuple["Climb", "Climb"]:
        """With every open trial wrong, and with every one right."""
        if not any(each.open for each in self.answers):
            return self, self
        hoped = [a._replace(right=True, open=False) if a.open else a for a in self.answers]
        # Past two lengths that surely failed, an open trial says nothing about the crossing.
        counts = sorted(right_by_length(hoped).items())
        failed = (b for (_, (j, m)), (b, (k, n)) in pairwise(counts) if 3 * j < m and 3 * k < n)
        top = next(failed, math.inf)
        return (
            Climb(a._replace(right=False, open=False) if a.open else a for a in self.answers),
            Climb(
                h for a, h in zip(self.answers, hoped, strict=True) if a.length <= top or not a.open
            ),
        )

    @property
    def surely_past(self) -> int | None:
        """The greatest length from which the model is surely right over half the time."""
        for length in reversed(self.lengths):
            longer = [each for each in self.answers if each.length >= length]
            if surely_most(sum(each.right and not each.open for each in longer), len(longer)):
                return length
        return None

    @property
    def surely_short_of(self) -> int | None:
        """The least length up to which the model is surely right under half the time."""
        for length in self.lengths:
            shorter = [each for each in self.answers if each.length <= length]
            if surely_most(sum(not (each.right or each.open) for each in shorter), len(shorter)):
                return length
        return None

    @property
    def rise(self) -> tuple[int, int] | None:
        """Two lengths, if the model does clearly better from the second than at the first."""
        shares: defaultdict[int, defaultdict[str, list[bool]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for each in self.answers:
            if not each.open:
                shares[each.length][each.question].append(each.right)
        lengths = sorted(shares)
        rights = [0, *accumulate(sum(map(fmean, shares[at].values())) for at in lengths)]
        sizes = [0, *accumulate(len(shares[at]) for at in lengths)]
        runs = [
            (start, end, rights[end] - rights[start], n)
            for end in range(len(sizes))
            for start in range(end)
            if (n := sizes[end] - sizes[start]) >= _RISE_QUESTIONS
        ]
        for _, end, j, m in runs:
            for start, _, k, n in runs:
                p, rise = (j + k) / (m + n), k / n - j / m
                error = math.sqrt(max(0.0, p * (1 - p)) * (1 / m + 1 / n))
                if end <= start and rise >= max(_RISE, _RISE_Z * error):
                    return lengths[end - 1], lengths[start]
        return None

    @property
    def coarseness(self) -> float:
        """Where answers turn from right to wrong at once, the crossing is anywhere in that gap."""
        if sum(0.1 < k / n < 0.9 for k, n in self.counts.values() if n > 2) >= 2:
            return 0.0
        gaps = pairwise(map(math.log2, sorted(self.counts)))
        return next((b - a for a, b in gaps if b >= self.curve.crossing), 0.0) ** 2 / 12

    def crossings_without(self, questions: Sequence[str]) -> Iterator[float]:
        """With each question left out in turn."""
        for question in questions:
            own = right_by_length(each for each in self.answers if each.question == question)
            counts = dict(self.counts)
            for length, (k, n) in own.items():
                counts[length] = counts[length][0] - k, counts[length][1] - n
            yield self.curve.fitted(counts).crossing


def crossing(climb: Climb, less: Climb | None = None) -> Doublings:
    """Its error is from a jackknife over the questions: each leaves with its twin in `less`."""
    climbs = [climb, less] if less else [climb]
    asked = list({each.question: None for own in climbs for each in own.answers})
    value, values = climb.curve.crossing, list(climb.crossings_without(asked))
    if less:
        value -= less.curve.crossing
        values = [a - b for a, b in zip(values, less.crossings_without(asked), strict=True)]
    if not all(map(math.isfinite, values)):
        return Doublings(0.0, math.inf)
    # A few questions can agree by luck, so it is never less than independent trials would give.
    chance = sum(own.curve.error**2 for own in climbs)
    mean = fmean(values)
    squares = [(each - mean) ** 2 for each in values]
    variance = max(sum(squares), chance) + sum(own.coarseness for own in climbs)
    # Only the questions near a crossing move it, so Satterthwaite's rule counts those.
    freedom = min(len(asked) - 1, 3 * sum(squares) ** 2 / (sum(s * s for s in squares) or 1))
    return Doublings(value, math.sqrt(variance), max(2, int(freedom)))


def surely_most(k: int, n: int) -> bool:
    """Whether the share's whole interval is over a half."""
    share = Share(k, n).estimate
    return share is not None and share.low > 0.5


def right_by_length(answers: Iterable[Answer]) -> dict[int, tuple[int, int]]:
    """How many were right at each length, and out of how many."""
    counts: dict[int, tuple[int, int]] = {}
    for each in answers:
        k, n = counts.get(each.length, (0, 0))
        counts[each.length] = k + each.right, n + 1
    return counts
