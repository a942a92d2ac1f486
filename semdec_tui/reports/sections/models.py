"""One row for each model. Only those that met the same prompts are ranked together."""

from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries, summaries
from semdec_tui.reports.report import Entry, Panel, Record, ReportTable
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.results import Results

_NOTE = (
    "Questions are {level}; nonsense is their nonsense controls, or else level 1. Intervals allow "
    "for the trials with no sure verdict. Tokens are the mean for a reply to a question."
)


class ModelRow(NamedTuple):
    series: Series
    nonsense: Group
    questions: Group

    @property
    def shares(self) -> summaries.Shares:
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

    def record(self, prompts: int | None) -> Record:
        """Rows with one number for their `prompts` met the same ones."""
        return (
            {"model": self.series.name, **self.series.design, "prompts": prompts}
            | summaries.share_record(self.shares)
            | dict.fromkeys(("ratio", "ratio_low", "ratio_high"))
            | entries.bounds("tokens", summaries.mean_tokens(self.questions), "mean")
            | {"cost": summaries.total_cost(self.trials)}
        )


def table(results: Results) -> ReportTable:
    sets = _ranked(results)
    together = [rows for rows in sets if rows[1:]]
    panels = [
        Panel(f"Met the same prompts (set {number})" if sets[1:] else "", [*map(_entries, rows)])
        for number, rows in enumerate(together, 1)
    ]
    if alone := [_entries(row) for [row] in sets[len(together) :]]:
        panels.append(Panel("Not ranked: each met different prompts" if sets[1:] else "", alone))
    columns = ["model", "right on nonsense", "right on questions", "fooled", "tokens", "cost"]
    note = _NOTE.format(level=entries.level_name(_level(results)))
    return ReportTable("The models", columns, panels, [note])


def records(results: Results) -> list[Record]:
    return [row.record(number) for number, rows in enumerate(_ranked(results), 1) for row in rows]


def _level(results: Results) -> str:
    met = (lv for lv in ("4b", "custom", "4a", "3") if any(s.at(lv) for s in results.fair))
    return next(met, "4b")


def _ranked(results: Results) -> list[list[ModelRow]]:
    """By the prompts met, with the most often right on questions first."""
    if len({each.model.key for each in results.fair}) < 2:
        return []
    level, sets = _level(results), dict[object, list[ModelRow]]()
    for each in results.fair:
        nonsense = each.at(level, Condition.NONSENSE) or each.at("1")
        if (row := ModelRow(each, nonsense.sent, each.at(level).sent)).trials:
            sets.setdefault(row.prompts, []).append(row)
    for rows in sets.values():
        rows.sort(key=lambda row: -row.questions.tally.crtc / (len(row.questions.trials) or 1))
    return sorted(sets.values(), key=len, reverse=True)


def _entries(row: ModelRow) -> list[Entry]:
    name = row.series.name
    amounts = summaries.tokens_entry(row.questions), summaries.cost_entry(row.trials)
    return [Entry(name), *summaries.share_entries(row.shares, name), *amounts]
