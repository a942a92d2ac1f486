"""The Python API. These names are also at the top of the package."""

from semdec_tui.api.reading import load, report
from semdec_tui.api.sending import hunt, ladder, probe, run
from semdec_tui.api.stimuli import grade, prompt, stimulus

__all__ = ["grade", "hunt", "ladder", "load", "probe", "prompt", "report", "run", "stimulus"]
