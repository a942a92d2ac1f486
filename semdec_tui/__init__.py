"""Semantic deception in language models. The names in `__all__` are the public Python API."""

import importlib
from typing import TYPE_CHECKING

from semdec_tui.errors import SemdecError
from semdec_tui.version import __version__

if TYPE_CHECKING:
    from semdec_tui.api import grade, hunt, ladder, load, probe, prompt, report, run, stimulus
    from semdec_tui.experiment.stimulus import Stimulus
    from semdec_tui.experiment.verdict import Grade

__all__ = [
    "Grade",
    "SemdecError",
    "Stimulus",
    "__version__",
    "grade",
    "hunt",
    "ladder",
    "load",
    "probe",
    "prompt",
    "report",
    "run",
    "stimulus",
]


def __getattr__(name: str) -> object:
    # On first use, so that a command or an embedded server does not pay for the whole package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("semdec_tui.api"), name)
