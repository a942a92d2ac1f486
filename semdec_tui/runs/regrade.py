"""Grade a saved session again. It makes no request, and a person's labels stay."""

from collections.abc import Iterable
from dataclasses import dataclass

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Trace
from semdec_tui.runs.attempt import graded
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
