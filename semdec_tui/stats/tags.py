"""A preset's own columns: split a report by one, or narrow it by those and by settings."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.text import composed, one_line

Where = Sequence[tuple[str, str]]

# By decimal mark. The other mark, a space or an apostrophe may stand between thousands.
_NUMBER = {
    mark: rf"[-+]?(?=.*\d)([1-9]\d{{0,2}}([{other} '’]\d{{3}})+|\d*)([{mark}]\d+)?(e[-+]?\d\d?)?"
    for mark, other in (".,", ",.")
}


class Column(NamedTuple):
    """A tag, read as a whole. Values that mean the same take the spelling that came first."""

    name: str
    spellings: dict[str, str]
    numbers: dict[str, float]  # empty unless every value is one

    @classmethod
    def read(cls, typed: str, stimuli: Sequence[Stimulus]) -> "Column":
        """A sentence's length counts as a tag."""
        names = [*dict.fromkeys(name for each in stimuli for name, _ in each.tags), "length"]
        matches = sorted((n for n in names if _plain(n) == _plain(typed)), key=lambda n: n != typed)
        if not matches:
            shown = one_line(typed, 40)
            raise SemdecError(f"no sentence has the tag “{shown}”: there are {_listed(names)}")
        values = [*filter(None, dict.fromkeys(each.tag(matches[0]) for each in stimuli))]
        numbers, firsts = _numbers(matches[0], values), dict[object, str]()
        spellings = {v: firsts.setdefault(numbers.get(v, _plain(v)), v) for v in values}
        return cls(matches[0], spellings, numbers)

    def value(self, stimulus: Stimulus) -> str:
        return self.spellings.get(stimulus.tag(self.name), "")


def narrowed(trials: Sequence[Trial | Probe], where: Where) -> list[Trial | Probe]:
    """A key that is given twice takes either value. Different keys must all hold."""
    kept = list(trials)
    for key in dict.fromkeys(key.strip().casefold() for key, _ in where):
        wanted = {_plain(value) for name, value in where if name.strip().casefold() == key}
        values = [_values(trial).get(key, ()) for trial in kept]
        if not (met := dict.fromkeys(own[0] for own in values if own)):
            keys = (name for trial in kept for name in _values(trial))
            raise SemdecError(f"no trial has “{one_line(key, 40)}”: choose from {_listed(keys)}")
        kept = [t for t, own in zip(kept, values, strict=True) if wanted & {*map(_plain, own)}]
        if not kept:
            raise SemdecError(f"no trial has that {one_line(key, 40)}: there are {_listed(met)}")
    return kept


def _numbers(name: str, values: Sequence[str]) -> dict[str, float]:
    """One decimal mark must serve the whole column, and leave no doubt."""
    texts = {value: _plain(value).replace("−", "-") for value in values}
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
        if not marked or large == any("," in value for value in marked):
            return readings["."]
    raise SemdecError(
        f"the tag “{one_line(name, 40)}” has numbers that can be read in two ways, such as "
        f"“{one_line('” and “'.join(marked[:2]), 60)}”: write them with a "
        "decimal point and no mark between thousands"
    )


def _values(trial: Trial | Probe) -> dict[str, tuple[str, ...]]:
    prompt = trial.prompt if isinstance(trial, Probe) else trial.slot.prompt
    stimulus, model = trial.stimulus, trial.model
    own = flat(model.params) | {"length": str(stimulus.length), "level": stimulus.level}
    own |= {"condition": stimulus.condition, "wording": prompt.wording}
    own |= {"thinking": model.thinking} if model.thinking else {}
    calculation = stimulus.calculation
    own |= {"operation": calculation.operation, "terms": str(len(calculation.terms))}
    values: dict[str, tuple[str, ...]] = {"model": (model.name, model.base)}
    return values | {key.casefold(): (value,) for key, value in (*own.items(), *stimulus.tags)}


def _plain(value: str) -> str:
    return " ".join(composed(value).casefold().split()).removesuffix(".0")


def _listed(names: Iterable[str]) -> str:
    return one_line(", ".join(dict.fromkeys(names)), 300)
