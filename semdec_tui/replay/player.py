"""Play a saved session as events, from any position and at any speed. Makes no request."""

from typing import Protocol

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import Event, TrialEnded, TrialsPlanned
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.timeline import Cue, Timeline

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0)
LONGEST_ROUND = 20.0  # the most seconds that a round may take on the stage


class Viewer(Protocol):
    def apply(self, event: Event) -> None: ...

    def clear(self) -> None:
        """Forget every event, because the player has gone back."""


class Player:
    def __init__(self, playlist: Playlist, viewer: Viewer, speed: float = 1.0) -> None:
        self.playlist = playlist
        self.timeline = Timeline(playlist)
        self._viewer = viewer
        self.speed = speed
        self.watch = LONGEST_ROUND
        self.playing = True
        self._alone: tuple[float, float] | None = None  # a turn that plays by itself, on the stage
        self.position = 0.0
        self.index = 0  # of the round on screen
        self._cues: list[Cue] = []
        self._played = 0
        self._rewind()
        self.seek(0.0)

    def advance(self, seconds: float) -> None:
        """Move on by this much real time."""
        if self.playing:
            end, speed = self.timeline.duration, self.speed
            if self._alone is not None:
                end, speed = self._alone[1], self.speedup / self.timeline.pace
            self.seek(min(self.position + seconds * speed, end))
            self.playing = self.position < end

    @property
    def speedup(self) -> float:
        """How much faster than life a turn plays by itself, so that an audience never waits."""
        start, end = self._alone or self.timeline.span(self.index)
        seconds = (end - start) * self.timeline.pace
        return max(self.speed, seconds / self.watch) if seconds > self.watch else self.speed

    def rest_on(self, index: int, turn: int, at_end: bool) -> None:
        start, end = self._alone = self.timeline.span(index, turn)
        self.playing = False
        self.seek(end if at_end else start)

    def leave_round(self) -> None:
        """Stay where it is, but play on from there when next asked to."""
        self.playing, self._alone = self.playing and self._alone is None, None

    def seek(self, position: float) -> None:
        position = min(max(position, 0.0), self.timeline.duration)
        if position < self.position:
            self._rewind()
        self.position = position
        index = self.timeline.round_at(position)
        if index != self.index or not self._cues:
            for skipped in range(self.index, index):
                for event in self.timeline.endings(skipped):
                    self._viewer.apply(event)
            self.index, self._cues, self._played = index, self.timeline.cues(index), 0
        offset = position - self.timeline.starts[index]
        while self._played < len(self._cues) and self._cues[self._played].offset <= offset:
            event = self._cues[self._played].event
            if isinstance(event, TrialEnded) and event.final:  # it may have been labelled since
                event = TrialEnded(self.playlist.session.trial(event.trial.id))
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
        if direction > 0:
            self.speed = min((each for each in SPEEDS if each > self.speed), default=self.speed)
        else:
            self.speed = max((each for each in SPEEDS if each < self.speed), default=self.speed)

    def deceived_rounds(self) -> list[int]:
        return [
            index
            for index in range(len(self.playlist.rounds))
            if any(trial.verdict is Verdict.RTS for trial in self.playlist.trials_in(index))
        ]

    def bookmarked_rounds(self) -> list[int]:
        return [
            index
            for index, slots in enumerate(self.timeline.rounds)
            if any(slot.id in self.playlist.session.bookmarks for slot in slots)
        ]

    def jump(self, rounds: list[int], if_none: str) -> None:
        """To the next of these rounds, wrapping past the end."""
        if not rounds:
            raise SemdecError(if_none)
        self.go_to(next((index for index in rounds if index > self.index), rounds[0]))

    def _rewind(self) -> None:
        self._viewer.clear()
        self._viewer.apply(
            TrialsPlanned([slot for slots in self.timeline.rounds for slot in slots])
        )
        self.index, self._cues = 0, []
