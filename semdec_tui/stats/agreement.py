"""How far the grader and a person agree."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from semdec_tui.experiment.trial import Trial


class Agreement(NamedTuple):
    """Cohen's kappa is undefined where both gave one and the same verdict throughout."""

    n: int
    agreed: int
    kappa: float | None


def agreement(trials: Iterable[Trial]) -> Agreement:
    """Over the random sample alone: trials that a person picked would bias it."""
    pairs = [
        (trial.grade.verdict, trial.label.verdict)
        for trial in trials
        if trial.grade and trial.label and trial.label.sampled
    ]
    n = len(pairs)
    agreed = sum(grader == person for grader, person in pairs)
    by_grader = Counter(grader for grader, _ in pairs)
    by_chance = sum(by_grader[person] for _, person in pairs)  # out of n * n
    kappa = (agreed * n - by_chance) / (n * n - by_chance) if by_chance < n * n else None
    return Agreement(n, agreed, kappa)
