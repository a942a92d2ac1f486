"""Names for series: each one model, with its settings, under one design."""

from collections.abc import Iterable

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.model_names import distinct, model_names
from semdec_tui.experiment.trial import SeriesKey, Slot
from semdec_tui.text import one_line


def series_names(slots: Iterable[Slot], others: Iterable[Model] = ()) -> dict[SeriesKey, str]:
    """The model's name, with only what tells this design from its others added.

    The name also tells the model from the `others` that it is shown beside.
    """
    series: dict[SeriesKey, Slot] = {}
    for slot in slots:
        series.setdefault(slot.series, slot)
    models = model_names([*others, *(slot.model for slot in series.values())])
    wordings = wording_names(series.values())
    tasks = {(key.operation, key.terms) for key in series}
    names = []
    for key in series:
        traits = []
        if len({each.wording_id for each in series if each.model_key == key.model_key}) > 1:
            traits.append(wordings[key.wording_id])
        if key.fresh and key._replace(fresh=False) in series:
            traits.append("fresh draws")
        if len(dict(tasks)) > 1:
            traits.append(key.operation.value)
        if len(tasks) > len(dict(tasks)):
            traits.append(f"{key.terms} terms")
        names.append(qualified(models[key.model_key], traits))
    return dict(zip(series, distinct(names), strict=True))


def wording_names(slots: Iterable[Slot]) -> dict[str, str]:
    """Distinct names by wording id: two presets may give one name to different texts."""
    names = {slot.prompt.wording_id: slot.prompt.wording for slot in slots}
    shown = [one_line(name) or "unknown wording" for name in names.values()]
    return dict(zip(names, distinct(shown), strict=True))


def qualified(name: str, traits: Iterable[str]) -> str:
    listed = ", ".join(traits)
    return f"{name} ({listed})" if listed else name
