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
    TrialStarted,
    TrialWaiting,
)
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.timing import ticks
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.playlist import in_playing_order as in_playing_order

LONGEST_WAIT = 1.0
HOLD = 2.5  # on a round's verdicts, before the next round
_SHORTEST_BATCH, _SHORTEST_ROUND = 60.0, 0.5  # any quicker, and nothing could be seen
_LONGEST_BACKOFF = 600.0  # a longer gap between attempts was a resumed run


class Cue(NamedTuple):
    offset: float  # playing time, from the start of the round
    true_time: float
    event: Event


class Timeline:
    def __init__(self, playlist: Playlist) -> None:
        self._playlist = playlist
        self.rounds = playlist.rounds
        lengths = [_shortened(sorted(self._moments(slots)))[-1] for slots in self.rounds]
        # Rounds that ran at once play in turn, and so faster, to take no longer than they did.
        busy = sum(map(_busy_seconds, playlist.sessions))
        took = max(busy, _SHORTEST_BATCH, _SHORTEST_ROUND * len(lengths))
        self.pace, self._hold = 1.0, HOLD
        if len(lengths) > 1 and sum(lengths) + HOLD * len(lengths) > took:
            # The writing gives way first, so that a verdict can still be read.
            self._hold = min(HOLD, took / len(lengths) / 2)
            self.pace = max(1.0, sum(lengths) / (took - self._hold * len(lengths)))
        lengths = [length / self.pace + self._hold for length in lengths]
        *self.starts, self.duration = accumulate(lengths, initial=0.0)

    def round_at(self, position: float) -> int:
        return max(0, bisect_right(self.starts, position) - 1)

    def end_of(self, index: int) -> float:
        """The position at which the round's last trial has just ended."""
        following = self.starts[index + 1] if index + 1 < len(self.starts) else self.duration
        return following - self._hold + 0.001

    def cues(self, index: int) -> list[Cue]:
        """The events of a round. Its trials start together, whenever each really ran."""
        events = [pair for slot in self.rounds[index] for pair in self._events(slot)]
        events.sort(key=lambda pair: pair[0])
        offsets = _shortened([time for time, _ in events])
        return [
            Cue(offset / self.pace, *pair) for offset, pair in zip(offsets, events, strict=True)
        ]

    def ending(self, slot: Slot) -> Event:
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

    def _events(self, slot: Slot) -> Iterator[tuple[float, Event]]:
        attempts = list(self._attempts(slot))
        if not attempts:
            yield 0.0, self.ending(slot)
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

    def _attempts(self, slot: Slot) -> Iterator[tuple[float, Trial]]:
        start, before = 0.0, None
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
