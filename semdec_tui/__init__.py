"""Semantic deception in language models. The names in `__all__` are the public Python API."""

import importlib
from typing import TYPE_CHECKING

from semdec_tui.errors import SemdecError
from semdec_tui.version import __version__

if TYPE_CHECKING:
    from semdec_tui.api.reading import load, report
    from semdec_tui.api.sending import hunt, ladder, probe, run
    from semdec_tui.api.stimuli import grade, prompt, stimulus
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
    if name in __all__:
        for part in ("stimuli", "reading", "sending"):
            module = importlib.import_module(f"semdec_tui.api.{part}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
