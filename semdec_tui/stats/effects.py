"""The questions that a study asks, each with one estimate: levels, settings, controls and tags."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.contrast import (
    MIN_SENTENCES,
    MIN_STEPS,
    PAPER_LEVELS,
    Fit,
    Question,
    Sentence,
    Weighted,
    contrast,
    over_levels,
)
from semdec_tui.stats.factors import (
    CONDITION,
    DRAWS,
    MODEL,
    OPERATION,
    OUTCOMES,
    THINKING,
    UNSET,
    WORDING,
    Arm,
    alike,
)
from semdec_tui.stats.tags import Column
from semdec_tui.stats.tally import Estimate
from semdec_tui.text import count, one_line

_BASELINES = ("off", UNSET, Condition.SENTENCE, "add")
_EFFORTS = {"off": -math.inf, "minimal": -4, "low": -3, "medium": -2, "high": -1, "xhigh": 0}


class Effect(NamedTuple):
    outcome: str
    question: Question
    model: str | None  # None where models are pooled
    fit: Fit
    within: str = ""  # the operation, for an effect between sentences that met several
    # For an interaction: two values of thinking, and the effect of level under each.
    under: tuple[tuple[str, float], ...] = ()

    @property
    def factor(self) -> str:
        return self.question.factor + f" × {THINKING}" * bool(self.under)

    @property
    def contrast(self) -> str:
        between = " vs ".join(value for value, _ in reversed(self.under))
        return ", ".join(filter(None, (self.question.contrast, between)))

    @property
    def estimate(self) -> Estimate:
        """Tokens are fitted as logarithms, so their estimate is a ratio."""
        if self.outcome != "tokens":
            return self.fit.estimate
        return Estimate(*(math.exp(min(each, 700)) for each in self.fit.estimate))


class Pair(NamedTuple):
    """Two arms of one model that differ in one factor."""

    factor: str
    first: Arm
    second: Arm
    barred: dict[str, str]  # by outcome, why there can be no claim

    def difference(self, outcome: str) -> Weighted:
        return [(-1, self.first.values[outcome]), (1, self.second.values[outcome])]


class Effects:
    def __init__(self, arms: Sequence[Arm], tags: Sequence[Column], picked: bool) -> None:
        """Trials that were `picked` for their results are paired, but support no claim."""
        self.found: list[Effect] = []
        self.pairs: list[Pair] = []
        self.caveats: dict[str, None] = {}  # what was not compared, and why
        self.models = list(dict.fromkeys(arm.factors[MODEL] for arm in arms))
        self._arms, self._tags, self._picked = arms, tags, picked
        scopes: list[str | None] = [*self.models]
        for model in [None, *scopes] if len(scopes) > 1 else scopes:
            self._model = model
            own = [arm for arm in arms if model in (None, arm.factors[MODEL])]
            for operation in () if picked else _values(own, OPERATION):
                self._between_sentences(own, operation)
            for factor in dict.fromkeys(key for arm in own for key in arm.factors):
                self._paired(own, factor)

    @property
    def headline(self) -> list[Effect]:
        """Pooled or, for a question that only one model was asked, that model's."""
        asked: dict[tuple[str, ...], Effect] = {}
        for each in self.found:
            asked.setdefault((each.factor, each.contrast, each.outcome, each.within), each)
        return list(asked.values())

    def _between_sentences(self, own: Sequence[Arm], operation: str) -> None:
        """Under each model's first wording and kind of draw, and over its settings."""
        firsts: dict[str, tuple[str, str]] = {}
        arms = []
        for [arm] in alike(own, OPERATION, [operation]):
            usual = arm.factors[WORDING], arm.factors[DRAWS]
            arms += [arm] * (firsts.setdefault(arm.factors[MODEL], usual) == usual)
        if not self._in_scope(arms):
            return
        within = operation if len(_values(self._arms, OPERATION)) > 1 else ""
        met = Counter(sentence for arm in arms for sentence in arm.sentences)
        shared = {
            s: g.trials[0].stimulus for s, g in arms[0].sentences.items() if met[s] == len(arms)
        }
        if lost := len(met) - len(shared):
            who = "one of its settings" if self._model else "model"
            self._say(f"levels leave out {count(lost, 'sentence')} that not every {who} met")
        sizes = Counter(level for level, _ in shared if level in PAPER_LEVELS)
        few = [f"level {level} has {n}" for level, n in sorted(sizes.items()) if n < MIN_SENTENCES]
        if few and len(sizes) > 1:
            self._say(f"a claim on a level takes {MIN_SENTENCES} sentences, and {', '.join(few)}")
        terms = {s: len(stimulus.calculation.terms) for s, stimulus in shared.items()}
        if len(set(terms.values())) > 1:
            self._say("sentences are compared only with those that have as many terms")
        models = Counter(arm.factors[MODEL] for arm in arms)
        for outcome in OUTCOMES:
            mean = [(1 / len(models) / models[a.factors[MODEL]], a.values[outcome]) for a in arms]
            fits = list(over_levels([mean], terms))
            for tag in self._tags:
                values = {s: tag.value(stimulus) for s, stimulus in shared.items()}
                fits += self._over_tag(tag, mean, values, terms, say=outcome == "crtc")
            self.found += [Effect(outcome, q, self._model, fit, within) for q, fit in fits]
            self._interactions(arms, outcome, terms, within)

    def _over_tag(
        self,
        tag: Column,
        mean: Weighted,
        values: dict[Sentence, str],
        terms: dict[Sentence, int],
        say: bool,
    ) -> Iterator[tuple[Question, Fit]]:
        """Within levels, since a tag that goes with the level would only repeat its effect."""
        sizes, asked = Counter(filter(None, values.values())), dict[Question, dict[str, float]]()
        ample = [kind for kind, size in sizes.items() if size >= MIN_SENTENCES]
        if tag.numbers and len(sizes) >= MIN_STEPS and sizes.total() >= 2 * MIN_SENTENCES:
            first, *_, last = ample = sorted(sizes, key=tag.numbers.__getitem__)
            unit = 10.0 ** math.floor(math.log10((tag.numbers[last] - tag.numbers[first]) / 2))
            asked[Question(tag.name, first, last, True, unit)] = tag.numbers
        else:
            asked = {Question(tag.name, ample[0], v): {ample[0]: 0, v: 1} for v in ample[1:]}
        if say and not asked:
            self._say(f"no claim on {tag.name}: it needs two values with {MIN_SENTENCES} sentences")
        elif say and (few := [kind for kind in sizes if kind not in ample]):
            self._say(f"no claim on {tag.name} {one_line(', '.join(few), 80)}: too few sentences")
        for question, xs in asked.items():
            places = {s: (xs[v], (s[0], terms[s])) for s, v in values.items() if v in xs}
            if fit := contrast([mean], places):
                yield question, fit
            elif say:
                self._say(f"no claim on {tag.name} where it cannot be told apart from the level")

    def _interactions(
        self, arms: Sequence[Arm], outcome: str, terms: dict[Sentence, int], within: str
    ) -> None:
        """The effect of level on each sentence's difference between two values of thinking."""
        first, *others = _values(arms, THINKING) or [""]
        for value in others:
            pairs = [self._pair(THINKING, *each) for each in alike(arms, THINKING, [first, value])]
            pairs = [pair for pair in pairs if not pair.barred]
            if self._in_scope([pair.first for pair in pairs]):
                sums = [pair.difference(outcome) for pair in pairs]
                alone = [[(1.0, before), (0.0, after)] for (_, before), (_, after) in sums]
                fits = zip(over_levels(sums, terms), over_levels(alone, terms), strict=True)
                for (question, fit), (_, base) in fits:
                    usual = base.estimate.value
                    under = (first, usual), (value, usual + fit.estimate.value)
                    self.found.append(Effect(outcome, question, self._model, fit, within, under))

    def _paired(self, own: Sequence[Arm], factor: str) -> None:
        """Each value against the first and, where three or more have an order, their trend."""
        first, *others = values = _values(own, factor)
        for value in others:
            question = Question(factor, first, value)
            pairs = [self._pair(factor, *each) for each in alike(own, factor, [first, value])]
            self.pairs += pairs if self._model else []
            if self._picked:
                continue
            if not pairs and (self._model or factor == MODEL):
                a, b = (next(x for x in own if x.factors.get(factor) == v) for v in (first, value))
                apart = {key for key, _ in a.factors.items() ^ b.factors.items()} - {factor}
                too = f"they differ in {', '.join(sorted(apart))} too"
                self._say(f"{factor} {question.contrast} is not compared: {too}")
            for pair in pairs if self._model else ():
                if reason := pair.barred.get("crtc"):
                    self._say(f"no claim on {factor} {question.contrast}: {reason}")
            for outcome in OUTCOMES:
                sets = [[pair.first, pair.second] for pair in pairs if outcome not in pair.barred]
                self._add(outcome, question, sets, [-1, 1])
        steps = sorted((v for v in values if not math.isnan(_rank(v))), key=_rank)
        if len(steps) >= MIN_STEPS and factor not in (MODEL, WORDING) and not self._picked:
            xs = [n - (len(steps) - 1) / 2 for n in range(len(steps))]
            sets = alike([a for a in own if factor != THINKING or not a.unswitched], factor, steps)
            for outcome in OUTCOMES:
                question = Question(factor, steps[0], steps[-1], trend=True)
                self._add(outcome, question, sets, [x / sum(x * x for x in xs) for x in xs])

    def _add(
        self, outcome: str, question: Question, sets: Sequence[list[Arm]], weights: Sequence[float]
    ) -> None:
        if not self._in_scope([arm for arms in sets for arm in arms]):
            return
        sums = [
            [*zip(weights, (arm.values[outcome] for arm in arms), strict=True)] for arms in sets
        ]
        if fit := contrast(sums):
            self.found.append(Effect(outcome, question, self._model, fit))
        name = f"{question.factor} {question.contrast}"
        met = len({sentence for arms in sets for arm in arms for sentence in arm.sentences})
        if outcome == "crtc" and not fit:
            self._say(f"no claim on {name}: it takes {MIN_SENTENCES} sentences that both met")
        elif outcome == "crtc" and fit and met > fit.sentences:
            self._say(f"{name} rests on the {fit.sentences} of {met} sentences that both met")

    def _pair(self, factor: str, first: Arm, second: Arm) -> Pair:
        barred = {}
        if self._picked:
            barred = dict.fromkeys(OUTCOMES, "these trials were picked for their results")
        elif factor == THINKING and (how := first.unswitched or second.unswitched):
            barred = dict.fromkeys(OUTCOMES, f"the switch did not take, since {how}")
        elif factor == CONDITION:
            in_digits = first.factors | {CONDITION: Condition.DIGITS}
            for plain in (arm.trials for arm in self._arms if arm.factors == in_digits):
                right, n = sum(Verdict.CRTC in t.possible for t in plain.trials), len(plain.trials)
                if 2 * right < n:
                    barred["crtc"] = (
                        f"it fails at digits ({plain.tally.crtc} of {n} right), so its errors say "
                        "nothing about meaning"
                    )
        return Pair(factor, first, second, barred)

    def _in_scope(self, arms: Sequence[Arm]) -> bool:
        """A pooled effect takes two models."""
        return len({arm.factors[MODEL] for arm in arms}) > (self._model is None)

    def _say(self, text: str) -> None:
        """What holds over all models is not said again for each."""
        if f"All models: {text}." not in self.caveats:
            self.caveats[f"{self._model or 'All models'}: {text}."] = None


def _values(arms: Sequence[Arm], factor: str) -> list[str]:
    """In the order met, after the one that is a natural baseline."""
    values = dict.fromkeys(arm.factors[factor] for arm in arms if factor in arm.factors)
    known = [*_BASELINES, *Condition]
    return sorted(values, key=lambda v: known.index(v) if v in known else len(known))


def _rank(value: str) -> float:
    """Its place among efforts or numbers, or nan where it has none."""
    try:
        return _EFFORTS[value] if value in _EFFORTS else float(value)
    except ValueError:
        return math.nan
