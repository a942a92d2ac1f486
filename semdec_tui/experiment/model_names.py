"""One name for each model of a report, which says what tells it from the others."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.settings import flat
from semdec_tui.text import one_line


def model_names(models: Iterable[Model]) -> dict[str, str]:
    """Distinct names, by `Model.key`. A model that went by several names takes its first."""
    first: dict[str, Model] = {}
    for model in models:
        first.setdefault(model.key, model)
    every = list(first.values())
    return dict(zip(first, distinct(_name(model, every) for model in every), strict=True))


def base_names(models: Iterable[Model]) -> dict[str, str]:
    """Distinct names, by `Model.base_key`, for where the settings are shown apart."""
    variants: dict[str, dict[str, Model]] = {}
    for model in models:
        variants.setdefault(model.base_key, {}).setdefault(model.key, model)
    plain = []
    for first, *others in (each.values() for each in variants.values()):
        shared = all(other.base == first.base for other in others)
        name = first.base if shared else first.full_name
        plain.append(replace(first, name=name, base=name, params={}))
    return model_names(plain)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken: dict[str, None] = {}
    for name in names:
        numbered, number = name, 1
        while numbered in taken:
            number += 1
            numbered = f"{name} #{number}"
        taken[numbered] = None
    return list(taken)


def _name(model: Model, every: Sequence[Model]) -> str:
    # An alias is the user's own word for what tells a model apart, so it needs nothing added.
    is_alias = model.base not in (model.full_name, model.served)
    relatives = [
        other
        for other in every
        if other.base == model.base or (other.base_key == model.base_key and not is_alias)
    ]
    if len(relatives) == 1:
        return one_line(model.name)
    as_asked = Counter(frozenset(_as_asked(each).items()) for each in relatives)
    facts = _as_asked if max(as_asked.values()) == 1 else _as_sent
    differences = ", ".join(_differences(model, relatives, facts))
    return one_line(f"{model.base} ({differences})" if differences else model.base)


def _differences(
    model: Model, relatives: Sequence[Model], facts: Callable[[Model], dict[str, str]]
) -> list[str]:
    theirs = [facts(each) for each in relatives]
    return [
        f"{key}={one_line(value, 60)}"
        for key, value in facts(model).items()
        if value and any(other.get(key) != value for other in theirs)
    ]


def _as_asked(model: Model) -> dict[str, str]:
    return _whereabouts(model) | model.settings


def _as_sent(model: Model) -> dict[str, str]:
    return _whereabouts(model) | flat(model.as_sent)


def _whereabouts(model: Model) -> dict[str, str]:
    server = model.server.partition("://")[2].removesuffix("/v1")
    return {"provider": model.provider, "model": model.served, "server": server}
