"""A report as one HTML page that holds its figures and responses, and no script."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

import jinja2

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.entries import place
from semdec_tui.reports.formats.pictures import pages, pictures
from semdec_tui.reports.report import Chart, Report, ReportTable
from semdec_tui.stats.cells import Group
from semdec_tui.terminal.lines import Link
from semdec_tui.terminal.look import LOOKS
from semdec_tui.text import printable

_ORDER = [*Verdict, None]


class _Responses(NamedTuple):
    """The responses of one cell."""

    title: str
    group: Group
    trials: list[Trial]


def render(report: Report) -> str:
    cells = list(_cells(report))
    # Anchors are numbers, because a trial's id comes from the file.
    numbers = {t.id: n for n, t in enumerate(t for cell in cells for t in cell.trials)}

    def anchor(link: Link) -> str:
        return f"t{min(numbers[trial.id] for trial in link.group.trials)}"

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semdec_tui.reports.formats", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"anchor": anchor, "svg": _svg, "pages": pages, "visible": _visible}
    environment.tests |= {
        "table": lambda block: isinstance(block, ReportTable),
        "chart": lambda block: isinstance(block, Chart),
    }
    template = environment.get_template("page.html")
    return template.render(report=report, cells=cells, numbers=numbers, looks=LOOKS)


def _cells(report: Report) -> Iterator[_Responses]:
    for series in report.results.series:
        for condition, level, cell in series.every_cell():
            control = "" if condition is Condition.SENTENCE else f" · {condition}"
            # By verdict, so that a count's link lands on a run of what it counts.
            trials = [trial for group in cell.by_sentence.values() for trial in group.trials]
            trials.sort(key=lambda trial: _ORDER.index(trial.verdict))
            yield _Responses(place(series.name, level) + control, cell, trials)


def _svg(chart: Chart) -> str:
    # As an image, an SVG can neither run a script nor clash with the ids of another.
    [picture] = pictures(chart, ["svg"])
    return "data:image/svg+xml;base64," + base64.b64encode(picture).decode()


def _visible(text: str) -> str:
    return printable(text.replace("\r\n", "\n"))
