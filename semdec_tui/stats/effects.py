"""The answer to each question, for the whole and for its parts, and which of them are claimed."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from semdec_tui.stats.agenda import Ways
from semdec_tui.stats.contrast import Fit, Point, Term
from semdec_tui.stats.factors import LEVEL, MODEL, THINKING, values_of
from semdec_tui.stats.outcomes import SHARES, TOKENS
from semdec_tui.stats.questions import Contrast, Question, Trait, WithinSentences
from semdec_tui.stats.significance import CHANCE, Family
from semdec_tui.stats.tally import Estimate
from semdec_tui.text import one_line

# Tokens are a family of their own, with a strict limit, so that they add few false claims.
TOKEN_CHANCE = 0.01


@dataclass(frozen=True)
class Effect:
    outcome: str
    question: Question
    fit: Fit
    model: str | None  # None where models are pooled
    part: tuple[str, str] | None = None  # another factor, and its value that this is for
    across: Question | None = None  # where it is how the effect differs between two parts
    asked: bool = False  # by the user
    p_holm: float = 1.0

    @property
    def is_whole(self) -> bool:
        return not (self.part or self.across)

    @property
    def claimed(self) -> bool:
        return self.p_holm < (TOKEN_CHANCE if self.outcome == TOKENS else CHANCE)

    @property
    def factor(self) -> str:
        return " × ".join(each.factor for each in (self.question, self.across) if each)

    @property
    def contrast(self) -> str:
        return ", ".join(each.contrast for each in (self.question, self.across) if each)

    @property
    def within(self) -> str:
        """Each model's own effect is always given, under its name, and is its whole."""
        if not self.part or (self.part[0] == MODEL and not self.asked):
            return ""
        return "=".join(self.part)

    @property
    def split_by(self) -> str:
        if self.across:
            return self.across.factor
        return self.part[0] if self.part else ""

    @property
    def estimate(self) -> Estimate:
        """Tokens are fitted as logarithms, so their estimate is a ratio."""
        if self.outcome != TOKENS:
            return self.fit.estimate
        return Estimate(*(math.exp(min(each, 700)) for each in self.fit.estimate))


class Effects:
    def __init__(
        self,
        usual: Iterable[Ways],
        asked: Sequence[Ways] = (),
        within: Mapping[str, Trait | None] = {},
        beside: Sequence[float] = (),
        outcomes: Sequence[str] = (*SHARES, TOKENS),
    ) -> None:
        """`within` has the factors by which the user splits the answers, with any that is a trait.

        `beside` has the p-values of the report's other claims, which are adjusted with these.
        """
        self.unanswered: dict[Question, str] = {}  # and why
        self.pairs: dict[Question, WithinSentences] = {}
        self._partial: list[str] = []
        self._within, self._outcomes = within, outcomes
        self._asked = {ways[0].question for ways in asked}
        looked: dict[object, Effect] = {}
        for ways in (*asked, *usual):
            for effect in self._look(ways):
                key = effect.question, effect.outcome, effect.part, effect.across
                looked.setdefault(key, effect)
        every = list(looked.values())
        self.family = Family([*_distinct_tests(filter(_in_main_family, every)), *beside])
        tokens = Family(_distinct_tests(each for each in every if each.outcome == TOKENS))
        own = Family(_distinct_tests(e for e in every if e.asked and e.outcome != TOKENS))

        def adjusted(effect: Effect) -> Effect:
            family = tokens if effect.outcome == TOKENS else own if effect.asked else self.family
            return replace(effect, p_holm=family.adjusted(effect.fit.p))

        self.found = self._worth_giving([*map(adjusted, every)])

    @property
    def caveats(self) -> list[str]:
        """What was not compared, and why."""
        reasons: dict[tuple[str, str], list[str]] = {}
        for question, why in self.unanswered.items():
            reasons.setdefault((question.factor, why), []).append(question.contrast)
        missing = [
            f"No claim on {one_line(f'{factor} ' + ', or '.join(contrasts), 200)}: {why}."
            for (factor, why), contrasts in reasons.items()
        ]
        return missing + list(dict.fromkeys(self._partial))

    def _look(self, ways: Ways) -> Iterator[Effect]:
        for outcome in self._outcomes:
            for contrast in ways:
                points = contrast.points(outcome)
                if fit := contrast.fit(points, _limit(outcome)):
                    asked = contrast.question in self._asked
                    whole = Effect(outcome, contrast.question, fit, _sole_model(fit), asked=asked)
                    yield whole
                    yield from self._parts(whole, contrast)
                    break
            if outcome == self._outcomes[0]:
                self._note(contrast if fit else ways[0], outcome, fit)

    def _note(self, contrast: Contrast, outcome: str, fit: Fit | None) -> None:
        question = contrast.question
        if not fit:
            self.unanswered[question] = contrast.obstacle(outcome)
        elif (met := contrast.met(outcome)) > fit.sentences and not question.trend:
            self._partial.append(
                f"The comparison of {question.name} rests on the {fit.sentences} of {met} "
                "sentences that are alike in all else."
            )
        if isinstance(contrast, WithinSentences) and not question.trend:
            self.pairs[question] = contrast
            reasons = (contrast.barred(arms, outcome) for arms in contrast.matched if fit)
            self._partial += [f"Left out of {question.name}: {why}." for why in reasons if why]

    def _parts(self, whole: Effect, contrast: Contrast) -> Iterator[Effect]:
        """The effect under each value of every other factor, and how those differ."""
        limit, points = _limit(whole.outcome), whole.fit.points
        arms = [arm.factors for arm in contrast.arms]
        ignored = [arm.apart_from(whole.question.factor) for arm in contrast.arms if arm.ignored]
        for factor in dict.fromkeys([*arms[0], *self._within]):
            usable = points
            if factor == THINKING:
                usable = [p for p in points if not any(each <= p.cell for each in ignored)]
            parts = _split(usable, factor, values_of(factor, arms), self._within.get(factor))
            if factor == whole.question.factor or len(parts) < 2:
                continue
            asked = whole.asked and factor in self._within
            for value, own in parts.items():
                if fit := contrast.fit(own, limit):
                    model = _sole_model(fit)
                    yield replace(whole, fit=fit, model=model, part=(factor, value), asked=asked)
                elif asked and whole.outcome == self._outcomes[0]:
                    self._partial.append(
                        f"No claim on {whole.question.name} within {one_line(factor, 60)} "
                        f"{one_line(value, 60)}: it has too few sentences."
                    )
            first, *others = parts
            for value in others if factor in arms[0] else ():
                across = Question(factor, first, value)
                if fit := contrast.fit(_changes(parts, across), 2 * limit):
                    model = None if factor == MODEL else _sole_model(fit)
                    yield replace(whole, fit=fit, model=model, across=across, asked=False)

    def _worth_giving(self, every: Sequence[Effect]) -> list[Effect]:
        """Parts are given where they tell more than the whole, and always for each model."""
        clear = {(each.question, each.outcome) for each in every if each.is_whole and each.claimed}
        telling = {
            (each.question, each.outcome, each.split_by)
            for each in every
            if each.claimed and (each.across or (each.question, each.outcome) not in clear)
        }

        def is_given(each: Effect) -> bool:
            if each.across:  # whether thinking changes the effect of level is the paper's question
                return each.claimed or (each.question.factor, each.split_by) == (LEVEL, THINKING)
            if each.is_whole or each.split_by in (MODEL, *self._within):
                return True
            return (each.question, each.outcome, each.split_by) in telling

        return [*filter(is_given, every)]


