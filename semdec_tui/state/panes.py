"""The events of a run, folded into what a screen shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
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
from semdec_tui.experiment.follow_up import can_be_followed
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
    follow_ups: list["Pane"] = field(default_factory=list)  # those that follow it directly

    @classmethod
    def of(cls, trial: Trial) -> "Pane":
        pane = cls(trial.slot)
        pane.end(trial, final=True)
        return pane

    @classmethod
    def leading_to(cls, trial: Trial) -> "Pane":
        """The first reply's, with each follow-up on the way to this trial."""
        panes = [cls.of(each) for each in trial.exchange]
        for earlier, later in pairwise(panes):
            earlier.follow_ups.append(later)
        return panes[0]

    @property
    def conversation(self) -> list["Pane"]:
        """Itself and all that came after it. Each comes before its own follow-ups."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].follow_ups[::-1]
        return found

    @property
    def to_follow(self) -> Trial | None:
        """The reply that a new follow-up would go to. None while another is awaited."""
        panes = self.conversation
        if not all(pane.settled for pane in panes):
            return None
        replies = (pane.trial for pane in reversed(panes) if pane.trial)
        return next(filter(can_be_followed, replies), None)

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
    """The panes of each round. A round lists first replies, and each holds its follow-ups."""

    def __init__(self) -> None:
        self._rounds: list[list[Pane]] = []
        self.panes: dict[str, Pane] = {}  # of every kind, by the id of the slot
        self._follow_ups: list[Pane] = []
        self.revision = 0  # moves whenever the counts may have
        self.edits = 0  # moves with each change that a person makes

    def __len__(self) -> int:
        return len(self._rounds)

    def __getitem__(self, index: int) -> list[Pane]:
        return self._rounds[index]

    def __iter__(self) -> Iterator[list[Pane]]:
        return iter(self._rounds)

    def clear(self) -> None:
        self._rounds, self.panes, self._follow_ups = [], {}, []
        self.revision += 1

    @property
    def trials(self) -> list[Trial]:
        """The first replies, which alone are counted."""
        return _ended(pane for panes in self._rounds for pane in panes)

    @property
    def follow_ups(self) -> list[Trial]:
        return _ended(self._follow_ups)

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
                self._plan(slots)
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

    def _plan(self, slots: Sequence[Slot]) -> None:
        for slot in slots:
            if slot.id in self.panes:  # a gap that is being filled
                self.panes[slot.id].phase = Phase.QUEUED
        new = [slot for slot in slots if slot.id not in self.panes]
        for round_ in in_rounds(slot for slot in new if not slot.follows):
            self._rounds.append([Pane(slot) for slot in round_])
            self.panes |= {pane.slot.id: pane for pane in self._rounds[-1]}
        for slot in new:
            if slot.follows:
                pane = self.panes[slot.id] = Pane(slot)
                self.panes[slot.follows].follow_ups.append(pane)
                self._follow_ups.append(pane)

    def take_verdicts(self, session: Session) -> None:
        """Catch up with labels and regrades."""
        for trial_id, pane in self.panes.items():
            if pane.trial and pane.phase is Phase.ENDED and trial_id in session.attempts:
                pane.trial = session.trial(trial_id)
        self.edits += 1
        self.revision += 1


def _ended(panes: Iterable[Pane]) -> list[Trial]:
    """One that waits for a retry is not counted yet."""
    return [pane.trial for pane in panes if pane.trial and pane.settled]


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
