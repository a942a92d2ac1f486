"""A session laid out for replay: its rounds one after another, with long waits shortened."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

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
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.replay.playlist import Playlist

LONGEST_WAIT = 1.0
HOLD = 2.5  # on a round's verdicts, before the next round
_SHORTEST_BATCH, _SHORTEST_ROUND = 60.0, 0.5  # any quicker, and nothing could be seen
_LONGEST_BACKOFF = 600.0  # a longer gap between attempts was a resumed run


class Cue(NamedTuple):
    offset: float  # playing time, from the start of the round
    true_time: float
    event: Event


class Timeline:
    """A round plays in parts: its first replies, and then each turn of follow-ups."""

    def __init__(self, playlist: Playlist) -> None:
        self._playlist = playlist
        self.rounds = playlist.rounds
        self._parts = [
            [slots, *(turn.slots for turn in playlist.turns_in(index))]
            for index, slots in enumerate(self.rounds)
        ]
        every_part = [slots for parts in self._parts for slots in parts]
        lengths = [_shortened(sorted(self._moments(slots)))[-1] for slots in every_part]
        # Rounds that ran at once play in turn, and so faster, to take no longer than they did.
        busy = sum(map(_busy_seconds, playlist.sessions))
        took = max(busy, _SHORTEST_BATCH, _SHORTEST_ROUND * len(lengths))
        self.pace, self._hold = 1.0, HOLD
        if len(lengths) > 1 and sum(lengths) + HOLD * len(lengths) > took:
            # The writing gives way first, so that a verdict can still be read.
            self._hold = min(HOLD, took / len(lengths) / 2)
            self.pace = max(1.0, sum(lengths) / (took - self._hold * len(lengths)))
        self._edges = [*accumulate((n / self.pace + self._hold for n in lengths), initial=0.0)]
        self._first_parts = [*accumulate(map(len, self._parts), initial=0)]
        *self.starts, self.duration = (self._edges[part] for part in self._first_parts)

    def round_at(self, position: float) -> int:
        return max(0, bisect_right(self.starts, position) - 1)

    def span(self, index: int, turn: int = 0) -> tuple[float, float]:
        """From where a turn begins to where its last trial has just ended."""
        part = self._first_parts[index] + turn
        return self._edges[part], self._edges[part + 1] - self._hold + 0.001

    def end_of(self, index: int) -> float:
        return self.span(index, len(self._parts[index]) - 1)[1]

    def cues(self, index: int) -> list[Cue]:
        """The events of a round. The trials of a turn start together, whenever each really ran."""
        cues: list[Cue] = []
        for turn, slots in enumerate(self._parts[index]):
            began = cues[-1].true_time if cues else 0.0
            events = [pair for slot in slots for pair in self._events(slot, began)]
            events.sort(key=lambda pair: pair[0])
            if turn:
                events.insert(0, (began, TrialsPlanned(slots)))
            start = self.span(index, turn)[0] - self.starts[index]
            offsets = _shortened([time for time, _ in events])
            for offset, pair in zip(offsets, events, strict=True):
                cues.append(Cue(start + offset / self.pace, *pair))
        return cues

    def endings(self, index: int) -> Iterator[Event]:
        """The events that take a round straight to its end."""
        for turn, slots in enumerate(self._parts[index]):
            if turn:
                yield TrialsPlanned(slots)
            yield from map(self._ending, slots)

    def _ending(self, slot: Slot) -> Event:
        if slot.id in self._playlist.session.attempts:
            return TrialEnded(self._playlist.session.trial(slot.id))
        return TrialsDropped([slot.id], "It was probed, and no answer was sampled.")

    def _moments(self, slots: list[Slot]) -> Iterator[float]:
        """The times of `_events`, without the cost of making them."""
        yield 0.0
        for slot in slots:
            for start, trial in self._attempts(slot):
                yield start
                yield from (start + min(t.seconds, trial.seconds) for t in ticks(trial.timing))
                yield start + trial.seconds

    def _events(self, slot: Slot, began: float) -> Iterator[tuple[float, Event]]:
        attempts = list(self._attempts(slot, began))
        if not attempts:
            yield began, self._ending(slot)
        for number, (start, trial) in enumerate(attempts, 1):
            yield start, TrialStarted(slot.id, trial.attempt, start)
            thought = said = 0
            for tick in ticks(trial.timing):
                at = start + min(tick.seconds, trial.seconds)
                reasoning = trial.reasoning[thought : tick.reasoning]
                answer = trial.response[said : tick.answer]
                ended = trial.budget_ended and tick.reasoning >= len(trial.reasoning.rstrip())
                yield at, TextArrived(slot.id, at, reasoning, answer, budget_ended=ended)
                thought, said = max(thought, tick.reasoning), max(said, tick.answer)
            end, final = start + trial.seconds, number == len(attempts)
            yield end, TrialEnded(trial, final)
            if not final:
                yield end, TrialWaiting(slot.id, trial.error, attempts[number][0])

    def _attempts(self, slot: Slot, start: float = 0.0) -> Iterator[tuple[float, Trial]]:
        before = None
        for trial in self._playlist.session.attempts.get(slot.id, ()):
            if before:
                gap = trial.started - before.started - before.seconds
                start += before.seconds + (gap if 0 <= gap <= _LONGEST_BACKOFF else 0.0)
            yield start, trial
            before = trial


def _busy_seconds(session: Session) -> float:
    """For how long any request was open."""
    busy = until = 0.0
    spans = ((t.started, t.started + t.seconds) for own in session.attempts.values() for t in own)
    for start, end in sorted(spans):
        busy, until = busy + max(0.0, end - max(start, until)), max(until, end)
    return busy if busy else math.inf  # an import has no times


def _shortened(times: list[float]) -> list[float]:
    gaps = (min(later - earlier, LONGEST_WAIT) for earlier, later in pairwise(times))
    return list(accumulate(gaps, initial=0.0))
