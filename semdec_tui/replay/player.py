"""Play a saved session as events, from any position and at any speed. Makes no request."""

from typing import Protocol

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import Event, TrialEnded, TrialsPlanned
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.timeline import Cue, Timeline

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0)


class Viewer(Protocol):
    def apply(self, event: Event) -> None: ...

    def clear(self) -> None:
        """Forget every event, because the player has gone back."""


class Player:
    def __init__(self, session: Session, viewer: Viewer, speed: float = 1.0) -> None:
        if not session.attempts:
            raise SemdecError("the session has no trials to replay")
        self.session = session
        self.timeline = Timeline(session)
        self._viewer = viewer
        self.speed = speed
        self.playing = True
        self.stop_at: float | None = None  # playing pauses here
        self.position = 0.0
        self.index = 0  # of the round on screen
        self._cues: list[Cue] = []
        self._played = 0
        self._rewind()
        self.seek(0.0)

    def advance(self, seconds: float) -> None:
        """Move on by this much real time."""
        if self.playing:
            end = self.timeline.duration if self.stop_at is None else self.stop_at
            self.seek(min(self.position + seconds * self.speed, end))
            self.playing = self.position < end

    def seek(self, position: float) -> None:
        position = min(max(position, 0.0), self.timeline.duration)
        if position < self.position:
            self._rewind()
        self.position = position
        index = self.timeline.round_at(position)
        if index != self.index or not self._cues:
            for slots in self.timeline.rounds[self.index : index]:
                for slot in slots:
                    self._viewer.apply(TrialEnded(self.session.trial(slot.id)))
            self.index, self._cues, self._played = index, self.timeline.cues(index), 0
        offset = position - self.timeline.starts[index]
        while self._played < len(self._cues) and self._cues[self._played].offset <= offset:
            event = self._cues[self._played].event
            if isinstance(event, TrialEnded) and event.final:  # it may have been labelled since
                event = TrialEnded(self.session.trial(event.trial.id))
            self._viewer.apply(event)
            self._played += 1

    def clock(self) -> float:
        """True seconds into the round. It runs fast through a shortened wait."""
        last = self._cues[max(0, self._played - 1)]
        if self._played == len(self._cues):
            return last.true_time
        coming = self._cues[self._played]
        offset = self.position - self.timeline.starts[self.index]
        share = (offset - last.offset) / (coming.offset - last.offset)
        return last.true_time + share * (coming.true_time - last.true_time)

    def go_to(self, index: int) -> None:
        """To a round's start when playing; when paused, to its verdicts."""
        index = min(max(index, 0), len(self.timeline.rounds) - 1)
        self.seek(self.timeline.starts[index] if self.playing else self.timeline.end_of(index))

    def toggle(self) -> None:
        if not self.playing and self.position >= self.timeline.duration:
            self.seek(0.0)
        self.playing = not self.playing

    def change_speed(self, direction: int) -> None:
        beyond = [speed for speed in SPEEDS[::direction] if (speed - self.speed) * direction > 0]
        self.speed = beyond[0] if beyond else self.speed

    def deceived_rounds(self) -> list[int]:
        trial = self.session.trial
        return [
            index
            for index, slots in enumerate(self.timeline.rounds)
            if any(trial(slot.id).verdict is Verdict.RTS for slot in slots)
        ]

    def bookmarked_rounds(self) -> list[int]:
        return [
            index
            for index, slots in enumerate(self.timeline.rounds)
            if any(slot.id in self.session.bookmarks for slot in slots)
        ]

    def jump(self, rounds: list[int]) -> bool:
        """To the next of these rounds, wrapping past the end. False if there is none."""
        if rounds:
            self.go_to(next((index for index in rounds if index > self.index), rounds[0]))
        return bool(rounds)

    def scene(self, index: int) -> range:
        """The rounds that repeat this one. Each round of a selection was chosen to be seen."""
        rounds = self.timeline.rounds

        def subject(number: int) -> object:
            if self.session.kind is Kind.SELECTION:
                return number
            slot = rounds[number][0]
            return slot.plan, slot.sole_model, slot.prompt.stimulus.origin, slot.prompt.wording_id

        first = last = index
        while first > 0 and subject(first - 1) == subject(index):
            first -= 1
        while last + 1 < len(rounds) and subject(last + 1) == subject(index):
            last += 1
        return range(first, last + 1)

    def showcase(self, index: int) -> int:
        """Of this round and its repeats, the first with a bookmark, or else the first."""
        scene = self.scene(index)
        return next((each for each in self.bookmarked_rounds() if each in scene), scene.start)

    def _rewind(self) -> None:
        self._viewer.clear()
        self._viewer.apply(
            TrialsPlanned([slot for slots in self.timeline.rounds for slot in slots])
        )
        self.index, self._cues = 0, []
