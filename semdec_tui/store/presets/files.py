"""Find, load and add to presets: the shipped ones, the user's, and any file."""

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.store.presets.entries import stimulus_from
from semdec_tui.store.presets.formats import parse_preset
from semdec_tui.store.typed.file import read_text
from semdec_tui.store.whole_file import write_whole
from semdec_tui.text import composed, one_line, repair

# By name, because a checkout's folder may also hold the user's own presets.
SHIPPED = ("paper", "extended", "short", "ladder")
MAX_MEGABYTES = 10

_SUFFIXES = (".toml", ".csv", ".tsv", ".txt")
_SAFE_NAME = re.compile(r"\w(?:[\w -]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)


def preset_names() -> list[str]:
    """The shipped presets, then the user's."""
    return [*SHIPPED, *(path.stem for path in _user_presets().values())]


def load_preset(name_or_file: str) -> Preset:
    path = _locate(name_or_file)
    preset = parse_preset(_read(path), path)
    if not preset.stimuli:
        raise SemdecError(f"{path} has no sentences in it")
    return preset


def save_preset(name: str, stimuli: Sequence[Stimulus], *, new: bool = False) -> Path:
    """Add to the user's preset of that name. All that its file holds stays as it is."""
    return _add_to(_unused(_writable_path(name.strip()), new), stimuli)


def new_preset_path(name_or_file: str) -> Path:
    path = Path(name_or_file)
    if path.suffix.lower() != ".toml":
        return _unused(_writable_path(name_or_file.strip()))
    return _unused(path)


def write_preset(name_or_file: str, stimuli: Sequence[Stimulus]) -> Path:
    """A new one: among the user's, or in a TOML file of that name."""
    return _add_to(new_preset_path(name_or_file), stimuli)


def _unused(path: Path, required: bool = True) -> Path:
    if required and os.path.lexists(path):
        raise SemdecError(f"there is a preset “{path.stem}” already: choose another name")
    return path


def _add_to(path: Path, stimuli: Sequence[Stimulus]) -> Path:
    text = _read(path) if path.exists() else ""
    held = parse_preset(text, path).stimuli
    lacking = [stimulus for stimulus in dict.fromkeys(stimuli) if stimulus not in held]
    if not lacking:
        if not held:
            raise SemdecError("there is no stimulus to save")
        return path
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    added = repair(gap + "\n".join(map(as_toml, lacking)))
    try:
        parse_preset(text + added, path)
    except SemdecError as error:
        raise SemdecError(f"cannot add a [[stimulus]] to the preset, since then {error}") from error
    write_whole(path, (path.read_bytes() if text else b"") + added.encode())
    return path


def _read(path: Path) -> str:
    return composed(read_text(path, "a preset", MAX_MEGABYTES))


def _user_presets() -> dict[str, Path]:
    """By name without case, as on Windows and macOS. Of two with one name, the TOML file wins."""
    found: dict[str, Path] = {}
    for suffix in _SUFFIXES:
        for path in paths.user_presets_dir().glob("[!.]*"):
            if path.suffix.lower() == suffix and path.stem.casefold() not in SHIPPED:
                found.setdefault(path.stem.casefold(), path)
    return dict(sorted(found.items()))


def _locate(name_or_file: str) -> Path:
    name = name_or_file.strip().casefold()
    if name in SHIPPED:
        return paths.SHIPPED_PRESETS / f"{name}.toml"
    if own := _user_presets().get(name):
        return own
    path = Path(os.path.expanduser(name_or_file))  # noqa: PTH111 (Path's raises on "~nobody")
    if not name or not os.path.lexists(path):
        raise SemdecError(
            f"there is no preset or file named “{one_line(name_or_file, 200)}”: "
            f"the presets are {', '.join(preset_names())}"
        )
    return path


def require_safe_name(name: str, what: str) -> None:
    """It becomes the name of a file, on any system."""
    if not _SAFE_NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise SemdecError(
            f"“{one_line(name, 40)}” cannot name {what}: use up to 60 letters, digits, "
            "spaces, hyphens and underscores"
        )


def _writable_path(name: str) -> Path:
    if name.casefold() in SHIPPED:
        raise SemdecError(f"“{name}” is an included preset and stays as it is: choose another name")
    require_safe_name(name, "a preset")
    path = _user_presets().get(name.casefold(), paths.user_presets_dir() / f"{name}.toml")
    if path.suffix.lower() != ".toml":
        raise SemdecError(f"{path} has that name and is not TOML: choose another name")
    return path


def as_toml(stimulus: Stimulus) -> str:
    if stimulus.condition is not Condition.SENTENCE:
        raise SemdecError("a control is made from its sentence: save the sentence instead")
    calculation, symbols = stimulus.calculation.glyphs, stimulus.table.symbols
    entry: dict[str, Any] = {
        "level": stimulus.level,
        "sentence": stimulus.sentence,
        "calculation": calculation,
        "lures": list(stimulus.lures),
    }
    fillers = {glyph: symbol for glyph, symbol in symbols.items() if glyph not in calculation}
    # A sentence is easier to edit, but only a table can hold a symbol such as "a,b" or a row order.
    key, rows = "table", symbols
    with contextlib.suppress(SemdecError):
        if stimulus_from(entry | {"fillers": fillers}) == stimulus:
            key, rows = "fillers", fillers
    filled = {name: value for name, value in entry.items() if value}
    tables: dict[str, Mapping[str, object]] = {key: rows, "tags": dict(stimulus.tags)}
    lines = (f"{name} = {_inline(table)}\n" for name, table in tables.items() if table)
    return f"[[stimulus]]\n{tomli_w.dumps(filled)}{''.join(lines)}"


def _inline(table: Mapping[str, object]) -> str:
    pairs = (re.sub(r"\n *", " ", tomli_w.dumps({k: v}).strip()) for k, v in table.items())
    return f"{{ {', '.join(pairs)} }}"
