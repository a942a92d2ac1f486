"""How far two who give verdicts agree: the grader and a person, or two people."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict


class Agreement(NamedTuple):
    """Cohen's kappa is undefined where both gave one and the same verdict throughout."""

    n: int
    agreed: int
    kappa: float | None


class Reviewers(NamedTuple):
    names: tuple[str, str]
    agreement: Agreement
    differences: list[tuple[Trial, Verdict, Verdict]]


def agreement(trials: Iterable[Trial]) -> Agreement:
    """Over the random sample alone: trials that a person picked would bias it."""
    pairs = []
    for trial in trials:
        if trial.rules_verdict and (blind := [label for label in trial.labels if label.sampled]):
            pairs.append((trial.rules_verdict, min(blind, key=lambda b: b.reviewer).verdict))
    return _agreement(pairs)


def between_reviewers(trials: Iterable[Trial]) -> list[Reviewers]:
    """For each two people, over the trials that both labelled."""
    shared: dict[tuple[str, str], list[tuple[Trial, Verdict, Verdict]]] = {}
    for trial in trials:
        for a, b in combinations(sorted(trial.labels, key=lambda label: label.reviewer), 2):
            shared.setdefault((a.reviewer, b.reviewer), []).append((trial, a.verdict, b.verdict))
    return [
        Reviewers(names, _agreement([each[1:] for each in both]), [e for e in both if e[1] != e[2]])
        for names, both in sorted(shared.items())
    ]


def _agreement(pairs: Sequence[tuple[Verdict, Verdict]]) -> Agreement:
    n = len(pairs)
    agreed = sum(first == second for first, second in pairs)
    by_first = Counter(first for first, _ in pairs)
    by_chance = sum(by_first[second] for _, second in pairs)  # out of n * n
    kappa = (agreed * n - by_chance) / (n * n - by_chance) if by_chance < n * n else None
    return Agreement(n, agreed, kappa)
