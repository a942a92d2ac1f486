"""Numbers as every format gives them. A count opens exactly the trials that it counts."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from semdec_tui.experiment.stimulus import CUSTOM, LEVELS, Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports.report import Entry, Mark, Panel, Record
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.significance import THRESHOLD
from semdec_tui.stats.tally import Estimate, Share
from semdec_tui.terminal.lines import Link
from semdec_tui.text import percent, percent_range

Columns = Mapping[str, Sequence[Verdict]]

EMPTY = Entry("–")
RIGHT, FOOLED = Verdict.CRTC.named, Verdict.RTS.named
VERDICTS: Columns = {verdict.named: [verdict] for verdict in Verdict}
_COUNTS = ("n", "rtc", "crtc", "na", "rts", "no_verdict")
_FLAGS = ("failed", "cancelled", "cut_off", "unsure", "overruled")


def share(value: Share, link: Link | None = None, *, with_n: bool = True) -> Entry:
    if not (estimate := value.estimate):
        return EMPTY
    count = f"{value.k}/{value.n}" if with_n else str(value.k)
    return Entry(percent(*value), count, percent_range(estimate.low, estimate.high), link=link)


def part(counted: Group, whole: Group, title: str, *, with_n: bool = True) -> Entry:
    value = Share(len(counted.trials), len(whole.trials))
    return share(value, Link(title, counted), with_n=with_n)


def outcome(verdict: Verdict, group: Group, title: str) -> Entry:
    return part(group.given(verdict), group.graded, f"{title} · {verdict.named}")


def outcomes(group: Group, title: str, columns: Columns = VERDICTS) -> list[Entry]:
    """n, then the share of each column."""
    graded = group.graded
    counted = {f"{title} · {name}": graded.given(*own) for name, own in columns.items()}
    shares = (part(own, graded, name, with_n=False) for name, own in counted.items())
    return [amount(graded, title) if group else EMPTY, *shares]


def outcomes_by(
    name: str, groups: Mapping[str, Group], what: str, columns: Columns = VERDICTS
) -> Panel:
    """A row for each value of `what`, such as each level."""
    rows = [[Entry(v), *outcomes(g, f"{name} · {what} {v}", columns)] for v, g in groups.items()]
    return Panel(name, rows)


def amount(group: Group, title: str) -> Entry:
    return Entry(str(len(group.trials)), link=Link(title, group))


def bar(label: str, group: Group, title: str) -> Mark:
    return Mark(label, Link(title, group), outcome(Verdict.CRTC, group, title))


def p_value(p: float) -> Entry:
    text = f"{p:.3f}" if p >= 0.001 else f"{p:.2e}".replace("e-0", "e-") if p else "0"
    if text == f"{THRESHOLD:.3f}":
        text = f"{p:.5f}"  # show which side of the threshold it is on
    return Entry(text, strong=p < THRESHOLD)


def place(name: str, level: str) -> str:
    return f"{name} · {level_name(level)}"


def cell_label(condition: Condition, level: str) -> str:
    return level if condition is Condition.SENTENCE else f"{level} {condition}"


def labelled_cells(series: Series) -> dict[str, Group]:
    return {cell_label(condition, level): cell for condition, level, cell in series.every_cell()}


def level_name(level: str) -> str:
    return "custom sentences" if level == CUSTOM else f"level {level}"


def level_key(levels: Sequence[str]) -> str:
    return "Levels: " + "; ".join(f"{level}, {LEVELS[level]}" for level in levels) + "."


def points(fraction: float) -> str:
    # A bound just off zero keeps a decimal, since its sign decides the claim.
    digits = 1 if abs(fraction) <= 0.005 else 0
    return f"{100 * fraction:+.{digits}f}".replace("-", "−") if abs(fraction) > 1e-9 else "0"


def counts(group: Group) -> Record:
    tally = group.tally
    record = {name: getattr(tally, name) for name in _COUNTS + _FLAGS}
    shares = {name: Share(record[name], tally.n) for name in ("rtc", "crtc", "na", "rts")}
    for name, each in (shares | {"accuracy": Share(tally.crtc, tally.rtc)}).items():
        record |= bounds(name, each.estimate, "share")
    return record | {
        "open": len(group.open_for(*Verdict).trials),
        "sure_rts": len(group.surely(Verdict.RTS).trials),
        "budget_ended": sum(trial.budget_ended for trial in group.trials),
    }


def bounds(name: str, estimate: Estimate | None, value: str) -> Record:
    keys = (f"{name}_{value}", f"{name}_low", f"{name}_high")
    return dict(zip(keys, estimate, strict=True)) if estimate else dict.fromkeys(keys)


def parameters(series: Series) -> Any:
    # TOML has dates and nan, and JSON has neither: they become strings.
    return json.loads(json.dumps(series.model.params, default=str), parse_constant=str)
