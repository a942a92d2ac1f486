"""What sets the series of one model apart, so that only like is compared with like."""

from collections.abc import Iterator, Sequence
from itertools import product

from semdec_tui.experiment.settings import flat, is_about_thinking, thinking_in
from semdec_tui.stats.cells import Group, Series
from semdec_tui.text import one_line

MODEL, WORDING, DRAWS, THINKING = "model", "wording", "draws", "thinking"
UNSET = "unset"

Factors = dict[str, str]


def factors_of(series: Sequence[Series]) -> dict[Series, Factors]:
    """A setting that never varies within a model is part of that model, and no factor."""
    found: dict[Series, Factors] = {}
    for name, members in _models(series).items():
        settings = {each: _settings(each) for each in members}
        keys = dict.fromkeys(key for own in settings.values() for key in own)
        varied = [key for key in keys if len({own.get(key) for own in settings.values()}) > 1]
        for each, own in settings.items():
            found[each] = {key: own.get(key, UNSET) for key in varied}
            found[each] |= {MODEL: name, WORDING: each.wording, DRAWS: each.draws}
    return {each: found[each] for each in series}


def pairs(
    factors: dict[Series, Factors], factor: str, first: str, second: str
) -> Iterator[tuple[Series, Series]]:
    """Series that have these two values of a factor, and are the same in every other."""
    sides = ([s for s, own in factors.items() if own.get(factor) == v] for v in (first, second))
    return ((a, b) for a, b in product(*sides) if apart(factors[a], factors[b]) == [factor])


def apart(first: Factors, second: Factors) -> list[str]:
    return [key for key in first | second if first.get(key) != second.get(key)]


def _models(series: Sequence[Series]) -> dict[str, list[Series]]:
    """By name. Aliases for one model are that model, if their settings tell them apart."""
    served: dict[tuple[str, str], list[Series]] = {}
    for each in series:
        model = each.model
        requested = (model.requested or model.name).lower()
        twin = requested.removesuffix("-thinking") if model.provider == "local" else requested
        served.setdefault((model.provider, twin), []).append(each)
    models: dict[str, list[Series]] = {}
    for members in served.values():
        told = {(s.wording_id, s.draws, *sorted(_settings(s).items())) for s in members}
        alike = len(told) == len(members)
        for group in [members] if alike else _by(members):
            name = _name(group) if alike else group[0].model_name
            models[group[0].name if name in models else name] = group
    return models


def _by(series: Sequence[Series]) -> list[list[Series]]:
    keys = dict.fromkeys(each.model.key for each in series)
    return [[each for each in series if each.model.key == key] for key in keys]


def _name(members: Sequence[Series]) -> str:
    if len({each.model.key for each in members}) == 1:
        return members[0].model_name
    names = sorted({one_line(each.model.name).partition(" (")[0] for each in members}, key=len)
    shared = all(name.startswith(names[0]) for name in names)
    return names[0] if shared else one_line(members[0].model.requested)


def _settings(series: Series) -> Factors:
    params = series.model.params
    own = {key: one_line(v, 60) for key, v in flat(params).items() if not is_about_thinking(key)}
    return {THINKING: thinking_in(params) or _seen_to_think(series), **own}


def _seen_to_think(series: Series) -> str:
    answered = Group.pool(series.cells.values()).where(lambda trial: trial.answered)
    thought = answered.where(lambda t: t.reasoning.strip() or t.usage.get("reasoning_tokens"))
    return "on" if 2 * len(thought.trials) > len(answered.trials) else "off"
