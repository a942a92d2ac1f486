"""The models that were last chosen in the app. Losing them costs a few keys, so nothing fails."""

import contextlib
from collections.abc import Iterable

from semdec_tui import paths

_NAME = "last-models.txt"


def last_models() -> list[str]:
    with contextlib.suppress(OSError, UnicodeError):
        return (paths.data_dir() / _NAME).read_text("utf-8").splitlines()
    return []


def remember_models(names: Iterable[str]) -> None:
    with contextlib.suppress(OSError, UnicodeError):
        paths.data_dir().mkdir(parents=True, exist_ok=True)
        (paths.data_dir() / _NAME).write_text("\n".join(names), "utf-8")
