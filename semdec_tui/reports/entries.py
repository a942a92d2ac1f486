"""Numbers as every format prints them."""

from collections.abc import Mapping, Sequence

from semdec_tui.experiment.stimulus import CUSTOM, LEVELS, Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.report import Entry, Mark, Panel
from semdec_tui.stats.cells import Group
from semdec_tui.stats.share import Estimate, Share
from semdec_tui.stats.significance import THRESHOLD
from semdec_tui.terminal.lines import Link
from semdec_tui.text import percent, percent_range

EMPTY = Entry("–")
OUTCOMES = {
    "RtC": (Verdict.RTC, Verdict.CRTC),
    "CRtC": (Verdict.CRTC,),
    "NA": (Verdict.NA,),
    "RtS": (Verdict.RTS,),
}


def share(value: Share, link: Link | None = None, *, with_n: bool = True) -> Entry:
    if not (estimate := value.estimate):
        return EMPTY
    count = f"{value.k}/{value.n}" if with_n else str(value.k)
    interval = percent_range(estimate.low, estimate.high)
    return Entry(percent(*value), count, interval, link=link)


def part(counted: Group, whole: Group, title: str) -> Entry:
    """A share, which opens exactly the trials that it counts."""
    return share(Share(len(counted.trials), len(whole.trials)), Link(title, counted))


def outcome(name: str, group: Group, title: str, *, with_n: bool = True) -> Entry:
    """One of the paper's four shares, which opens the trials that it counts."""
    counted = group.given(*OUTCOMES[name])
    value = Share(len(counted.trials), group.tally.n)
    return share(value, Link(f"{title} · {name}", counted), with_n=with_n)


def outcomes(group: Group, title: str) -> list[Entry]:
    """n, then the paper's four shares."""
    n = Entry(str(group.tally.n), link=Link(title, group)) if group else EMPTY
    return [n, *(outcome(name, group, title, with_n=False) for name in OUTCOMES)]


def outcomes_by_level(name: str, cells: Mapping[str, Group]) -> Panel:
    rows = [[Entry(level), *outcomes(cell, place(name, level))] for level, cell in cells.items()]
    return Panel(name, rows)


def amount(group: Group, title: str) -> Entry:
    return Entry(str(len(group.trials)), link=Link(title, group))


def bar(label: str, group: Group, title: str) -> Mark:
    return Mark(label, Link(title, group), share(group.crtc))


def difference(estimate: Estimate) -> Entry:
    """In percentage points, and strong where the interval leaves out zero."""
    value, low, high = map(points, estimate)
    return Entry(value, interval=f"[{low}, {high}]", strong=not estimate.low <= 0 <= estimate.high)


def p_value(p: float) -> Entry:
    text = f"{p:.3f}" if p >= 0.001 else f"{p:.2e}".replace("e-0", "e-") if p else "0"
    if text == f"{THRESHOLD:.3f}":
        text = f"{p:.5f}"  # show which side of the threshold it is on
    return Entry(text, strong=p < THRESHOLD)


def place(name: str, level: str) -> str:
    return f"{name} · {level_name(level)}"


def cell_label(condition: Condition, level: str) -> str:
    return level if condition is Condition.SENTENCE else f"{level} {condition}"


def level_name(level: str) -> str:
    return "custom sentences" if level == CUSTOM else f"level {level}"


def level_key(levels: Sequence[str]) -> str:
    return "Levels: " + "; ".join(f"{level}, {LEVELS[level]}" for level in levels) + "."


def points(fraction: float) -> str:
    # A bound just off zero keeps a decimal, since its sign decides the claim.
    digits = 1 if 0.0005 <= abs(fraction) <= 0.005 else 0
    return f"{100 * fraction:+.{digits}f}".replace("-", "−") if abs(fraction) > 1e-12 else "0"
