"""Breaking points: the length at which a model is right half the time, in each spelling."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from semdec_tui.experiment.ladder import MIN_LENGTHS
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.logistic import Logistic
from semdec_tui.stats.significance import student_reach
from semdec_tui.stats.tally import Estimate, Share
from semdec_tui.text import count

SPELLINGS = {Condition.SENTENCE: "questions", Condition.NONSENSE: "nonsense"}

_MIN_QUESTIONS = 8
_MOST_LEFT_OPEN = 0.6  # doublings that open trials may move a breaking point by
_WIDEST_MARGIN = 1.5  # doublings on either side of the ratio
# A rise is believed if it is this large, between runs of rungs with this many questions each.
_RISE, _RISE_Z, _RISE_QUESTIONS = 0.3, 2.6, 4
_EASIER = "Try an easier task: the easiest is an addition in --wording plain"
_MORE = "It needs more trials: a ladder goes on with --resume and a higher --requests"
_HARDER = "Try a harder operation, such as --operation multiply"


class Answer(NamedTuple):
    question: str
    length: int
    right: bool  # by its verdict as it stands
    open: bool = False  # it may yet be right, or wrong

    @classmethod
    def of(cls, trial: Trial) -> "Answer":
        could_be = {verdict is Verdict.CRTC for verdict in trial.possible}
        stimulus = trial.stimulus
        return cls(
            stimulus.origin, stimulus.length, trial.verdict is Verdict.CRTC, len(could_be) > 1
        )


class Climb:
    """One model's answers in one spelling, by length."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self.answers = list(answers)
        self.counts = _counts(each for each in self.answers if not each.open)
        self.curve = Logistic().fitted(self.counts)
        self.lengths = sorted({each.length for each in self.answers})

    @property
    def breaking_point(self) -> float | None:
        """In tokens. None where it lies off the ladder."""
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
        counts = sorted(_counts(hoped).items())
        failed = (b for (_, (j, m)), (b, (k, n)) in pairwise(counts) if 3 * j < m and 3 * k < n)
        top = next(failed, math.inf)
        return (
            Climb(a._replace(right=False, open=False) if a.open else a for a in self.answers),
            Climb(
                h for a, h in zip(self.answers, hoped, strict=True) if a.length <= top or not a.open
            ),
        )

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
            own = _counts(each for each in self.answers if each.question == question)
            counts = dict(self.counts)
            for length, (k, n) in own.items():
                counts[length] = counts[length][0] - k, counts[length][1] - n
            yield self.curve.fitted(counts).crossing


@dataclass(frozen=True)
class BreakingPoints:
    questions: Climb
    nonsense: Climb
    sentence_length: float | None = None
    nonsense_length: float | None = None
    ratio: Estimate | None = None
    note: str = ""  # why there is no ratio

    @classmethod
    def of(cls, questions: Climb, nonsense: Climb) -> "BreakingPoints":
        found, both = cls(questions, nonsense), {"questions": questions, "nonsense": nonsense}
        if note := _untrustworthy(both):
            return replace(found, note=note)
        lengths = questions.breaking_point, nonsense.breaking_point
        found = replace(found, sentence_length=lengths[0], nonsense_length=lengths[1])
        if not (lengths[0] and lengths[1]):
            return replace(found, note=_off_the_ladder(both))
        (least, most), (worst, best) = questions.bounds, nonsense.bounds
        low, high = _log_ratio(least, best), _log_ratio(most, worst)
        if not max(low[1], high[1]) < _WIDEST_MARGIN:
            note = f"Right answers do not fall clearly with length. {_MORE}."
            return cls(questions, nonsense, note=note)
        ratio = lengths[0] / lengths[1]
        ends = min(ratio, 2 ** (low[0] - low[1])), max(ratio, 2 ** (high[0] + high[1]))
        return replace(found, ratio=Estimate(ratio, *ends))


class LadderResult(NamedTuple):
    """What one series gave on the ladder."""

    series: Series
    trials: dict[Condition, Group]
    points: BreakingPoints


