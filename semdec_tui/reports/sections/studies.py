"""Controls, wordings and thinking, level by level: each arm beside its baseline."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Chart, Entry, Mark, Panel, Plot, Record, ReportTable
from semdec_tui.reports.sections.effects import METHOD
from semdec_tui.stats import factors
from semdec_tui.stats.cells import Group
from semdec_tui.stats.contrast import MIN_SENTENCES, Fit, contrast
from semdec_tui.stats.effects import Pair
from semdec_tui.stats.results import Results
from semdec_tui.terminal.lines import Link

_TOO_FEW = f"an interval needs at least {MIN_SENTENCES} sentences that both sides met"


class _Row(NamedTuple):
    model: str
    level: str  # or several that were pooled, as "3+4a+4b"
    baseline: str
    arm: str
    groups: list[Group]  # the baseline's and the arm's
    sentences: int
    fits: dict[str, Fit | None]
    no_claim: str

    @property
    def title(self) -> str:
        return entries.place(self.model, self.level)


class Study(NamedTuple):
    key: str
    factor: str
    title: str
    reading: str

    def blocks(self, results: Results) -> list[Block]:
        if not (rows := list(self._rows(results))):
            return []
        models = [(model, list(own)) for model, own in groupby(rows, lambda row: row.model)]
        caveats = dict.fromkeys(
            f"No claim for {r.model}: {r.no_claim}." for r in rows if r.no_claim
        )
        columns = ["level", self.factor, entries.RIGHT, "baseline", "difference", entries.FOOLED]
        panels = [Panel(model, [*map(_entries, own)]) for model, own in models]
        baselines = " or ".join(dict.fromkeys(f"“{row.baseline}”" for row in rows))
        note = f"A difference is the row's share of right answers less that of {baselines}."
        table = ReportTable(self.title, columns, panels, [*caveats, self.reading, note, METHOD], 2)
        plots = [Plot(model, marks) for model, own in models if (marks := [*_marks(own)])]
        title, measure = f"{self.title}: differences in right answers", "difference in points"
        chart = Chart(f"{self.key}-differences", title, plots, measure, (-100, 100), [note])
        return [table, chart] if plots else [table]

    def data(self, results: Results) -> Record:
        return {self.key: [*map(_record, self._rows(results))]}

    def _rows(self, results: Results) -> Iterator[_Row]:
        every = results.effects.pairs
        varied = {pair.factor for pair in every} - {self.factor, factors.CONDITION}
        rows = []
        for pair in (pair for pair in every if pair.factor == self.factor):
            own = pair.first.factors
            rest = ", ".join(f"{key}={value}" for key, value in own.items() if key in varied)
            name = own[factors.MODEL] + f" ({rest})" * bool(rest)
            met = [level for level in LEVELS if any(s[0] == level for s in pair.second.sentences)]
            answerable = [level for level in met if level in ("3", "4a", "4b")]
            pools = [[level] for level in met] + [answerable] * (len(answerable) > 1)
            rows += [_row(name, pair, pool) for pool in pools]
        names = list(dict.fromkeys(row.model for row in rows))
        yield from sorted(rows, key=lambda r: (names.index(r.model), "+" in r.level, r.level))


CONTROLS = Study(
    "controls",
    factors.CONDITION,
    "Matched controls",
    "Against the sentence, scrambled shows the effect of word order, nonsense that of real words, "
    "and digits whether the model can do the calculation at all.",
)
WORDINGS = Study("wordings", factors.WORDING, "Wordings side by side", "All else is the same.")
THINKING = Study("thinking", factors.THINKING, "Thinking side by side", "All else is the same.")


def _row(model: str, pair: Pair, levels: list[str]) -> _Row:
    arms = pair.first, pair.second
    met = [{s: group for s, group in arm.sentences.items() if s[0] in levels} for arm in arms]
    fits = {
        outcome: contrast([[(w, {s: own[s] for s in met[0] if s in own}) for w, own in sides]])
        for outcome in ("crtc", "rts")
        if outcome not in pair.barred and (sides := pair.difference(outcome))
    }
    no_claim = pair.barred.get("crtc", "" if fits.get("crtc") else _TOO_FEW)
    baseline, arm = (each.factors[pair.factor] for each in arms)
    groups, shared = [Group.pool(own.values()) for own in met], len(met[0].keys() & met[1].keys())
    return _Row(model, "+".join(levels), baseline, arm, groups, shared, fits, no_claim)


def _entries(row: _Row) -> list[Entry]:
    (baseline, arm), title, fit = row.groups, f"{row.title} · {row.arm}", row.fits.get("crtc")
    deceivable = arm.where(lambda trial: trial.stimulus.can_deceive or trial.surely_fooled)
    return [
        Entry(row.level),
        Entry(row.arm, link=Link(title, arm)),
        entries.outcome(Verdict.CRTC, arm, title),
        entries.outcome(Verdict.CRTC, baseline, f"{row.title} · {row.baseline}"),
        entries.difference(fit, title) if fit else Entry("no claim"),
        entries.outcome(Verdict.RTS, arm, title) if deceivable else entries.EMPTY,
    ]


def _marks(rows: list[_Row]) -> Iterator[Mark]:
    for row in rows:
        if fit := row.fits.get("crtc"):
            link = Link(f"{row.title} · {row.arm}", fit.trials)
            figure = entries.difference(fit, link.title)
            yield Mark(f"{row.level} {row.arm}", link, figure, fit.estimate)


def _record(row: _Row) -> Record:
    record = {key: getattr(row, key) for key in ("model", "level", "baseline", "arm", "sentences")}
    for outcome in ("crtc", "rts"):
        fit = row.fits.get(outcome)
        record |= entries.bounds(outcome, fit.estimate if fit else None, "difference")
    counts = zip(("baseline_counts", "arm_counts"), map(entries.counts, row.groups), strict=True)
    return record | {"no_claim": row.no_claim or None} | dict(counts)
