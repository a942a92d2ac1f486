"""From what a notebook passes to what a command's flags would be. The specs check the types."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.wording import Wording
from semdec_tui.store.presets.entries import stimulus_from, wording_from
from semdec_tui.store.presets.formats import preset_from_rows
from semdec_tui.store.validate import validated

File = str | os.PathLike[str]
Names = str | Iterable[str]
Stimuli = File | Stimulus | Iterable[Stimulus | str | Mapping[str, Any]]  # or a DataFrame
OneWording = File | Mapping[str, Any]
AnyWordings = OneWording | Iterable[OneWording]

_FLAGS = {"models": "model", "wordings": "wording", "params": "param"}
_REPEATABLE = ("model", "level", "length", "operation", "follow_up", "after")
_NAMES_A_PRESET = re.compile(r"[\w-]+|.*\.[a-z]{3,5}|\S*[/\\]\S*", re.ASCII | re.IGNORECASE)


def as_flags(arguments: Mapping[str, Any]) -> dict[str, object]:
    flags: dict[str, object] = {}
    for name, value in arguments.items():
        flag = _FLAGS.get(name, name)
        if value is None:
            continue
        if flag == "stimuli":
            flags["preset"] = _preset(value)
        elif flag == "wording":
            flags[flag] = [as_wording(each, place) for place, each in enumerate(several(value))]
        elif flag == "vary":
            flags[flag] = [_axis(*each) for each in validated(value, dict[str, Any], name).items()]
        else:
            flags[flag] = several(value) if flag in _REPEATABLE else plain(value)
    return flags


def several(value: Any) -> list[Any]:
    """One value will do wherever several are taken."""
    if value is None:
        return []
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [plain(value)]
    return list(map(plain, value))


def plain(value: Any) -> Any:
    """Python's own number or text, for one of NumPy's or a path."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    return int(value) if isinstance(value, Integral) else float(value)


def as_stimulus(given: object) -> Stimulus:
    if isinstance(given, Stimulus):
        return given
    if not isinstance(given, str):
        raise SemdecError("a stimulus must be a sentence or a Stimulus")
    return stimulus_from({"sentence": given})


def as_wording(given: object, place: int = 0) -> str | Wording:
    """A name or a file stays as it is. A dict has the keys of a wording's file."""
    if isinstance(given, Mapping):
        return wording_from({"name": f"custom-{place + 1}" if place else CUSTOM, **given})
    return validated(plain(given), str, "wording")


def _preset(stimuli: Any) -> str | Preset:
    is_data_frame = hasattr(stimuli, "columns") and hasattr(stimuli, "to_dict")
    items = stimuli.to_dict("records") if is_data_frame else several(stimuli)
    match items:
        case []:
            raise SemdecError("stimuli is empty: give a preset, sentences, dicts or a DataFrame")
        case [str(name)] if os.path.lexists(name) or _NAMES_A_PRESET.fullmatch(name):
            return name
    if any(isinstance(item, Mapping) for item in items):
        rows = [{"sentence": item} if isinstance(item, str) else item for item in items]
        return preset_from_rows(validated(rows, list[dict[Any, Any]], "stimuli"))
    return Preset(CUSTOM, tuple(map(as_stimulus, items)))


def _axis(key: str, values: object) -> str:
    return f"{key}={','.join(json.dumps(value, default=str) for value in several(values))}"
