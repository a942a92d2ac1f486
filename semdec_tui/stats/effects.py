"""The questions that a study asks, each with one estimate: levels, settings, controls and tags."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.comparisons import PAPER_LEVELS
from semdec_tui.stats.difference import MIN_SENTENCES, SHARES, Fit, Point, mean, slope
from semdec_tui.stats.factors import DRAWS, MODEL, THINKING, UNSET, WORDING, Factors, apart, pairs
from semdec_tui.stats.studies import can_deceive, cannot_add
from semdec_tui.text import count, one_line

TREND = "trend"
_OUTCOMES = ("crtc", "rts")
_MIN_LEVELS = 3

Sentence = tuple[str, str]  # its level and its text
Arm = Mapping[Sentence, Group]


@dataclass(frozen=True)
class Effect:
    outcome: str
    factor: str
    contrast: str  # TREND, or "B vs A" for B less A
    model: str | None  # None where models are pooled
    fit: Fit


class Effects:
    def __init__(self, factors: dict[Series, Factors], tags: Iterable[str]) -> None:
        self.found: list[Effect] = []
        self.caveats: dict[str, None] = {}  # what was not compared, and why
        self._factors = factors
        self._arms: dict[tuple[Series, Condition], Arm] = {}
        self.models = list(dict.fromkeys(own[MODEL] for own in factors.values()))
        scopes: list[str | None] = [*self.models]
        for model in [None, *scopes] if len(scopes) > 1 else scopes:
            own = {s: each for s, each in factors.items() if model in (None, each[MODEL])}
            self._between_sentences(model, own, tags)
            self._conditions(model, own)
            for factor in dict.fromkeys(key for each in own.values() for key in each):
                self._settings(model, own, factor)

    @property
    def headline(self) -> list[Effect]:
        """Pooled or, for a question that only one model was asked, that model's."""
        asked: dict[tuple[str, str, str], Effect] = {}
        for effect in self.found:
            asked.setdefault((effect.factor, effect.contrast, effect.outcome), effect)
        return list(asked.values())

    def _arm(self, series: Series, condition: Condition = Condition.SENTENCE) -> Arm:
        if (series, condition) not in self._arms:
            graded = Group.pool(series.levels(condition).values()).graded
            by_sentence = graded.split(lambda t: (t.stimulus.level, t.stimulus.origin))
            self._arms[series, condition] = by_sentence
        return self._arms[series, condition]

    def _between_sentences(
        self, model: str | None, own: dict[Series, Factors], tags: Iterable[str]
    ) -> None:
        """Under each model's first wording and kind of draw, and over its settings."""
        firsts: dict[str, tuple[str, str]] = {}
        by_model: dict[str, list[Arm]] = {}
        for series, each in own.items():
            usual = each[WORDING], each[DRAWS]
            if (arm := self._arm(series)) and firsts.setdefault(each[MODEL], usual) == usual:
                by_model.setdefault(each[MODEL], []).append(arm)
        arms = [arm for its in by_model.values() for arm in its]
        if not arms or (model is None and len(by_model) < 2):
            return
        shared = [sentence for sentence in arms[0] if all(sentence in arm for arm in arms)]
        if lost := len({sentence for arm in arms for sentence in arm}) - len(shared):
            who = "model" if model is None else "one of its settings"
            self._say(model, f"levels leave out {count(lost, 'sentence')} that not every {who} met")
        deceivable = can_deceive(Group.pool(arm[s] for arm in arms for s in shared))
        for outcome in _OUTCOMES[: 1 + deceivable]:
            shares = {
                s: fmean(fmean(_share(arm[s], outcome) for arm in its) for its in by_model.values())
                for s in shared
            }
            self._add(outcome, "level", model, over_levels(shares, lambda t: self._say(model, t)))
            for tag in tags:
                values = {s: arms[0][s].trials[0].stimulus.tag(tag) for s in shared}
                self._add(outcome, tag, model, self._over_tag(model, tag, values, shares))

    def _over_tag(
        self, model: str | None, tag: str, values: dict[Sentence, str], y: dict[Sentence, float]
    ) -> dict[str, Fit | None]:
        """Within levels, since a tag that goes with the level would only repeat its effect."""
        kinds = [value for value in dict.fromkeys(values.values()) if value]
        numbers = {value: _number(value) for value in kinds}
        fits: dict[str, Fit | None] = {}
        if len(kinds) > 2 and all(map(math.isfinite, numbers.values())):
            points = [Point(numbers[v], y[s], s[0]) for s, v in values.items() if v]
            fits = {TREND: slope(points)} if len(points) >= 2 * MIN_SENTENCES else {}
        else:
            ample = [kind for kind in kinds if [*values.values()].count(kind) >= MIN_SENTENCES]
            for kind in ample[1:]:
                both = [
                    Point(v == kind, y[s], s[0]) for s, v in values.items() if v in (kind, ample[0])
                ]
                fits[f"{kind} vs {ample[0]}"] = slope(both)
            if fits and (few := [kind for kind in kinds if kind not in ample]):
                self._say(
                    model, f"no claim on {tag} {one_line(', '.join(few), 80)}: too few sentences"
                )
        if not fits:
            self._say(
                model, f"no claim on {tag}: it needs two values with {MIN_SENTENCES} sentences"
            )
        elif not all(fits.values()):
            self._say(model, f"no claim on {tag} where it cannot be told apart from the level")
        return fits

    def _conditions(self, model: str | None, own: dict[Series, Factors]) -> None:
        for condition in list(Condition)[1:]:
            met = [series for series in own if self._arm(series, condition)]
            for series in met:
                if reason := cannot_add(series):
                    self._say(own[series][MODEL], f"no claim on CRtC under controls: {reason}")
            for outcome in _OUTCOMES:
                able = [series for series in met if outcome == "rts" or not cannot_add(series)]
                arms = [(own[s][MODEL], self._arm(s), self._arm(s, condition)) for s in able]
                if outcome == "crtc" or condition is Condition.SCRAMBLED:
                    self._paired(outcome, "condition", f"{condition} vs sentence", model, arms)

    def _settings(self, model: str | None, own: dict[Series, Factors], factor: str) -> None:
        values = list(dict.fromkeys(each[factor] for each in own.values() if factor in each))
        values.sort(key=lambda value: value != ("off" if factor == THINKING else UNSET))
        for value in values[1:]:
            contrast = f"{value} vs {values[0]}"
            alike = list(pairs(own, factor, values[0], value))
            if not alike and (model or factor == MODEL):
                sides = (
                    next(e for e in own.values() if e.get(factor) == v) for v in (values[0], value)
                )
                others = ", ".join(key for key in apart(*sides) if key != factor)
                self._say(
                    model, f"{factor} {contrast} is not compared: they differ in {others} too"
                )
            arms = [(own[b][MODEL], self._arm(a), self._arm(b)) for a, b in alike]
            for outcome in _OUTCOMES:
                self._paired(outcome, factor, contrast, model, arms)

    def _paired(
        self,
        outcome: str,
        factor: str,
        contrast: str,
        model: str | None,
        arms: Sequence[tuple[str, Arm, Arm]],
    ) -> None:
        """Each sentence's difference, averaged over the pairs of arms that both have it."""
        if not arms or (model is None and factor != MODEL and len({a[0] for a in arms}) < 2):
            return
        differences: dict[Sentence, list[float]] = {}
        for _, first, second in arms:
            for s in first.keys() & second.keys():
                if outcome == "crtc" or can_deceive(first[s]) or can_deceive(second[s]):
                    change = _share(second[s], outcome) - _share(first[s], outcome)
                    differences.setdefault(s, []).append(change)
        fit = mean([fmean(each) for _, each in sorted(differences.items())])
        self._add(outcome, factor, model, {contrast: fit})
        met = len({sentence for _, first, second in arms for sentence in (*first, *second)})
        if outcome == "crtc" and not fit:
            shared = f"they share {count(len(differences), 'sentence')}"
            self._say(
                model, f"no claim on {factor} {contrast}: {shared}, and it takes {MIN_SENTENCES}"
            )
        elif outcome == "crtc" and met > len(differences):
            shared = f"{len(differences)} of {met} sentences that both met"
            self._say(model, f"{factor} {contrast} rests on the {shared}")

    def _add(
        self, outcome: str, factor: str, model: str | None, fits: Mapping[str, Fit | None]
    ) -> None:
        self.found += [Effect(outcome, factor, c, model, fit) for c, fit in fits.items() if fit]

    def _say(self, model: str | None, text: str) -> None:
        """What holds over all models is not said again for each."""
        if f"All models: {text}." not in self.caveats:
            self.caveats[f"{model or 'All models'}: {text}."] = None


def over_levels(
    values: Mapping[Sentence, float], say: Callable[[str], None], least_squares: float = SHARES
) -> dict[str, Fit | None]:
    """The change for each step up the levels, and 4b against 1."""
    sizes = {level: sum(s[0] == level for s in values) for level in PAPER_LEVELS}
    ample = [level for level, size in sizes.items() if size >= MIN_SENTENCES]
    few = [f"level {level} has {size}" for level, size in sizes.items() if level not in ample]
    if few and sum(map(bool, sizes.values())) > 1:
        say(f"a claim on a level takes {MIN_SENTENCES} sentences, and {', '.join(few)}")
    steps = [Point(PAPER_LEVELS.index(s[0]), y) for s, y in values.items() if s[0] in ample]
    ends = [Point(s[0] == "4b", y) for s, y in values.items() if s[0] in {"1", "4b"} & {*ample}]
    trend = slope(steps, least_squares) if len(ample) >= _MIN_LEVELS else None
    return {TREND: trend, "4b vs 1": slope(ends, least_squares)}


def _share(group: Group, outcome: str) -> float:
    return float(getattr(group.tally, outcome) / group.tally.n)


def _number(value: str) -> float:
    try:
        return float(value.replace(",", "."))
    except ValueError:
        return math.nan
