"""The Results screen: a report to move about in."""

from semdec_tui.tui.results.screen import ResultsScreen

__all__ = ["ResultsScreen"]