def _limit(outcome: str) -> float:
    return 1 if outcome in SHARES else math.inf


def _in_main_family(effect: Effect) -> bool:
    return effect.outcome != TOKENS and not effect.asked


def _distinct_tests(effects: Iterable[Effect]) -> list[float]:
    """An outcome that never varied is no test, and two that mirror each other are one."""
    tests: dict[object, float] = {}
    for each in effects:
        if each.fit.varies:
            key = each.question, each.part, each.across, f"{each.fit.p:.8e}"
            shows_nothing = each.fit.p > 1 - 1e-9  # as outcomes can that mirror nothing
            tests[(key, each.outcome) if shows_nothing else key] = each.fit.p
    return list(tests.values())


def _sole_model(fit: Fit) -> str | None:
    cells = {point.cell for point in fit.points}
    models = {value for cell in cells for factor, value in cell if factor == MODEL}
    return models.pop() if len(models) == 1 else None


def _split(
    points: Sequence[Point], factor: str, values: Sequence[str], trait: Trait | None
) -> dict[str, list[Point]]:
    if trait:
        values = sorted({*trait.values.values()} - {""}, key=lambda v: (trait.numbers.get(v, 0), v))
        groups = {v: {s for s, own in trait.values.items() if own == v} for v in values}
        parts = {v: [p for p in points if p.sentence in groups[v]] for v in values}
    else:
        parts = {v: [p for p in points if (factor, v) in p.cell] for v in values}
    return {value: own for value, own in parts.items() if own}


def _changes(parts: Mapping[str, Sequence[Point]], across: Question) -> list[Point]:
    """Each point of the last part, less that of the same sentence and cell in the first."""
    factor, first, last = across.factor, across.first, across.last
    before = {(p.sentence, p.cell - {(factor, first)}): p for p in parts[first]}
    changes = []
    for point in parts[last]:
        cell = point.cell - {(factor, last)}
        if earlier := before.get((point.sentence, cell)):
            terms = [Term(-weight, f"{side}, {first}", m) for weight, side, m in earlier.terms]
            terms += [Term(weight, f"{side}, {last}", m) for weight, side, m in point.terms]
            changes.append(Point(point.sentence, cell, tuple(terms), point.x))
    return changes
