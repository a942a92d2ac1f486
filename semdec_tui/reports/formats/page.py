"""A report as one HTML page, and the templates that both web pages are made of."""

import base64
import hashlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import jinja2

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import LEVELS, PLAIN_LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.report import Entry, Prose, Report, ReportTable
from semdec_tui.reports.trial_view import Part, TrialView
from semdec_tui.stats.cells import Series, sort_into_series
from semdec_tui.stats.paper_counts import CITATION
from semdec_tui.terminal.lines import Link
from semdec_tui.terminal.look import LOOKS
from semdec_tui.terminal.probe_words import role, sureness
from semdec_tui.text import count, percent, printable, repair

# In rem. A style cannot ask whether a table overflows, so each is told which of these it needs.
_TABLE_WIDTHS = (16, 19, 22, 26, 32, 42, 52, 61)
_SMALL = 0.8  # the size of a column's name, and of an interval, beside that of a number


class _Links:
    """The counts on the page so far. Their anchors are numbers, since ids come from the file."""

    def __init__(self) -> None:
        self.anchors: dict[tuple[str, tuple[str, ...]], str] = {}
        self.trials: dict[str, tuple[Trial, set[str]]] = {}  # each with the anchors that open it

    @property
    def first_replies(self) -> int:
        return sum(trial.earlier is None for trial, _ in self.trials.values())

    def anchor(self, link: Link) -> str:
        key = link.title, tuple(trial.id for trial in link.group.trials)
        anchor = self.anchors.setdefault(key, f"c{len(self.anchors)}")
        for trial in link.group.trials:
            self.trials.setdefault(trial.id, (trial, set()))[1].add(anchor)
        return anchor


def render(report: Report) -> str:
    results = report.results
    follow_ups: dict[str, list[Trial]] = {}  # by their first reply
    for follow_up in results.follow_ups:
        follow_ups.setdefault(follow_up.exchange[0].id, []).append(follow_up)
    return filled(
        "report.html",
        report=report,
        findings=_opening_findings(report),
        # A count can also open trials that are in no series, such as those of a search.
        names=names_by_trial([*sort_into_series(results.merged.trials), *results.series]),
        follow_ups=follow_ups,
        links=_Links(),
        Link=Link,
        room_needed=_room_needed,
        is_unsure=lambda trial: trial.unsure,
        is_cut_off=lambda trial: trial.status is Status.CUT_OFF,
    )


def names_by_trial(every_series: Sequence[Series]) -> dict[str, str]:
    return {trial.id: series.name for series in every_series for trial in series.trials.trials}


def _opening_findings(report: Report) -> Prose | None:
    """They stand under the title, where a phone shows them at once."""
    first = report.sections[0].blocks[0] if report.sections else None
    return first if isinstance(first, Prose) and first.tight else None


def _room_needed(table: ReportTable) -> int:
    """With its words wrapped, and each interval under its number. It errs on the wide side."""

    def letters(entry: Entry, is_label: bool) -> float:
        if is_label:  # a long one is worth a few lines, and not a line for each word
            return max([min(len(entry.text), 14), *map(len, entry.text.split())])
        return max(len(f"{entry.count} {entry.text}".strip()), _SMALL * len(entry.interval))

    rows = [row for panel in table.panels for row in panel.rows]
    needed = 0.0
    for column, name in enumerate(table.columns):
        words = [_SMALL * len(word) for word in name.split()]
        cells = [letters(row[column], column < table.labels) for row in rows if column < len(row)]
        needed += 0.5 + 0.56 * max(words + cells, default=0)
    if needed > 32:  # which only a screen with larger type and margins has room for
        needed *= 1.25
    return next((width for width in _TABLE_WIDTHS if width >= needed), _TABLE_WIDTHS[-1])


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
    environment.globals |= {
        "TABLE_WIDTHS": _TABLE_WIDTHS,
        "view_of": TrialView,
        "highlighted": _highlighted,
    }
    environment.filters["sha256"] = _sha256
    return repair(environment.get_template(template).render(values))


def styled_pieces(text: str, marks: Sequence[tuple[int, int, str]]) -> list[tuple[str, str]]:
    """The text, less the blank lines around it, in pieces that each have their classes."""
    first, last = len(text) - len(text.lstrip("\r\n")), len(text.rstrip())
    cuts = {first, last, *(at for mark in marks for at in mark[:2] if first < at < last)}
    return [
        (text[start:end], " ".join(classes for a, b, classes in marks if a <= start < b))
        for start, end in pairwise(sorted(cuts) if first < last else ())
    ]


def _highlighted(part: Part) -> list[tuple[str, str]]:
    marks = [(*each.span, f"evidence {each.tint}") for each in part.highlights]
    return styled_pieces(part.text, marks)


def _visible(value: object) -> object:
    """Markup is a subclass of str, and its text has passed through here already."""
    return printable(value.replace("\r\n", "\n")) if type(value) is str else value


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
