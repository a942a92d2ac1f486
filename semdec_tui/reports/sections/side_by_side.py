"""Controls, wordings and thinking, level by level: each arm beside its baseline."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries, phrases
from semdec_tui.reports.report import Block, Chart, Entry, Mark, Panel, Plot, Record, ReportTable
from semdec_tui.reports.sections.effects import INTERVALS
from semdec_tui.stats import factors
from semdec_tui.stats.cells import Group
from semdec_tui.stats.contrast import MIN_SENTENCES, Fit, mean_of
from semdec_tui.stats.outcomes import FOOLED, RIGHT
from semdec_tui.stats.questions import WithinSentences
from semdec_tui.stats.results import Results
from semdec_tui.stats.series import qualified
from semdec_tui.terminal.lines import Link
from semdec_tui.text import one_line

_TOO_FEW = f"an interval needs at least {MIN_SENTENCES} sentences that both sides met"
_METHOD = f"{INTERVALS} None is adjusted for the others, so none is a claim: those are the effects."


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


class SideBySide(NamedTuple):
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
        table = ReportTable(self.title, columns, panels, [*caveats, self.reading, note, _METHOD], 2)
        plots = [Plot(model, marks) for model, own in models if (marks := [*_marks(own)])]
        title, measure = f"{self.title}: differences in right answers", "difference in points"
        chart = Chart(f"{self.key}-differences", title, plots, measure, (-100, 100), [note])
        return [table, chart] if plots else [table]

    def data(self, results: Results) -> Record:
        return {self.key: [*map(_record, self._rows(results))]}

    def _rows(self, results: Results) -> Iterator[_Row]:
        every = [
            (pair, arms)
            for pair in results.effects.pairs.values()
            if pair.question.factor == self.factor
            for arms in pair.matched
            if self.factor == factors.CONDITION
            or arms[0].factors[factors.CONDITION] == Condition.SENTENCE
        ]
        setups = [arms[0].factors for _, arms in every]
        apart = (self.factor, factors.MODEL, factors.CONDITION)
        rows = []
        for pair, arms in every:
            own = arms[0].factors
            varied = (k for k in own if k not in apart and factors.values_of(k, setups)[1:])
            name = qualified(own[factors.MODEL], (f"{k}={one_line(own[k], 60)}" for k in varied))
            met = [level for level in LEVELS if any(s.level == level for s in arms[1].sentences)]
            pools = [[level] for level in met]
            if (answerable := [level for level in met if level in ("3", "4a", "4b")])[1:]:
                pools.append(answerable)
            rows += [_row(name, pair, arms, pool) for pool in pools]
        names = list(dict.fromkeys(row.model for row in rows))
        yield from sorted(rows, key=lambda r: (names.index(r.model), "+" in r.level, r.level))


CONTROLS = SideBySide(
    "controls",
    factors.CONDITION,
    "Matched controls",
    "Against the sentence, scrambled shows the effect of word order, nonsense that of real words, "
    "and digits whether the model can do the calculation at all.",
)
WORDINGS = SideBySide("wordings", factors.WORDING, "Wordings side by side", "All else is the same.")
THINKING = SideBySide(
    "thinking", factors.THINKING, "Thinking side by side", "All else is the same."
)


def _row(model: str, pair: WithinSentences, arms: Sequence[factors.Arm], levels: list[str]) -> _Row:
    """Its counts are of the sentences that both arms met, as its difference is."""
    first, second = arms
    shared = [each for each in first.sentences if each in second.sentences and each.level in levels]
    fits = {
        outcome: mean_of([p for p in pair.points_in(arms, outcome) if p.sentence in shared], 1)
        for outcome in (RIGHT, FOOLED)
        if not pair.barred(arms, outcome)
    }
    no_claim = pair.barred(arms, RIGHT) or ("" if fits[RIGHT] else _TOO_FEW)
    groups = [Group.pool(arm.sentences[each] for each in shared) for arm in arms]
    _, baseline, arm = pair.question[:3]
    return _Row(model, "+".join(levels), baseline, arm, groups, len(shared), fits, no_claim)


def _entries(row: _Row) -> list[Entry]:
    (baseline, arm), title, fit = row.groups, f"{row.title} · {row.arm}", row.fits.get(RIGHT)
    deceivable = arm.where(lambda trial: trial.stimulus.can_deceive or trial.surely_fooled)
    return [
        Entry(row.level),
        Entry(row.arm, link=Link(title, arm)),
        entries.outcome(Verdict.CRTC, arm, title),
        entries.outcome(Verdict.CRTC, baseline, f"{row.title} · {row.baseline}"),
        phrases.difference(fit.estimate, Link(title, fit.trials)) if fit else Entry("no claim"),
        entries.outcome(Verdict.RTS, arm, title) if deceivable else entries.EMPTY,
    ]


def _marks(rows: list[_Row]) -> Iterator[Mark]:
    for row in rows:
        if fit := row.fits.get(RIGHT):
            link = Link(f"{row.title} · {row.arm}", fit.trials)
            figure = phrases.difference(fit.estimate, link)
            yield Mark(f"{row.level} {row.arm}", link, figure, fit.estimate)


def _record(row: _Row) -> Record:
    record = {key: getattr(row, key) for key in ("model", "level", "baseline", "arm", "sentences")}
    for outcome in (RIGHT, FOOLED):
        fit = row.fits.get(outcome)
        record |= entries.bounds(outcome, fit.estimate if fit else None, "difference")
    counts = zip(("baseline_counts", "arm_counts"), map(entries.counts, row.groups), strict=True)
    return record | {"no_claim": row.no_claim or None} | dict(counts)
