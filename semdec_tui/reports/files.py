"""Choosing a format, and writing a report or its figures to disk."""

import importlib
import os
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind
from semdec_tui.reports.formats import latex
from semdec_tui.reports.report import Chart, Report
from semdec_tui.reports.saving import Purpose
from semdec_tui.store.whole_file import write_whole
from semdec_tui.text import repair

Save = Callable[[Path, bytes, Purpose], None]

_PICTURES = ("svg", "png", "pdf")
_EXTENSIONS = {
    ".json": "json",
    ".csv": "csv",
    ".md": "md",
    ".markdown": "md",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
}
# Loaded by name, so that only the page pays for Jinja and matplotlib.
_RENDERERS = {
    "table": ("lines.report", "render"),
    "json": ("formats.data", "render_json"),
    "csv": ("formats.data", "render_csv"),
    "md": ("formats.markdown", "render"),
    "latex": ("formats.latex", "render"),
    "html": ("formats.page", "render"),
}
_STAMPS = {
    Kind.SELECTION: "Includes a selection of trials, which is no fair sample.",
    Kind.IMPORTED: "Includes imported responses.",
}


def format_for(path: Path | None) -> str:
    extension = path.suffix.lower() if path else ""
    if extension[1:] in _PICTURES:
        raise SemdecError(
            f"a report is not a {extension} file: --figures DIR saves the figures as SVG, PNG "
            "and PDF, and --out takes .html, .md, .tex, .json, .csv or .txt"
        )
    return _EXTENSIONS.get(extension, "table")


def render(report: Report, format: str) -> str:
    module, function = _RENDERERS[format]
    renderer = getattr(importlib.import_module(f"semdec_tui.reports.{module}"), function)
    return repair(renderer(report))


def save_figures(
    report: Report, folder: Path, titled: bool, save: Save, progress: Callable[[str], None]
) -> list[Chart]:
    from semdec_tui.reports.formats.pictures import pages, pictures

    # A figure travels without its report, so it says for itself what it was made from.
    kinds = {session.kind for session in report.results.sessions}
    stamp = " ".join(text for kind, text in _STAMPS.items() if kind in kinds)
    charts = [page for chart in report.charts for page in pages(chart)]
    for number, chart in enumerate(charts, 1):
        progress(f"Figure {number} of {len(charts)}: {chart.name}")
        drawn = pictures(chart if titled else replace(chart, title=""), _PICTURES, stamp)
        for extension, picture in zip(_PICTURES, drawn, strict=True):
            save(folder / f"{chart.name}.{extension}", picture, "figure")
    return charts


def save_tables(report: Report, folder: Path, save: Save) -> list[Path]:
    tables = {folder / f"{name}.tex": text for name, text in latex.fragments(report)}
    for path, text in tables.items():
        save(path, repair(text).encode(), "table")
    return list(tables)


def save_new_page(page: str, name: str, folder: Path) -> Path:
    """Under a name that nothing in the folder has."""
    names = (f"{name}{f'-{number}' if number > 1 else ''}.html" for number in count(1))
    path = next(folder / each for each in names if not os.path.lexists(folder / each))
    write_whole(path, page.encode())
    return path
