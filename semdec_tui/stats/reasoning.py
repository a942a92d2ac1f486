"""What the reasoning did, in the trials that show it and have a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group, Series


@dataclass(frozen=True)
class Reasoning:
    series: Series
    level: str
    shown: Group
    decoded: Group
    summed: Group
    with_lure: Group  # only a sentence with a known lure can have it mentioned
    lured: Group
    telling: Group  # the reasoning had the right sum, and the answer went to the sentence
    median_characters: float


def read_reasoning(series: Sequence[Series]) -> list[Reasoning]:
    return [
        _read(each, level, shown)
        for each in series
        for level, cell in each.levels().items()
        if (shown := cell.graded.where(lambda trial: trial.trace))
    ]


def _read(series: Series, level: str, shown: Group) -> Reasoning:
    summed = shown.where(lambda trial: trial.trace and trial.trace.summed)
    with_lure = shown.where(lambda trial: trial.stimulus.lures)
    return Reasoning(
        series,
        level,
        shown,
        decoded=shown.where(lambda trial: trial.trace and trial.trace.decoded),
        summed=summed,
        with_lure=with_lure,
        lured=with_lure.where(lambda trial: trial.trace and trial.trace.lure),
        telling=summed.given(Verdict.RTS),
        median_characters=median(len(trial.reasoning) for trial in shown.trials),
    )
