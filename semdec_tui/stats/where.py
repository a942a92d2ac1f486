"""Narrow a report to the trials with certain tags, levels, models or settings."""

from collections.abc import Iterable, Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.settings import flat, thinking_in
from semdec_tui.experiment.trial import Trial
from semdec_tui.text import one_line

Where = Sequence[tuple[str, str]]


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


def tag_names(trials: Iterable[Trial]) -> list[str]:
    return list(dict.fromkeys(name for trial in trials for name, _ in trial.stimulus.tags))


def find_tag(trials: Iterable[Trial], typed: str) -> str:
    """As the preset spells it. A sentence's length counts as a tag."""
    names = [*tag_names(trials), "length"]
    for name in sorted(names, key=lambda name: name != typed):
        if name.casefold() == typed.strip().casefold():
            return name
    raise SemdecError(
        f"no sentence has the tag “{one_line(typed, 40)}”: there are {_listed(names)}"
    )


def _values(trial: Trial | Probe) -> dict[str, tuple[str, ...]]:
    prompt = trial.prompt if isinstance(trial, Probe) else trial.slot.prompt
    stimulus, model = trial.stimulus, trial.model
    own = flat(model.params) | {"length": str(stimulus.length), "level": stimulus.level}
    own |= {"condition": stimulus.condition, "wording": prompt.wording}
    own |= {"thinking": word} if (word := thinking_in(model.params)) else {}
    values: dict[str, tuple[str, ...]] = {"model": (model.name, model.name.partition(" (")[0])}
    return values | {key.casefold(): (value,) for key, value in (*own.items(), *stimulus.tags)}


def _plain(value: str) -> str:
    return value.strip().casefold().removesuffix(".0")


def _listed(names: Iterable[str]) -> str:
    return one_line(", ".join(dict.fromkeys(names)), 300)
