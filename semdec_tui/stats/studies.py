"""One model under several arms, each against a baseline: controls, wordings and thinking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.difference import MIN_SENTENCES, mean
from semdec_tui.stats.factors import THINKING, Factors, pairs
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


def control_studies(series: Sequence[Series]) -> list[Study]:
    studies = []
    for each in series:
        arms = {condition.value: each.levels(condition) for condition in Condition}
        if any(condition is not Condition.SENTENCE for condition, _ in each.cells):
            studies.append(_study(each.name, arms, no_claim=cannot_add(each)))
    return studies


def wording_studies(series: Sequence[Series]) -> list[Study]:
    by_model: dict[tuple[str, str], dict[str, Mapping[str, Group]]] = {}
    for each in series:
        if levels := each.levels():
            by_model.setdefault((each.model_name, each.draws), {})[each.wording] = levels
    return [
        _study(
            f"{name} (fresh draws)" if (name, "fixed") in by_model and draws == "fresh" else name,
            arms,
        )
        for (name, draws), arms in by_model.items()
        if len(arms) > 1
    ]


def thinking_studies(factors: dict[Series, Factors]) -> list[Study]:
    efforts = dict.fromkeys(own.get(THINKING, "off") for own in factors.values())
    return [
        _study(f"{on.name} against {off.name}", {"off": off.levels(), "on": on.levels()})
        for effort in efforts
        for off, on in pairs(factors, THINKING, "off", effort)
        if off.levels() and on.levels()
    ]


def _study(model: str, arms: Arms, no_claim: str = "") -> Study:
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
    return Study(model, baseline, strata)


def _contrast(arm: str, baseline: Group, trials: Group, no_claim: str) -> Contrast:
    first, second = baseline.graded.by_sentence, trials.graded.by_sentence
    both = [(first[sentence], second[sentence]) for sentence in first if sentence in second]
    if no_claim or len(both) < MIN_SENTENCES:
        return Contrast(arm, trials, len(both), None, None, no_claim or _TOO_FEW)
    crtc = mean([b.crtc.k / b.crtc.n - a.crtc.k / a.crtc.n for a, b in both])
    rts = mean([b.rts.k / b.rts.n - a.rts.k / a.rts.n for a, b in both])
    rts = rts if can_deceive(trials) else None
    return Contrast(arm, trials, len(both), crtc and crtc.estimate, rts and rts.estimate, "")


def can_deceive(group: Group) -> bool:
    """Whether an RtS share means anything here. A person may give that verdict anywhere."""
    return group.tally.rts > 0 or any(trial.stimulus.can_deceive for trial in group.trials)


def cannot_add(series: Series) -> str:
    # The plain additions are the same at every level, so they are judged together.
    right, n = Group.pool(series.levels(Condition.DIGITS).values()).crtc
    if not n:
        return "it has no verdict at digits, so nothing shows that it can add"
    if 2 * right < n:
        return f"it fails at digits ({right} of {n} right), so its errors say nothing about meaning"
    return ""
