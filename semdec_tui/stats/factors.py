"""What sets the trials of one model apart, so that only like is compared with like."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from semdec_tui.experiment.settings import flat, is_about_thinking
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group, Series, condition_of, sort_into_series
from semdec_tui.stats.contrast import Sentence, Value, Values
from semdec_tui.text import one_line

MODEL, CONDITION, THINKING = "model", "condition", "thinking"
WORDING, DRAWS, OPERATION, TERMS = "wording", "draws", "operation", "terms"
UNSET = "unset"
OUTCOMES = ("crtc", "rts", "tokens")
LONGER = 4  # how many times longer, or shorter, a reply of unknown length may be
_SHOWS_REASONING = ("local", "llamacpp", "vllm", "ollama", "deepseek", "mistral")
_LEAST_ANSWERS = 3  # before a run is told that its switch did not take

Factors = dict[str, str]


@dataclass(frozen=True, eq=False)
class Arm:
    """The trials of one model under one value of each factor."""

    factors: Factors
    sentences: dict[Sentence, Group]
    unswitched: str  # how its thinking switch did not take, if it did not

    @cached_property
    def trials(self) -> Group:
        return Group.pool(self.sentences.values())

    @cached_property
    def values(self) -> dict[str, Values]:
        """By outcome. RtS is left out where it cannot occur, and tokens where none were counted."""
        own = self.sentences.items()
        return {
            "crtc": {s: _share(group, Verdict.CRTC) for s, group in own},
            "rts": {s: _share(g, Verdict.RTS) for s, g in own if g.trials[0].stimulus.can_deceive},
            "tokens": {s: value for s, group in own if (value := _log_tokens(group))},
        }


def arms_of(series: Sequence[Series]) -> list[Arm]:
    """A setting that never varies within a model is part of that model, and no factor.

    Nor is the number of terms where it only follows from the sentence.
    """
    trials = [trial for each in series for trial in each.trials.trials]
    tasks = {(t.stimulus.origin, *t.slot.series[-2:]) for t in trials}
    by_terms = len(tasks) > len({task[:2] for task in tasks})
    # A user's own control may carry another level than the sentence that it is paired with.
    plain = {(t.stimulus.level, t.stimulus.origin) for t in trials if not t.stimulus.control_of}
    levels = {origin: level for level, origin in sorted(plain)}

    def sentence(trial: Trial) -> Sentence:
        own = level, origin = trial.stimulus.level, trial.stimulus.origin
        return own if own in plain else (levels.get(origin, level), origin)

    arms = []
    for name, members in _models(series).items():
        settings = {each: _settings(each) for each in members}
        keys = dict.fromkeys(key for own in settings.values() for key in own)
        varied = [key for key in keys if len({own.get(key) for own in settings.values()}) > 1]
        setups: dict[tuple[tuple[str, str], ...], list[Group]] = {}
        for each, own in settings.items():
            design = {key: v for key, v in each.design.items() if key != TERMS or by_terms}
            factors = {MODEL: name} | {key: own.get(key, UNSET) for key in varied} | design
            setups.setdefault(tuple(factors.items()), []).append(each.trials)
        for setup, groups in setups.items():
            sent = Group.pool(groups).sent
            unswitched = _not_taken(sent, [each.trials for each in members])
            for condition, group in sent.split(condition_of).items():
                arms.append(
                    Arm(dict(setup) | {CONDITION: condition}, group.split(sentence), unswitched)
                )
    return arms


def alike(arms: Iterable[Arm], factor: str, values: Sequence[str]) -> list[list[Arm]]:
    """Sets of arms that have these values of a factor, and are the same in every other."""
    sets: dict[frozenset[tuple[str, str]], dict[str | None, Arm]] = {}
    for arm in arms:
        if factor == CONDITION or arm.factors[CONDITION] == Condition.SENTENCE:
            rest = frozenset(item for item in arm.factors.items() if item[0] != factor)
            sets.setdefault(rest, {})[arm.factors.get(factor)] = arm
    return [[own[v] for v in values] for own in sets.values() if own.keys() >= set(values)]


def switches_not_taken(trials: Sequence[Trial]) -> list[str]:
    """A sentence for each model that has shown that it does not think as it was told to."""
    return [
        f"The thinking switch did not take for {each.name}: {how}."
        for members in _models(sort_into_series(trials)).values()
        for each in members
        if len(each.trials.answered.trials) >= _LEAST_ANSWERS
        if (how := _not_taken(each.trials, [other.trials for other in members]))
    ]


def _not_taken(group: Group, siblings: Sequence[Group]) -> str:
    if not (answered := group.answered.trials):
        return ""
    model, thought = answered[0].model, sum(map(_reasoned, answered))
    if model.thinking == "off":
        said = f"with thinking off, it reasoned in {thought:,} of {len(answered):,} answers"
        return said if 10 * thought > len(answered) else ""
    if thought or not model.thinking:
        return ""
    would_show = model.provider in _SHOWS_REASONING or any(
        _reasoned(t) or "reasoning_tokens" in t.usage for each in siblings for t in each.trials
    )
    said = f"with thinking {model.thinking}, it reasoned in none of {len(answered):,} answers"
    return said if would_show else ""


def _reasoned(trial: Trial) -> bool:
    return bool(trial.reasoning.strip() or trial.usage.get("reasoning_tokens"))


def _share(group: Group, verdict: Verdict) -> Value:
    n, graded, unknown = len(group.trials), group.tally.n, group.open_for(verdict).trials
    now = group.tally.by_verdict[verdict] / graded if graded else math.nan
    sure = len(group.surely(verdict).trials)
    return Value(now, sure / n, (sure + len(unknown)) / n, n, group.trials, unknown)


def _log_tokens(group: Group) -> Value | None:
    """A reply that was cut off is at least as long as it got. One that failed has no length."""
    counted = group.answered.where(lambda trial: trial.usage.get("completion_tokens")).trials
    if not counted:
        return None
    failed, cut = (
        group.where(lambda t: t.failed).trials,
        [t for t in counted if t.status is Status.CUT_OFF],
    )
    now = fmean(math.log(trial.usage["completion_tokens"]) for trial in counted)
    each = math.log(LONGER) / (len(counted) + len(failed))
    low, high = now - each * len(failed), now + each * (len(failed) + len(cut))
    return Value(now, low, high, 0, (*counted, *failed), (*cut, *failed))


def _models(series: Sequence[Series]) -> dict[str, list[Series]]:
    """By name. Aliases for one model are that model, if their settings tell them apart."""
    served: dict[str, list[Series]] = {}
    for each in series:
        model, prefix = each.model, f"{each.model.provider}/"
        named = model.base if model.base.startswith(prefix) else prefix + model.requested
        served.setdefault((named if model.requested else model.name).lower(), []).append(each)
    models: dict[str, list[Series]] = {}
    for members in served.values():
        told = {(*s.design.values(), *sorted(_settings(s).items())) for s in members}
        several = len(told) == len(members) and len({s.model.key for s in members}) > 1
        bases = sorted({one_line(each.model.base) for each in members}, key=len)
        shared = all(base.startswith(bases[0]) for base in bases)
        name = bases[0] if shared else one_line(members[0].model.requested)
        for each in members:
            models.setdefault(name if several else each.model_name, []).append(each)
    return models


def _settings(series: Series) -> Factors:
    params, answered = series.model.params, series.trials.answered.trials
    own = {key: one_line(v, 60) for key, v in flat(params).items() if not is_about_thinking(key)}
    seen = "on" if 2 * sum(map(_reasoned, answered)) > len(answered) else "off"
    return {THINKING: series.model.thinking or seen, **own}
