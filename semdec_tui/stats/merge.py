"""The trials of several sessions, with none counted twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial


@dataclass(frozen=True)
class Merged:
    trials: list[Trial]
    shared: int  # trials that are in more than one session
    diverged: int  # of those, answered differently in two copies
    disputed: int  # of those, given different verdicts by people in two copies
    unsent: int  # planned, and in no session


def merge(sessions: Sequence[Session]) -> Merged:
    copies: dict[str, list[Trial]] = {}
    for session in sessions:
        for trial in session.trials:
            copies.setdefault(trial.id, []).append(trial)
    shared = [each for each in copies.values() if len(each) > 1]
    planned = {slot.id for session in sessions for plan in session.plans for slot in plan.slots}
    return Merged(
        [_best(each) for each in copies.values()],
        shared=len(shared),
        diverged=sum(len({t.response for t in each if t.answered}) > 1 for each in shared),
        disputed=sum(len({t.label.verdict for t in each if t.label}) > 1 for each in shared),
        unsent=len(planned - copies.keys()),
    )


def _best(copies: Sequence[Trial]) -> Trial:
    """The latest attempt that was answered, with its newest grade and a person's label."""
    if len(copies) == 1:
        return copies[0]
    last_first = copies[::-1]  # so that the session named last settles a tie
    best = max(last_first, key=lambda t: (t.answered, t.attempt, t.grade.grader if t.grade else -1))
    # A label judges one response, so it never passes to another.
    labels = (t.label for t in last_first if t.label and t.response == best.response)
    return replace(best, label=next(labels, None))
