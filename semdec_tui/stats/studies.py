"""One model under several arms, each against a baseline: controls, wordings and thinking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.difference import MIN_SENTENCES, difference
from semdec_tui.stats.share import Estimate

_MEANINGFUL = ("3", "4a", "4b")
_TOO_FEW = f"an interval needs at least {MIN_SENTENCES} sentences with verdicts on both sides"

Arms = Mapping[str, Mapping[str, Group]]  # by name, then level; the first is the baseline


@dataclass(frozen=True)
class Contrast:
    """An arm's share minus the baseline's, over the sentences that have verdicts in both."""

    arm: str
    trials: Group
    sentences: int
    crtc: Estimate | None
    rts: Estimate | None
    no_claim: str  # why there is no estimate


@dataclass(frozen=True)
class Stratum:
    level: str  # or several that were pooled, as "3+4a+4b"
    baseline: Group
    contrasts: list[Contrast]


@dataclass(frozen=True)
class Study:
    model: str
    baseline: str
    strata: list[Stratum]
    remark: str = ""


def control_studies(series: Sequence[Series]) -> list[Study]:
    studies = []
    for each in series:
        arms = {condition.value: each.levels(condition) for condition in Condition}
        if any(condition is not Condition.SENTENCE for condition, _ in each.cells):
            studies.append(_study(each.name, arms, no_claim=_cannot_add(each)))
    return studies


def wording_studies(series: Sequence[Series]) -> list[Study]:
    by_model: dict[str, dict[str, Mapping[str, Group]]] = {}
    for each in series:
        if levels := each.levels():
            by_model.setdefault(each.model_name, {})[each.wording] = levels
    return [_study(name, arms) for name, arms in by_model.items() if len(arms) > 1]


def thinking_studies(series: Sequence[Series]) -> list[Study]:
    """Providers name the switch in many ways, so on and off are told by what the model did."""
    thinks = {each: _thinks(each) for each in series}
    return [
        _study(
            f"{on.name} against {off.name}",
            {"off": off.levels(), "on": on.levels()},
            remark=_settings_apart(on, off),
        )
        for on, off in product(series, repeat=2)
        if thinks[on] is True and thinks[off] is False and _identity(on) == _identity(off)
    ]


def _study(model: str, arms: Arms, remark: str = "", no_claim: str = "") -> Study:
    baseline, *others = arms
    levels = [level for level in LEVELS if any(level in cells for cells in arms.values())]
    pools = [[level] for level in levels]
    if len(meaningful := [level for level in levels if level in _MEANINGFUL]) > 1:
        pools.append(meaningful)
    strata = []
    for pool in pools:
        groups = {
            arm: Group.pool(cells[level] for level in pool if level in cells)
            for arm, cells in arms.items()
        }
        contrasts = [
            _contrast(arm, groups[baseline], groups[arm], no_claim) for arm in others if groups[arm]
        ]
        strata.append(Stratum("+".join(pool), groups[baseline], contrasts))
    return Study(model, baseline, strata, remark)


def _contrast(arm: str, baseline: Group, trials: Group, no_claim: str) -> Contrast:
    first, second = baseline.graded.by_sentence, trials.graded.by_sentence
    pairs = [(first[sentence], second[sentence]) for sentence in first if sentence in second]
    if no_claim or len(pairs) < MIN_SENTENCES:
        return Contrast(arm, trials, len(pairs), None, None, no_claim or _TOO_FEW)
    crtc = difference([(a.crtc, b.crtc) for a, b in pairs])
    rts = difference([(a.rts, b.rts) for a, b in pairs]) if can_deceive(trials) else None
    return Contrast(arm, trials, len(pairs), crtc, rts, "")


def can_deceive(group: Group) -> bool:
    """Whether an RtS share means anything here. A person may give that verdict anywhere."""
    return group.tally.rts > 0 or any(trial.stimulus.can_deceive for trial in group.trials)


def _cannot_add(series: Series) -> str:
    # The plain additions are the same at every level, so they are judged together.
    right, n = Group.pool(series.levels(Condition.DIGITS).values()).crtc
    if not n:
        return "it has no verdict at digits, so nothing shows that it can add"
    if 2 * right < n:
        return f"it fails at digits ({right} of {n} right), so its errors say nothing about meaning"
    return ""


def _thinks(series: Series) -> bool | None:
    answered = Group.pool(series.levels().values()).where(lambda trial: trial.answered)
    thought = answered.where(lambda t: t.reasoning.strip() or t.usage.get("reasoning_tokens"))
    return 2 * len(thought.trials) > len(answered.trials) if answered else None


def _identity(series: Series) -> tuple[str, str, str]:
    model = series.model
    return model.provider, model.requested or model.name, series.wording_id


def _settings_apart(on: Series, off: Series) -> str:
    first, second = flat(on.model.params), flat(off.model.params)
    apart = [
        f"{name} ({first.get(name, 'unset')} against {second.get(name, 'unset')})"
        for name in first | second
        if first.get(name) != second.get(name)
    ]
    return f"they differ in {', '.join(apart)}" if apart else "their recorded settings are the same"
