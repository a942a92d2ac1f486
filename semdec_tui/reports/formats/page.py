"""A report as one HTML page that holds its figures and responses, and no script."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

import jinja2

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.entries import place
from semdec_tui.reports.formats.pictures import pictures
from semdec_tui.reports.report import Chart, Report, ReportTable
from semdec_tui.stats.cells import Group
from semdec_tui.terminal.lines import Link
from semdec_tui.terminal.look import LOOKS
from semdec_tui.text import printable

_ORDER = [*Verdict, None]


class _Shelf(NamedTuple):
    """The responses of one cell."""

    title: str
    group: Group
    trials: list[Trial]


def render(report: Report) -> str:
    shelves = list(_shelves(report))
    # Anchors are numbers, because a trial's id comes from the file.
    numbers = {t.id: n for n, t in enumerate(t for shelf in shelves for t in shelf.trials)}

    def anchor(link: Link) -> str:
        return f"t{min(numbers[trial.id] for trial in link.group.trials)}"

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semdec_tui.reports.formats", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"anchor": anchor, "svg": _svg, "visible": _visible}
    environment.tests |= {
        "table": lambda block: isinstance(block, ReportTable),
        "chart": lambda block: isinstance(block, Chart),
    }
    template = environment.get_template("page.html")
    return template.render(report=report, shelves=shelves, numbers=numbers, looks=LOOKS)


def _shelves(report: Report) -> Iterator[_Shelf]:
    for series in report.results.series:
        for condition, level, cell in series.every_cell():
            control = "" if condition is Condition.SENTENCE else f" · {condition}"
            # By verdict, so that a count's link lands on a run of what it counts.
            trials = [trial for group in cell.by_sentence.values() for trial in group.trials]
            trials.sort(key=lambda trial: _ORDER.index(trial.verdict))
            yield _Shelf(place(series.name, level) + control, cell, trials)


def _svg(chart: Chart) -> str:
    # As an image, an SVG can neither run a script nor clash with the ids of another.
    [picture] = pictures(chart, ["svg"])
    return "data:image/svg+xml;base64," + base64.b64encode(picture).decode()


def _visible(text: str) -> str:
    return printable(text.replace("\r\n", "\n"))
