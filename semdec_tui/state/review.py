"""A person's look at the grader's verdicts."""

from collections.abc import Iterable
from dataclasses import replace

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Label, Verdict


def can_label(trial: Trial) -> bool:
    """A reply that was cut off may have no verdict, and a person can still give it one."""
    return trial.answered and trial.grade is not None


def unsure_first(trials: Iterable[Trial]) -> list[Trial]:
    return sorted(filter(can_label, trials), key=lambda t: (not t.unsure, t.verdict is None))


def draw_sample(trials: Iterable[Trial], size: int) -> list[Trial]:
    """Of the trials that the grader was sure of. Every copy of a session draws the same ones.

    One that was overruled in passing can be drawn too: leaving it out would flatter the grader.
    """
    sure = [trial for trial in trials if trial.verdict and trial.grade and not trial.grade.unsure]
    return sorted(sure, key=lambda trial: digest("sample", trial.id))[:size]


def own_label(trial: Trial, reviewer: str) -> Label | None:
    return next((label for label in trial.labels if label.reviewer in ("", reviewer)), None)


def labelled(trial: Trial, verdict: Verdict, reviewer: str, sampled: bool = False) -> Label:
    """A change of mind keeps the note, and keeps the trial in its sample."""
    old = own_label(trial, reviewer) or Label(verdict)
    return Label(verdict, old.note, sampled or old.sampled, reviewer)


def noted(trial: Trial, note: str, reviewer: str) -> Label | None:
    """A note on the grader's own verdict confirms that verdict."""
    if trial.verdict is None or not (note or trial.label):
        return None
    return replace(labelled(trial, trial.verdict, reviewer), note=note)
