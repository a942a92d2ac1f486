"""What happens in a run. A live run and a replay emit the same events.

Times are seconds on the clock of the run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semdec_tui.experiment.trial import Slot, Trial


@dataclass(frozen=True, slots=True)
class TrialsPlanned:
    slots: Sequence[Slot]


@dataclass(frozen=True, slots=True)
class TrialWaiting:
    """For a model to load or, with `until`, for the next attempt."""

    trial_id: str
    reason: str
    until: float | None = None


@dataclass(frozen=True, slots=True)
class TrialStarted:
    """An attempt begins, from empty text."""

    trial_id: str
    attempt: int
    at: float


@dataclass(slots=True)  # made for every token, and a frozen one is slower to make
class TextArrived:
    """More text or, with `replaces`, all of it anew: what came before was reasoning after all."""

    trial_id: str
    at: float
    reasoning: str
    answer: str
    replaces: bool = False
    budget_ended: bool = False  # the thinking budget has ended the reasoning by now


@dataclass(frozen=True, slots=True)
class TrialEnded:
    """An attempt ended. Unless it is `final`, another follows."""

    trial: Trial
    final: bool = True


@dataclass(frozen=True, slots=True)
class TrialsDropped:
    """These will not be sent: the run was stopped, or their model was."""

    trial_ids: Sequence[str]
    reason: str


@dataclass(frozen=True, slots=True)
class ModelStopped:
    model_name: str
    reason: str


@dataclass(frozen=True, slots=True)
class SaveFailed:
    """The session is whole in memory, but not on disk."""

    reason: str


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the user should hear while the job goes on."""

    text: str


@dataclass(frozen=True, slots=True)
class Progressed:
    """In a job whose steps are no trials."""

    done: int
    total: int
    verb: str


Event = (
    TrialsPlanned
    | TrialWaiting
    | TrialStarted
    | TextArrived
    | TrialEnded
    | TrialsDropped
    | ModelStopped
    | SaveFailed
    | Note
    | Progressed
)
Emit = Callable[[Event], None]
