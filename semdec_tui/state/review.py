"""A person's look at the grader's verdicts."""

import random
from collections.abc import Iterable
from dataclasses import replace

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Label, Verdict


def unsure_first(trials: Iterable[Trial]) -> list[Trial]:
    return sorted((trial for trial in trials if trial.verdict), key=lambda t: not t.unsure)


def draw_sample(trials: Iterable[Trial], size: int) -> list[Trial]:
    """Of the trials that the grader was sure of.

    One that was overruled in passing can be drawn too: leaving it out would flatter the grader.
    """
    sure = [
        trial
        for trial in trials
        if trial.verdict and trial.grade and not trial.grade.unsure
        if not (trial.label and trial.label.sampled)
    ]
    return random.sample(sure, min(size, len(sure)))


def labelled(trial: Trial, verdict: Verdict, sampled: bool = False) -> Label:
    """A change of mind keeps the note, and keeps the trial in its sample."""
    old = trial.label
    return Label(verdict, old.note if old else "", sampled or bool(old and old.sampled))


def noted(trial: Trial, note: str) -> Label | None:
    """A note on the grader's own verdict confirms that verdict."""
    if trial.verdict is None or not (note or trial.label):
        return None
    return replace(labelled(trial, trial.verdict), note=note)
