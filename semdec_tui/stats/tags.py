"""A preset's own columns: split a report by one, or narrow it by those and by settings."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model_names import model_names
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.factors import (
    CONDITION,
    DESIGN,
    DRAWS,
    LENGTH,
    LEVEL,
    MODEL,
    OPERATION,
    TERMS,
    THINKING,
    WORDING,
)
from semdec_tui.text import composed, one_line

Where = Sequence[tuple[str, str]]

# By decimal mark. The other mark, a space or an apostrophe may stand between thousands.
_NUMBER = {
    mark: rf"[-+]?(?=.*\d)([1-9]\d{{0,2}}([{other} '’]\d{{3}})+|\d*)([{mark}]\d+)?(e[-+]?\d\d?)?"
    for mark, other in (".,", ",.")
}


class TagColumn(NamedTuple):
    """A tag, read as a whole. Values that mean the same take the spelling that came first."""

    name: str  # in a report
    tag: str  # in the preset; empty for the sentence's length, which counts as a tag
    spellings: dict[str, str]
    numbers: dict[str, float]  # empty unless every value is one

    @classmethod
    def read(cls, typed: str, trials: Sequence[Trial]) -> "TagColumn":
        tags = tag_names(trials)
        ways = [name for name in tags if plain(name) in (plain(typed), f"tag:{plain(typed)}")]
        if not ways:
            shown = one_line(typed, 40)
            raise SemdecError(f"no sentence has the tag “{shown}”: there are {listed(tags)}")
        name = typed if typed in ways else LENGTH if LENGTH in ways else ways[0]
        values = [*filter(None, dict.fromkeys(_raw(t.stimulus, tags[name]) for t in trials))]
        numbers, firsts = _numbers(name, values), dict[object, str]()
        spellings = {v: firsts.setdefault(numbers.get(v, plain(v)), v) for v in values}
        return cls(name, tags[name], spellings, numbers)

    def value(self, stimulus: Stimulus) -> str:
        return self.spellings.get(_raw(stimulus, self.tag), "")


def tag_names(trials: Sequence[Trial]) -> dict[str, str]:
    """Each tag by its name in a report."""
    factors = _factor_names(trials)
    tags = dict.fromkeys(tag for trial in trials for tag, _ in trial.stimulus.tags)
    return {_shown(tag, factors): tag for tag in tags} | {LENGTH: ""}


def narrowed(trials: Sequence[Trial | Probe], where: Where) -> list[Trial | Probe]:
    """A key that is given twice takes either value. Different keys must all hold."""
    if not where:
        return list(trials)
    factors, names = _factor_names(trials), model_names(each.model for each in trials)
    kept = [(each, _values(each, factors, names[each.model.key])) for each in trials]
    for key in dict.fromkeys(key.strip().casefold() for key, _ in where):
        wanted = {plain(value) for name, value in where if name.strip().casefold() == key}
        if not (met := dict.fromkeys(values[key][0] for _, values in kept if key in values)):
            keys = (name for _, values in kept for name in values)
            raise SemdecError(f"no trial has “{one_line(key, 40)}”: choose from {listed(keys)}")
        kept = [each for each in kept if wanted & {*map(plain, each[1].get(key, ()))}]
        if not kept:
            raise SemdecError(f"no trial has that {one_line(key, 40)}: there are {listed(met)}")
    return [each for each, _ in kept]


def _factor_names(trials: Sequence[Trial | Probe]) -> set[str]:
    models = {each.model.key: each.model for each in trials}.values()
    settings = (name for model in models for name in (*model.settings, *flat(model.params)))
    return {name.casefold() for name in (*DESIGN, THINKING, *settings)}


def _shown(tag: str, factors: Container[str]) -> str:
    """An earlier release took any column for a tag, and such a one must not pose as a factor."""
    return f"tag:{tag}" if plain(tag) in factors else tag


def _raw(stimulus: Stimulus, tag: str) -> str:
    return dict(stimulus.tags).get(tag, "").strip() if tag else str(stimulus.length)


def _numbers(name: str, values: Sequence[str]) -> dict[str, float]:
    """One decimal mark must serve the whole column, and leave no doubt."""
    texts = {value: plain(value).replace("−", "-") for value in values}
    if not all(any(re.fullmatch(form, t) for form in _NUMBER.values()) for t in texts.values()):
        return {}
    readings = {
        mark: {
            value: float(re.sub(rf"[^-+\de{mark}]", "", text).replace(",", "."))
            for value, text in texts.items()
        }
        for mark, form in _NUMBER.items()
        if all(re.fullmatch(form, text) for text in texts.values())
    }
    if len(readings) == 1:
        return readings.popitem()[1]
    marked = [value for value, text in texts.items() if re.search("[.,]", text)]
    if readings:
        # 1,200 beside 950 is a whole number, and 1.250 beside 2 is not. The reverse is in doubt.
        large = min((abs(n) for v, n in readings["."].items() if v not in marked), default=0) >= 100
        has_commas = any("," in value for value in marked)
        if not marked or (large and has_commas) or not (large or has_commas):
            return readings["."]
    raise SemdecError(
        f"the tag “{one_line(name, 40)}” has numbers that can be read in two ways, such as "
        f"“{one_line('” and “'.join(marked[:2]), 60)}”: write them with a "
        "decimal point and no mark between thousands"
    )


def _values(
    trial: Trial | Probe, factors: Container[str], model_name: str
) -> dict[str, tuple[str, ...]]:
    prompt = trial.prompt if isinstance(trial, Probe) else trial.slot.prompt
    stimulus, model = trial.stimulus, trial.model
    own = flat(model.params) | model.settings
    own |= {LENGTH: str(stimulus.length), LEVEL: stimulus.level}
    own |= {CONDITION: stimulus.condition, WORDING: prompt.wording}
    calculation = stimulus.calculation
    own |= {OPERATION: calculation.operation, TERMS: str(len(calculation.terms))}
    if isinstance(trial, Trial):
        own[DRAWS] = "fresh" if trial.slot.fresh else "fixed"
    own |= {_shown(tag, factors): value for tag, value in stimulus.tags}
    values: dict[str, tuple[str, ...]] = {key.casefold(): (value,) for key, value in own.items()}
    return values | {MODEL: (model_name, model.name, model.base)}


def plain(value: str) -> str:
    return " ".join(composed(value).casefold().split()).removesuffix(".0")


def listed(names: Iterable[str]) -> str:
    return one_line(", ".join(dict.fromkeys(names)), 300)
