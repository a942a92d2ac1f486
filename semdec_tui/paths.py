"""Where presets, config, sessions and models live."""

import os
from pathlib import Path

import platformdirs

_APP = "semdec-tui"
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the shipped files inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

SHIPPED_PRESETS = _SHIPPED / "presets"
# By name, because a checkout's folder also holds the user's own sessions.
_RECORDINGS = (
    "short-smollm3.toml",
    "thinking-smollm3.toml",
    "short-smollm2.toml",
    "paper-smollm3.toml",
    "ladder-smollm3.toml",
    "france-smollm3.toml",
    "probe-smollm3.toml",
    "hunt-smollm2.toml",
    "deceived.toml",
    "paper-smollm2.toml",
    "controls-smollm2.toml",
)


def shipped_recordings() -> list[Path]:
    """The first is the one that a first launch offers."""
    return [path for name in _RECORDINGS if (path := _SHIPPED / "sessions" / name).exists()]


def locate(path: Path) -> Path:
    """A session file itself, or else the shipped recording of that name."""
    shipped = (each for each in shipped_recordings() if str(path) in (each.name, each.stem))
    return path if os.path.lexists(path) else next(shipped, path)


def config_file() -> Path:
    usual = (_home() or platformdirs.user_config_path(_APP)) / "config.toml"
    return _variable("SEMDEC_TUI_CONFIG") or usual


def data_dir() -> Path:
    return _home() or platformdirs.user_data_path(_APP)


def cache_dir() -> Path:
    return home / "cache" if (home := _home()) else platformdirs.user_cache_path(_APP)


def models_dir() -> Path:
    return _variable("SEMDEC_TUI_MODELS") or cache_dir() / "models"


def user_presets_dir() -> Path:
    return data_dir() / "presets"


def user_wordings_dir() -> Path:
    return data_dir() / "wordings"


def crash_log() -> Path:
    return data_dir() / "crashes.log"


def sessions_dir(chosen: Path | None = None) -> Path:
    if chosen is not None:
        return chosen
    return Path("sessions") if os.path.isdir("sessions") else data_dir() / "sessions"


def _home() -> Path | None:
    """One folder for everything, in place of the system's usual ones."""
    return _variable("SEMDEC_TUI_HOME")


def _variable(name: str) -> Path | None:
    return Path(value).expanduser() if (value := os.environ.get(name)) else None
