"""Names for series: each one model, with its parameters, under one design."""

from collections.abc import Iterable, Sequence

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.trial import SeriesKey, Slot
from semdec_tui.text import one_line


def series_names(slots: Iterable[Slot]) -> dict[SeriesKey, str]:
    """The model's plain name, with only what tells it from its namesakes added."""
    series = {slot.series: slot for slot in slots}
    traits = _traits([slot.model for slot in series.values()])
    wordings = wording_names(series.values())
    wordings_of: dict[str, set[str]] = {}
    for slot in series.values():
        wordings_of.setdefault(one_line(slot.model.name), set()).add(slot.prompt.wording_id)
    names, tasks = [], {(key.operation, key.terms) for key in series}
    for key, slot in series.items():
        name = one_line(slot.model.name)
        wording = [wordings[key.wording_id]] if len(wordings_of[name]) > 1 else []
        draws = ["fresh draws"] if key.fresh and key._replace(fresh=False) in series else []
        task = [key.operation.value] if len({operation for operation, _ in tasks}) > 1 else []
        task += [f"{key.terms} terms"] if len(tasks) > len(dict(tasks)) else []
        names.append(_qualified(name, traits[key.model_key] + wording + draws + task))
    return dict(zip(series, _distinct(names), strict=True))


def model_names(models: Iterable[Model]) -> dict[str, str]:
    """Distinct names by model key, for where the wording is shown apart."""
    by_key = {model.key: model for model in models}
    traits = _traits(list(by_key.values()))
    names = [_qualified(one_line(model.name), traits[key]) for key, model in by_key.items()]
    return dict(zip(by_key, _distinct(names), strict=True))


def wording_names(slots: Iterable[Slot]) -> dict[str, str]:
    """Distinct names by wording id: two presets may give one name to different texts."""
    names = {slot.prompt.wording_id: slot.prompt.wording for slot in slots}
    shown = [one_line(name) or "unknown wording" for name in names.values()]
    return dict(zip(names, _distinct(shown), strict=True))


def _traits(models: Sequence[Model]) -> dict[str, list[str]]:
    """By model key, the settings in which each model differs from others of its name."""
    namesakes: dict[str, dict[str, dict[str, str]]] = {}
    for model in models:
        own = {"provider": model.provider, "model": model.requested} | flat(model.params)
        namesakes.setdefault(one_line(model.name), {})[model.key] = own
    return {
        key: [
            one_line(f"{name.rpartition('.')[2]}={value}", 40)
            for name, value in own.items()
            if value and any(other.get(name) != value for other in group.values())
        ]
        for group in namesakes.values()
        for key, own in group.items()
    }


def _qualified(name: str, traits: Sequence[str]) -> str:
    return f"{name} ({', '.join(traits)})" if traits else name


def _distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        numbered, number = name, 1
        while numbered in taken:
            number += 1
            numbered = f"{name} #{number}"
        taken[numbered] = None
    return list(taken)
