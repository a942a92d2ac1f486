"""One row for each model. Only those that met the same prompts are ranked together."""

from functools import partial
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Entry, Panel, Record, ReportTable
from semdec_tui.reports.sections import ladder
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.contrast import Value, contrast
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import Estimate, Share
from semdec_tui.terminal.lines import Link
from semdec_tui.text import dollars, percent, percent_range

_NOTE = (
    "Questions are level {level}; nonsense is their nonsense controls, or else level 1. Intervals "
    "allow for unsure verdicts. Tokens are the mean for a reply to a question."
)
_ON_A_LADDER = (
    "A ladder asks each model mostly at the lengths where it is right half the time, so compare "
    "the ratios, and not the shares."
)


class _Row(NamedTuple):
    series: Series
    nonsense: Group
    questions: Group
    ratio: Estimate | None  # of its breaking points

    @property
    def shares(self) -> dict[str, tuple[Group, Verdict]]:
        return {
            "right on nonsense": (self.nonsense, Verdict.CRTC),
            "right on questions": (self.questions, Verdict.CRTC),
            "fooled": (self.questions, Verdict.RTS),
        }

    @property
    def trials(self) -> Group:
        return Group.pool([self.nonsense, self.questions])

    @property
    def prompts(self) -> frozenset[object]:
        """An imported response has no messages, so its calculation and words stand for them."""
        prompts = (trial.slot.prompt for trial in self.trials.trials)
        return frozenset(p.messages or (p.stimulus.calculation, p.stimulus.words) for p in prompts)

    @property
    def tokens(self) -> Estimate | None:
        """With too few sentences, the bounds are the mean itself."""
        counted = self.questions.answered.where(lambda t: t.usage.get("completion_tokens"))
        means = {
            ("", sentence): sum(t.usage["completion_tokens"] for t in own.trials) / len(own.trials)
            for sentence, own in counted.by_sentence.items()
        }
        if fit := contrast([[(1, {s: Value(mean, mean, mean) for s, mean in means.items()})]]):
            return fit.estimate._replace(low=max(0.0, fit.estimate.low))
        return Estimate(*[sum(means.values()) / len(means)] * 3) if means else None

    @property
    def cost(self) -> float | None:
        if self.series.model.provider == "local":
            return 0.0
        known = all(trial.cost is not None for trial in self.trials.answered.trials)
        return sum(trial.cost or 0 for trial in self.trials.trials) if known else None


def table(results: Results) -> ReportTable | None:
    if not (sets := _ranked(results)):
        return None
    together, ladders = (
        [rows for rows in sets if rows[1:]],
        results.climbed or any(each.points.ratio for each in results.ladders),
    )
    entries_of = partial(_entries, with_ratio=ladders)
    panels = [
        Panel(f"Met the same prompts (set {n})" * (len(sets) > 1), [*map(entries_of, rows)])
        for n, rows in enumerate(together, 1)
    ]
    if alone := [entries_of(row) for [row] in sets[len(together) :]]:
        panels.append(Panel("Not ranked: each met different prompts" * (len(sets) > 1), alone))
    columns = ["model", *sets[0][0].shares, *["ratio"] * ladders, "tokens", "cost"]
    notes = [_NOTE.format(level=_level(results)), *[_ON_A_LADDER] * results.climbed]
    return ReportTable("The models", columns, panels, notes)


def records(results: Results) -> list[Record]:
    found = []
    for number, rows in enumerate(_ranked(results), 1):
        for row in rows:
            record: Record = {"model": row.series.name, **row.series.design, "prompts": number}
            for name, (group, verdict) in row.shares.items():
                counts = {"k": group.tally.by_verdict[verdict], "n": group.tally.n}
                counts["open"] = len(group.open_for(verdict).trials)
                key = name.replace(" ", "_")
                record |= {f"{key}_{part}": value for part, value in counts.items()}
                record |= entries.bounds(key, _estimate(group, verdict), "share")
            record |= dict(
                zip(("ratio", "ratio_low", "ratio_high"), row.ratio or [None] * 3, strict=True)
            )
            found.append(record | entries.bounds("tokens", row.tokens, "mean") | {"cost": row.cost})
    return found


def _level(results: Results) -> str:
    return next((lv for lv in ("4b", "custom", "4a", "3") if lv in results.levels), "4b")


def _ranked(results: Results) -> list[list[_Row]]:
    """By the prompts met, with the most often right on questions first."""
    if results.picked or len({each.model.key for each in results.series}) < 2 - results.climbed:
        return []
    level, sets = _level(results), dict[object, list[_Row]]()
    ratios = {each.series: each.points.ratio for each in results.ladders}
    for each in results.series:
        nonsense = each.at(level, Condition.NONSENSE) or each.at("1")
        if (row := _Row(each, nonsense.sent, each.at(level).sent, ratios.get(each))).trials:
            sets.setdefault(row.prompts, []).append(row)
    for rows in sets.values():
        rows.sort(key=lambda row: -row.questions.tally.crtc / (len(row.questions.trials) or 1))
    return sorted(sets.values(), key=len, reverse=True)


def _estimate(group: Group, verdict: Verdict) -> Estimate | None:
    sure, n = len(group.surely(verdict).trials), len(group.trials)
    least, most = (Share(k, n).estimate for k in (sure, sure + len(group.open_for(verdict).trials)))
    now = Share(group.tally.by_verdict[verdict], group.tally.n).estimate
    return Estimate(now.value, least.low, most.high) if now and least and most else None


def _entries(row: _Row, with_ratio: bool) -> list[Entry]:
    found, name = [Entry(row.series.name)], row.series.name
    for what, (group, verdict) in row.shares.items():
        counted, estimate = group.given(verdict), _estimate(group, verdict)
        k, n, link = len(counted.trials), group.tally.n, Link(f"{name} · {what}", counted)
        interval = percent_range(estimate.low, estimate.high) if estimate else ""
        found.append(Entry(percent(k, n), f"{k}/{n}", interval, link=link) if n else entries.EMPTY)
    mean, low, high = (f"{each:,.0f}" for each in row.tokens or (0, 0, 0))
    tokens = (
        Entry(mean, interval=f"[{low}–{high}]" * (low != high)) if row.tokens else entries.EMPTY
    )
    found += [ladder.ratio(row.ratio)] * with_ratio
    return [*found, tokens, Entry("unknown" if row.cost is None else dollars(row.cost))]
