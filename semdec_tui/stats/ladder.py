"""Breaking points: the length at which a model is right half the time, in each spelling."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from semdec_tui.experiment.ladder import MIN_LENGTHS, Ladder
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.climb import Answer, Climb, Doublings, crossing, surely_most
from semdec_tui.stats.factors import MODEL, THINKING, Factors, factors_of, values_of
from semdec_tui.stats.questions import Question
from semdec_tui.stats.significance import fisher
from semdec_tui.stats.switches import ignored_switches
from semdec_tui.stats.tally import Share
from semdec_tui.text import count, percent

SPELLINGS = {Condition.SENTENCE: "questions", Condition.NONSENSE: "nonsense"}

_MIN_QUESTIONS = 8
_MOST_LEFT_OPEN = 0.6  # doublings that open trials may move a breaking point by
_WIDEST_MARGIN = 1.5  # doublings on either side of an estimate
_OFTEN_FOOLED = 0.2  # of the questions
_STATEMENT = "3"
_EASIER = "Try an easier task: the easiest is an addition in --wording plain"
_MORE = "It needs more trials: a ladder goes on with --resume and a higher --requests"
_HARDER = "Try a harder operation, such as --operation multiply"


class Ratio(NamedTuple):
    """With the least and the most that the open trials allow. A bound has one end, and no value."""

    value: float | None
    least: Doublings | None
    most: Doublings | None
    least_p: float = 0.0

    @property
    def low(self) -> float | None:
        if not self.least:
            return None
        return min(self.value or math.inf, 2 ** (self.least.value - self.least.margin))

    @property
    def high(self) -> float | None:
        if not self.most:
            return None
        return max(self.value or 0, 2 ** (self.most.value + self.most.margin))

    @property
    def p(self) -> float:
        """Of the test that it is 1."""
        if self.most and self.most.value < 0:
            return max(self.most.p, self.least_p)
        if self.least and self.least.value > 0:
            return max(self.least.p, self.least_p)
        return 1.0

    @property
    def nearest(self) -> float:
        """Its value or else its bound, by which ratios are put in order."""
        return self.value or self.high or self.low or 1.0

    def over(self, other: "Ratio") -> "Ratio | None":
        """None where both are bounded on the same side."""
        least = self.least.less(other.most) if self.least and other.most else None
        most = self.most.less(other.least) if self.most and other.least else None
        value = self.value / other.value if self.value and other.value else None
        least_p = max(self.least_p, other.least_p)
        return Ratio(value, least, most, least_p) if least or most else None


@dataclass(frozen=True)
class BreakingPoints:
    questions: Climb
    nonsense: Climb
    sentence_length: float | None = None
    nonsense_length: float | None = None
    ratio: Ratio | None = None
    reason: str = ""  # why the ratio has no value
    is_hidden: bool = False  # by open trials

    @classmethod
    def of(cls, questions: Climb, nonsense: Climb) -> "BreakingPoints":
        found, both = cls(questions, nonsense), {"questions": questions, "nonsense": nonsense}
        if reason := _hidden(both):
            return replace(found, reason=reason, is_hidden=True)
        if reason := _untrustworthy(both):
            return replace(found, reason=reason)
        if questions.breaking_point and nonsense.breaking_point:
            (least, most), (worst, best) = questions.bounds, nonsense.bounds
            low, high = crossing(least, best), crossing(most, worst)
            if max(low.margin, high.margin) < _WIDEST_MARGIN:
                lengths = questions.breaking_point, nonsense.breaking_point
                return cls(questions, nonsense, *lengths, Ratio(lengths[0] / lengths[1], low, high))
        first, second = _Break.of(questions), _Break.of(nonsense)
        found = cls(questions, nonsense, first.length, second.length)
        if ratio := _bound(first, second):
            said = f"It is right {second.words('nonsense')}, and {first.words('a question')}."
            return replace(found, ratio=ratio, reason=said)
        if questions.breaking_point and nonsense.breaking_point:
            return replace(found, reason=f"Right answers do not fall clearly with length. {_MORE}.")
        return replace(found, reason=_off_the_ladder(both))

    @property
    def fooled(self) -> Share:
        graded = [each for each in self.questions.answers if each.graded]
        return Share(sum(each.fooled for each in graded), len(graded))

    @property
    def fooled_words(self) -> str:
        k, n = self.fooled
        return f"Fooled in {k} of {count(n, 'question')} ({percent(k, n)})"

    @property
    def fails_by_being_fooled(self) -> bool:
        misses = sum(each.graded and not each.right for each in self.questions.answers)
        k, n = self.fooled
        return k > _OFTEN_FOOLED * n and 2 * k > misses and n >= _MIN_QUESTIONS

    @property
    def explanation(self) -> str:
        """Its reason, unless that advises more trials or another task to a model that is fooled."""
        has_a_result = self.ratio or self.sentence_length
        if self.fails_by_being_fooled and not (has_a_result or self.is_hidden):
            return "That leaves questions no breaking point to measure, so there is no ratio."
        return self.reason

    @property
    def note(self) -> str:
        if self.reason and self.fails_by_being_fooled:
            return f"It is {self.fooled_words}. {self.explanation}"
        return self.reason


class _Break(NamedTuple):
    """Where one curve breaks: at a length, or only somewhere past or short of one."""

    length: float | None
    least: Doublings | None
    most: Doublings | None
    right: Share

    @classmethod
    def of(cls, climb: Climb) -> "_Break":
        sure = [each.right for each in climb.answers if not each.open]
        right = Share(sum(sure), len(sure))
        if climb.breaking_point:
            least, most = map(crossing, climb.bounds)
            if max(least.margin, most.margin) < _WIDEST_MARGIN:
                return cls(climb.breaking_point, least, most, right)
        past, short_of = climb.surely_past, climb.surely_short_of
        if past and not short_of:
            return cls(None, Doublings(math.log2(past)), None, right)
        if short_of and not past:
            return cls(None, None, Doublings(math.log2(short_of)), right)
        return cls(None, None, None, right)

    def words(self, spelling: str) -> str:
        if self.length:
            return f"half the time up to {tokens(self.length)} tokens of {spelling}"
        if self.least:
            return f"over half the time even at {2**self.least.value:.0f} tokens of {spelling}"
        assert self.most
        return f"under half the time even at {2**self.most.value:.0f} tokens of {spelling}"


class LadderResult(NamedTuple):
    """What one series gave on its own pairs of a question and a nonsense twin."""

    series: Series
    trials: dict[Condition, Group]
    points: BreakingPoints

    @property
    def climbed(self) -> bool:
        """Otherwise it is a run that happens to have several lengths and nonsense controls."""
        return self.series.chosen_by == Ladder.name

    @property
    def name(self) -> str:
        return self.series.name_in_study


class LadderPair(NamedTuple):
    """Two ladders that differ in one factor, and the second's ratio over the first's."""

    question: Question
    first: LadderResult
    second: LadderResult
    ratio: Ratio
    shared: Factors  # the other factors, in which some other ladder differs
    model: str | None
    asked: bool


def ladders(every: Iterable[Series]) -> Iterator[LadderResult]:
    """A ladder that has only begun is here too, so that its curves can be watched."""
    for series in sorted(every, key=lambda each: not each.chosen_by):
        if series.chosen_by == Ladder.name:
            pairs, least = series.trials.sent, 1
        elif not series.chosen_by:
            pairs, least = _twins(series.trials.sent), MIN_LENGTHS
        else:
            continue
        trials = pairs.split(lambda trial: trial.stimulus.condition)
        climbs = [Climb(map(Answer.of, trials.get(each, Group()).trials)) for each in SPELLINGS]
        if all(len(climb.lengths) >= least for climb in climbs):
            yield LadderResult(series, trials, BreakingPoints.of(*climbs))


def pairs_of(
    every: Sequence[LadderResult], asked: Sequence[Question] = (), settings_apart: bool = True
) -> Iterator[LadderPair]:
    """Each against the first that is like it in all else, and any two that the user `asked` for."""
    climbed = {each.series: each for each in every if each.climbed}
    setups = factors_of(list(climbed), settings_apart)
    ignored = ignored_switches(trial for series in climbed for trial in series.trials.trials)
    names = dict.fromkeys(name for factors in setups.values() for name in factors)
    varied = {name: own for name in names if len(own := values_of(name, setups.values())) > 1}
    by_setup = {frozenset(factors.items()): climbed[series] for series, factors in setups.items()}

    def pair(question: Question, series: Series) -> LadderPair | None:
        factor, factors, second = question.factor, setups[series], climbed[series]
        first = by_setup.get(frozenset((factors | {factor: question.first}).items()))
        if not (first and first.points.ratio and second.points.ratio):
            return None
        if factor == THINKING and ignored.keys() & {first.series.model.key, series.model.key}:
            return None
        if not (ratio := second.points.ratio.over(first.points.ratio)):
            return None
        shared = {name: factors[name] for name in varied if name != factor}
        model = None if factor == MODEL else factors[MODEL]
        return LadderPair(question, first, second, ratio, shared, model, question in asked)

    for series, factors in setups.items():
        for factor, values in varied.items():
            earlier = values[: values.index(factors[factor])] if settings_apart else []
            usual = (pair(Question(factor, value, factors[factor]), series) for value in earlier)
            found = [next(filter(None, usual), None)]
            found += [
                pair(q, series) for q in asked if (q.factor, q.last) == (factor, factors[factor])
            ]
            yield from {each.question: each for each in found if each}.values()


def tokens(length: float) -> str:
    return f"{length:.1f}" if length < 10 else f"{length:.0f}"


def _twins(group: Group) -> Group:
    """The questions of a run that were also asked in nonsense, with those twins."""
    spelled = group.where(lambda trial: trial.stimulus.condition in SPELLINGS)
    by_calculation = spelled.split(lambda t: (t.stimulus.origin, t.stimulus.calculation))
    return Group.pool(
        own
        for own in by_calculation.values()
        if own.where(lambda t: t.stimulus.can_deceive and t.stimulus.level != _STATEMENT)
        if own.where(lambda t: t.stimulus.condition is Condition.NONSENSE)
    )


def _bound(questions: _Break, nonsense: _Break) -> Ratio | None:
    if questions.length and nonsense.length:
        return None
    # The end of a ladder is no estimate, so the two spellings must also differ in their counts.
    p = fisher(questions.right, nonsense.right)
    over = Ratio(None, nonsense.least, nonsense.most)
    return Ratio(None, questions.least, questions.most, p).over(over)


def _hidden(both: dict[str, Climb]) -> str:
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
    return ""


def _untrustworthy(both: dict[str, Climb]) -> str:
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
