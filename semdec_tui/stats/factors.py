"""What sets trials apart, so that only like is compared with like."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semdec_tui.experiment.model_names import base_names
from semdec_tui.experiment.settings import as_typed
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.cells import Group, Series, condition_of
from semdec_tui.stats.outcomes import Measure, measures_of
from semdec_tui.stats.series import qualified
from semdec_tui.stats.switches import UNSET, IgnoredSwitch, ignored_switches, thinking_levels

MODEL, CONDITION, THINKING, LEVEL, LENGTH = "model", "condition", "thinking", "level", "length"
WORDING, DRAWS, OPERATION, TERMS = "wording", "draws", "operation", "terms"
DESIGN = (MODEL, CONDITION, LEVEL, LENGTH, WORDING, DRAWS, OPERATION, TERMS)  # all but settings

_BASELINES = ("off", UNSET, "add", *Condition)
_EFFORTS = {"off": -math.inf, "minimal": -4, "low": -3, "medium": -2, "high": -1, "xhigh": 0}
# Two models may differ in these and still be compared: a reply that was cut off counts both ways.
_HARMLESS = ("max_tokens", "seed")

Factors = dict[str, str]


class Sentence(NamedTuple):
    """It takes in its repeats, its fresh draws and its controls."""

    level: str
    text: str
    length: int


@dataclass(frozen=True, eq=False)
class Arm:
    """What the sentences gave under one value of each factor."""

    factors: Factors
    measures: Mapping[Sentence, Mapping[str, Measure]]  # then by outcome
    sentences: Mapping[Sentence, Group] = field(default_factory=dict)
    ignored: IgnoredSwitch | None = None  # its thinking switch, if that did not take

    def apart_from(self, factor: str) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in self.factors.items() if item[0] != factor)


def factors_of(series: Sequence[Series], settings_apart: bool = True) -> dict[Series, Factors]:
    """Unless they are to be `settings_apart`, a model and its settings are one value of `model`."""
    names, settings = base_names(each.model for each in series), _settings(series)
    found = {}
    for each in series:
        name, own = names[each.model.base_key], settings[each.model.key]
        if not settings_apart:
            name, own = qualified(name, (f"{k}={v}" for k, v in own.items() if v != UNSET)), {}
        found[each] = {MODEL: name} | own | each.design
    return found


def arms_of(series: Sequence[Series], settings_apart: bool = True) -> list[Arm]:
    trials = [trial for each in series for trial in each.trials.trials]
    ignored = ignored_switches(trials)
    # A user's own control may carry another level than the sentence that it is paired with.
    plain = {(t.stimulus.level, t.stimulus.origin) for t in trials if not t.stimulus.control_of}
    levels = {origin: level for level, origin in sorted(plain)}

    def sentence(trial: Trial) -> Sentence:
        level, origin = trial.stimulus.level, trial.stimulus.origin
        own_level = level if (level, origin) in plain else levels.get(origin, level)
        return Sentence(own_level, origin, trial.stimulus.length)

    arms = []
    for each, factors in factors_of(series, settings_apart).items():
        for condition, group in each.trials.sent.split(condition_of).items():
            sentences = group.split(sentence)
            measures = {key: measures_of(own.trials) for key, own in sentences.items()}
            switch = ignored.get(each.model.key)
            arms.append(Arm(factors | {CONDITION: condition}, measures, sentences, switch))
    return arms


def values_of(factor: str, every: Iterable[Factors]) -> list[str]:
    """In the order met, after the one that is a natural baseline."""
    values = dict.fromkeys(factors[factor] for factors in every if factor in factors)
    return sorted(values, key=lambda v: _BASELINES.index(v) if v in _BASELINES else len(_BASELINES))


def in_order(values: Iterable[str]) -> list[str]:
    """Those that are efforts or numbers, from the least."""
    return sorted((value for value in values if not math.isnan(_rank(value))), key=_rank)


def _rank(value: str) -> float:
    try:
        return _EFFORTS[value] if value in _EFFORTS else float(value)
    except ValueError:
        return math.nan


def _settings(series: Sequence[Series]) -> dict[str, Factors]:
    """By model key, the settings in which any two of the models differ."""
    models = {each.model.key: each.model for each in series}
    own = {key: dict(model.settings) for key, model in models.items()}
    if asked := {(m.base_key, m.thinking) for m in models.values() if m.thinking}:
        # One that was left to itself is set beside those that were asked for what it did.
        seen = thinking_levels([trial for each in series for trial in each.trials.trials])
        for key, model in models.items():
            if not model.thinking and (model.base_key, seen[key]) not in asked:
                own[key][THINKING] = seen[key]
    spelled = Counter(
        (model.base_key, str(sorted(own[key].items()))) for key, model in models.items()
    )
    for key, model in models.items():
        if spelled[model.base_key, str(sorted(own[key].items()))] > 1:
            own[key]["parameters"] = as_typed(model.as_sent)  # one setting, sent in two ways

    def is_factor(name: str) -> bool:
        if name not in _HARMLESS:
            return len({settings.get(name, UNSET) for settings in own.values()}) > 1
        by_model = {(model.base_key, own[key].get(name)) for key, model in models.items()}
        return len(by_model) > len(dict(by_model))

    names = [*filter(is_factor, dict.fromkeys(name for each in own.values() for name in each))]
    return {
        key: {f"setting:{n}" if n in DESIGN else n: settings.get(n, UNSET) for n in names}
        for key, settings in own.items()
    }
