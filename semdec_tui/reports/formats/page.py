"""A report as one HTML page with no script, and the templates that both web pages are made of."""

import base64
import hashlib
from typing import Any

import jinja2

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.report import Report
from semdec_tui.stats.paper_counts import CITATION
from semdec_tui.stats.series import series_names
from semdec_tui.terminal.lines import Link
from semdec_tui.terminal.look import LOOKS
from semdec_tui.terminal.probe_words import role, sureness
from semdec_tui.text import count, percent, printable, repair


class _Links:
    """The counts on the page so far. Their anchors are numbers, since ids come from the file."""

    def __init__(self) -> None:
        self.anchors: dict[tuple[str, tuple[str, ...]], str] = {}
        self.trials: dict[str, tuple[Trial, set[str]]] = {}  # each with the anchors that open it

    def anchor(self, link: Link) -> str:
        key = link.title, tuple(trial.id for trial in link.group.trials)
        anchor = self.anchors.setdefault(key, f"c{len(self.anchors)}")
        for trial in link.group.trials:
            self.trials.setdefault(trial.id, (trial, set()))[1].add(anchor)
        return anchor


def render(report: Report) -> str:
    return filled(
        "report.html",
        report=report,
        names=series_names(t.slot for each in report.results.sessions for t in each.trials),
        links=_Links(),
        Link=Link,
        is_unsure=lambda trial: trial.unsure,
        is_cut_off=lambda trial: trial.status is Status.CUT_OFF,
    )


def filled(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("semdec_tui.reports.formats", "templates"),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"Verdict": Verdict, "Condition": Condition, "LOOKS": LOOKS}
    environment.globals |= {"LEVELS": LEVELS, "PLAIN_LEVELS": PLAIN_LEVELS, "CITATION": CITATION}
    environment.globals |= {each.__name__: each for each in (count, percent, role, sureness)}
    environment.filters["sha256"] = _sha256
    return repair(environment.get_template(template).render(values))


def _visible(value: object) -> object:
    """Markup is a subclass of str, and its text has passed through here already."""
    return printable(value.replace("\r\n", "\n")) if type(value) is str else value


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