def ladders(every: Iterable[Series], least: int = MIN_LENGTHS) -> Iterator[LadderResult]:
    """For each series with enough lengths, in both questions and their nonsense twins."""
    for series in every:
        usable = series.trials.sent.where(lambda trial: not trial.slot.phase)
        questions = usable.where(lambda trial: trial.stimulus.can_deceive).by_sentence
        asked = Group.pool(own for text, own in usable.by_sentence.items() if text in questions)
        trials = asked.split(lambda trial: trial.stimulus.condition)
        climbs = [Climb(map(Answer.of, trials.get(each, Group()).trials)) for each in SPELLINGS]
        if all(len(climb.lengths) >= least for climb in climbs):
            yield LadderResult(series, trials, BreakingPoints.of(*climbs))


def surely_most(k: int, n: int) -> bool:
    """Whether the share's whole interval is over a half."""
    share = Share(k, n).estimate
    return share is not None and share.low > 0.5


def _counts(answers: Iterable[Answer]) -> dict[int, tuple[float, float]]:
    counts: dict[int, tuple[float, float]] = {}
    for each in answers:
        k, n = counts.get(each.length, (0, 0))
        counts[each.length] = k + each.right, n + 1
    return counts


def _log_ratio(questions: Climb, nonsense: Climb) -> tuple[float, float]:
    """With its margin, from a jackknife over the questions: each leaves with its nonsense twin."""
    asked = list({each.question: None for each in (*questions.answers, *nonsense.answers)})
    pairs = zip(questions.crossings_without(asked), nonsense.crossings_without(asked), strict=True)
    ratios = [first - second for first, second in pairs]
    if not all(map(math.isfinite, ratios)):
        return 0.0, math.inf
    # A few questions can agree by luck, so it is never less than independent trials would give.
    chance = questions.curve.error**2 + nonsense.curve.error**2
    mean = fmean(ratios)
    squares = [(ratio - mean) ** 2 for ratio in ratios]
    variance = max(sum(squares), chance) + questions.coarseness + nonsense.coarseness
    # Only the questions near a crossing move it, so Satterthwaite's rule counts those.
    freedom = min(len(asked) - 1, 3 * sum(squares) ** 2 / (sum(s * s for s in squares) or 1))
    reach = student_reach(max(2, int(freedom)))
    return questions.curve.crossing - nonsense.curve.crossing, reach * math.sqrt(variance)


def _untrustworthy(both: dict[str, Climb]) -> str:
    for name, climb in both.items():
        unsettled = sorted(each.length for each in climb.answers if each.open)
        ends = [
            min(max(each.curve.crossing, math.log2(each.lengths[0])), math.log2(each.lengths[-1]))
            for each in (climb.bounds if unsettled else ())
        ]
        if unsettled and (ends[1] - ends[0] > _MOST_LEFT_OPEN or not climb.counts):
            return (
                f"{count(len(unsettled), 'trial')} of {name}, from {unsettled[0]} tokens up, "
                "were cut off, failed or are unsure, and hide the breaking point. "
                "Resume it with a higher --max-tokens."
            )
    for name, climb in both.items():
        if rise := climb.rise:
            return (
                f"Right answers do not fall steadily with length: {name} of {rise[1]} tokens or "
                f"more did better than at {rise[0]}. {_HARDER}, or --wording plain."
            )
        if len({each.question for each in climb.answers}) < _MIN_QUESTIONS:
            return f"It takes at least {_MIN_QUESTIONS} questions to place a breaking point."
    return ""


def _off_the_ladder(both: dict[str, Climb]) -> str:
    off = {name: climb for name, climb in both.items() if not climb.breaking_point}
    weak = {name: each for name, each in off.items() if each.curve.at(each.lengths[0]) < 0.5}
    sure, unclear = [], []
    for name, climb in (weak or off).items():
        length = (min if weak else max)(climb.counts)
        k, n = map(round, climb.counts[length])
        # A flat curve leaves the ladder by chance, so the last rung must agree with it.
        if surely_most(n - k if weak else k, n):
            sure.append(f"{length} tokens of {name}")
        unclear.append(f"{k} of {count(n, 'trial')} at {length} tokens of {name}")
    if not sure:
        return (
            f"Its breaking point may lie {'below' if weak else 'above'} the ladder, but the trials "
            f"are too few to tell: it is right in {' and '.join(unclear)}. {_MORE}."
        )
    if weak:
        return f"It is right under half the time even at {' and '.join(sure)}. {_EASIER}."
    return f"It is still right over half the time at {' and '.join(sure)}. {_HARDER}."
