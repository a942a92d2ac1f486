"""The events of a run, folded into what a screen shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from semdec_tui.experiment.events import (
    Event,
    TextArrived,
    TrialEnded,
    TrialsDropped,
    TrialsPlanned,
    TrialStarted,
    TrialWaiting,
)
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Slot, Trial, in_rounds
from semdec_tui.store.sessions.file import SessionFile

_CHARACTERS_PER_TOKEN = 4
_PAUSE_SECONDS = 2.0
_STALL_SECONDS = 5.0
_STALL_SECONDS_BEFORE_TEXT = 15.0  # reading a prompt, or thinking unseen, is slower than writing


class Phase(Enum):
    READY = auto()  # in no plan yet
    QUEUED = auto()
    WAITING = auto()
    STREAMING = auto()
    ENDED = auto()
    DROPPED = auto()


@dataclass(slots=True)
class Pane:
    """One slot's state."""

    slot: Slot
    phase: Phase = Phase.QUEUED
    attempt: int = 0
    started: float = 0.0
    first_text: float | None = None
    last_text: float = 0.0
    reasoning: str = ""
    answer: str = ""
    budget_ended: bool = False  # the server ended the reasoning, and the model did not
    note: str = ""  # why it waits, or was dropped
    until: float | None = None
    trial: Trial | None = None  # the last attempt that ended, while no other is under way

    @classmethod
    def of(cls, trial: Trial) -> "Pane":
        pane = cls(trial.slot)
        pane.end(trial, final=True)
        return pane

    def end(self, trial: Trial, final: bool) -> None:
        self.phase = Phase.ENDED if final else Phase.WAITING
        self.trial, self.attempt, self.budget_ended = trial, trial.attempt, trial.budget_ended
        self.reasoning, self.answer, self.note = trial.reasoning, trial.response, trial.error

    @property
    def settled(self) -> bool:
        return self.phase in (Phase.ENDED, Phase.DROPPED)

    def flowing(self, now: float) -> bool:
        streaming = self.phase is Phase.STREAMING and self.first_text is not None
        return streaming and now - self.last_text < _PAUSE_SECONDS

    def silence(self, now: float) -> float:
        """For how long an open request has sent nothing."""
        return now - max(self.started, self.last_text) if self.phase is Phase.STREAMING else 0.0

    def stalled(self, now: float) -> bool:
        patience = _STALL_SECONDS_BEFORE_TEXT if self.first_text is None else _STALL_SECONDS
        return self.silence(now) > patience

    def seconds(self, now: float) -> float:
        return self.trial.seconds if self.trial else max(0.0, now - self.started)

    def speed(self, now: float) -> tuple[float, bool] | None:
        """Tokens a second since the first text, and whether the server counted them."""
        tokens, counted = (len(self.reasoning) + len(self.answer)) / _CHARACTERS_PER_TOKEN, False
        if self.trial is None:
            writing = 0.0 if self.first_text is None else now - self.first_text
        else:
            usage, first = self.trial.usage, next(ticks(self.trial.timing[:40]), None)
            # Reasoning that a provider hides is counted in the usage, and precedes the first text.
            writing = self.trial.seconds
            if first and not usage.get("reasoning_tokens"):
                writing -= first.seconds
            if "completion_tokens" in usage:
                tokens, counted = usage["completion_tokens"], True
        return (tokens / writing, counted) if tokens and writing >= 0.3 else None


class Rounds:
    """The panes of each round."""

    def __init__(self) -> None:
        self._rounds: list[list[Pane]] = []
        self.panes: dict[str, Pane] = {}
        self.revision = 0  # moves whenever the counts may have
        self.edits = 0  # moves with each change that a person makes

    def __len__(self) -> int:
        return len(self._rounds)

    def __getitem__(self, index: int) -> list[Pane]:
        return self._rounds[index]

    def __iter__(self) -> Iterator[list[Pane]]:
        return iter(self._rounds)

    def clear(self) -> None:
        self._rounds, self.panes = [], {}
        self.revision += 1

    @property
    def trials(self) -> list[Trial]:
        """Those that have ended for good: one that waits for a retry is not counted yet."""
        return [pane.trial for pane in self.panes.values() if pane.trial and pane.settled]

    def apply(self, event: Event) -> None:
        match event:
            case TextArrived():
                pane = self.panes[event.trial_id]
                if event.replaces:
                    pane.reasoning = pane.answer = ""
                pane.reasoning += event.reasoning
                pane.answer += event.answer
                if pane.first_text is None:
                    pane.first_text = event.at
                pane.last_text, pane.budget_ended = event.at, event.budget_ended
                return
            case TrialEnded(trial, final):
                self.panes[trial.id].end(trial, final)
            case TrialsPlanned(slots):
                for slot in slots:
                    if slot.id in self.panes:  # a gap that is being filled
                        self.panes[slot.id].phase = Phase.QUEUED
                for round_ in in_rounds(slot for slot in slots if slot.id not in self.panes):
                    self._rounds.append([Pane(slot) for slot in round_])
                    self.panes |= {pane.slot.id: pane for pane in self._rounds[-1]}
            case TrialWaiting(trial_id, reason, until):
                pane = self.panes[trial_id]
                pane.phase, pane.note, pane.until = Phase.WAITING, reason, until
            case TrialStarted(trial_id, attempt, at):
                pane = self.panes[trial_id]
                pane.phase, pane.attempt, pane.started = Phase.STREAMING, attempt, at
                pane.reasoning = pane.answer = pane.note = ""
                pane.trial = pane.first_text = pane.until = None
                pane.budget_ended = False
            case TrialsDropped(trial_ids, reason):
                for pane in map(self.panes.__getitem__, trial_ids):
                    pane.phase = Phase.ENDED if pane.trial else Phase.DROPPED
                    pane.note = pane.trial.error if pane.trial else reason
        self.revision += 1

    def take_verdicts(self, session: Session) -> None:
        """Catch up with labels and regrades."""
        for trial_id, pane in self.panes.items():
            if pane.trial and pane.phase is Phase.ENDED and trial_id in session.attempts:
                pane.trial = session.trial(trial_id)
        self.edits += 1
        self.revision += 1


class Source(Protocol):
    """What a screen shows, whether it is live or recorded."""

    rounds: Rounds

    @property
    def is_live(self) -> bool: ...
    @property
    def running(self) -> bool: ...
    @property
    def session(self) -> Session: ...  # to read: a change goes to `file_of` its trial
    @property
    def file(self) -> SessionFile: ...
    @property
    def files(self) -> Sequence[SessionFile]: ...
    def file_of(self, trial_id: str) -> SessionFile: ...
    def recording_of(self, trial_id: str) -> str: ...  # its name, where several play together
    @property
    def index(self) -> int | None: ...
    @property
    def panes(self) -> list[Pane]: ...
    @property
    def stimulus(self) -> Stimulus: ...
    def clock(self) -> float: ...
    def step(self, direction: int) -> None: ...
    def tick(self) -> None: ...
