"""Grade a trial, or a saved session again. It makes no request, and a person's labels stay."""

import contextlib
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from semdec_tui import paths
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Trace, Verdict
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import printable
from semdec_tui.version import __version__


@dataclass(frozen=True)
class Change:
    """A trial as it was saved, with what today's grader makes of it."""

    trial: Trial
    grade: Grade
    trace: Trace | None

    @property
    def verdict_changed(self) -> bool:
        """The grader's verdict, whether or not a person overruled it."""
        return self.trial.grade is None or self.trial.rules_verdict != self.grade.verdict


def graded(trial: Trial) -> Trial:
    """Only a model's own answer text gets a verdict. If the grader fails, the trial has none."""
    from semdec_tui import grading  # its patterns would slow the app's launch

    # The trace comes second, so that its failure cannot cost the verdict.
    try:
        if trial.answered and trial.response.strip():
            trial = replace(trial, grade=_grade(trial))
        if trial.answered and trial.reasoning.strip():
            trial = replace(trial, trace=grading.trace(trial.stimulus, trial.reasoning))
    except Exception:
        _keep_traceback(trial)
    return trial


def crash_advice() -> str:
    return f"The grader's error is in {paths.crash_log()}: please send it with a bug report."


def _keep_traceback(trial: Trial) -> None:
    when = datetime.now(UTC).isoformat(timespec="seconds")
    heading = f"{when} semdec-tui {__version__}: the grader failed on trial {trial.id}"
    with contextlib.suppress(OSError):  # the answer itself is saved, whatever happens here
        paths.crash_log().parent.mkdir(parents=True, exist_ok=True)
        with paths.crash_log().open("a", encoding="utf-8", errors="replace") as log:
            log.write(printable(f"{heading}\n{traceback.format_exc()}\n"))


def _grade(trial: Trial) -> Grade:
    from semdec_tui import grading

    cut_off = trial.status is Status.CUT_OFF
    if exchange := exchange_before(trial):
        return grading.grade_follow_up(trial.stimulus, trial.response, *exchange, cut_off)
    return grading.grade(trial.stimulus, trial.response, cut_off)


def exchange_before(trial: Trial) -> tuple[Verdict, str, str] | None:
    """For a follow-up: where the model stood, the reply that put it there, and the user's words."""
    if not (trial.earlier and trial.earlier.verdict):
        return None
    answer = next(each for each in reversed(trial.earlier.exchange) if not each.kept)
    return trial.earlier.verdict, answer.response, trial.slot.follow_up


def changes(trials: Iterable[Trial]) -> list[Change]:
    """A follow-up is graded against today's grade of the reply that it follows."""
    found: list[Change] = []
    regraded: dict[str, Trial] = {}
    for trial in trials:
        earlier = regraded.get(trial.slot.follows, trial.earlier)
        today = regraded[trial.id] = graded(replace(trial, earlier=earlier))
        if today.grade and (today.grade, today.trace) != (trial.grade, trial.trace):
            found.append(Change(trial, today.grade, today.trace))
    return found


def apply(file: SessionFile, changes: Iterable[Change]) -> None:
    for change in changes:
        file.set_grade(change.trial.id, change.grade, change.trace)


def catch_up(file: SessionFile) -> None:
    """Before a session is resumed, grade the answers that were saved with no verdict."""
    file.claim()
    apply(file, changes(trial for trial in file.session.replies if trial.ungraded))
