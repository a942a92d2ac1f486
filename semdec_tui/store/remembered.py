"""What the app remembers between launches. Losing it costs a few keys, so nothing here fails."""

import contextlib
from collections.abc import Iterable

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.store.presets.files import as_toml, load_preset
from semdec_tui.store.whole_file import write_whole
from semdec_tui.text import repair

_MODELS, _THEME, _SENTENCES = "last-models.txt", "theme.txt", "typed-sentences.toml"


def last_models() -> list[str]:
    return _read(_MODELS).splitlines()


def remember_models(names: Iterable[str]) -> None:
    _write(_MODELS, "\n".join(names))


def light_theme() -> bool:
    return _read(_THEME).strip() == "light"


def remember_theme(light: bool) -> None:
    _write(_THEME, "light" if light else "dark")


def typed_sentences() -> tuple[Stimulus, ...]:
    with contextlib.suppress(SemdecError):
        return load_preset(str(paths.data_dir() / _SENTENCES)).stimuli
    return ()


def remember_sentences(stimuli: Iterable[Stimulus]) -> None:
    with contextlib.suppress(SemdecError):
        _write(_SENTENCES, "\n".join(map(as_toml, stimuli)))


def _read(name: str) -> str:
    with contextlib.suppress(OSError, UnicodeError):
        return (paths.data_dir() / name).read_text("utf-8")
    return ""


def _write(name: str, text: str) -> None:
    with contextlib.suppress(SemdecError):
        write_whole(paths.data_dir() / name, repair(text).encode())
