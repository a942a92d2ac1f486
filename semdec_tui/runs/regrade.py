"""Grade a trial, or a saved session again. It makes no request, and a person's labels stay."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Trace
from semdec_tui.store.sessions.file import SessionFile


@dataclass(frozen=True)
class Change:
    """A trial as it was saved, with what today's grader makes of it."""

    trial: Trial
    grade: Grade
    trace: Trace | None

    @property
    def verdict_changed(self) -> bool:
        """The grader's verdict, whether or not a person overruled it."""
        return self.trial.grade is None or self.trial.grade.verdict != self.grade.verdict


def graded(trial: Trial) -> Trial:
    """Only a model's own answer text gets a verdict. If the grader fails, the trial has none."""
    from semdec_tui import grading  # its patterns would slow the app's launch

    stimulus = trial.stimulus
    # The trace comes second, so that its failure cannot cost the verdict.
    with contextlib.suppress(Exception):
        if trial.answered and trial.response.strip():
            cut_off = trial.status is Status.CUT_OFF
            trial = replace(trial, grade=grading.grade(stimulus, trial.response, cut_off))
        if trial.answered and trial.reasoning.strip():
            trial = replace(trial, trace=grading.trace(stimulus, trial.reasoning))
    return trial


def changes(trials: Iterable[Trial]) -> list[Change]:
    found = []
    for trial in trials:
        today = graded(trial)
        if today.grade and (today.grade, today.trace) != (trial.grade, trial.trace):
            found.append(Change(trial, today.grade, today.trace))
    return found


def apply(file: SessionFile, changes: Iterable[Change]) -> None:
    for change in changes:
        file.set_grade(change.trial.id, change.grade, change.trace)
