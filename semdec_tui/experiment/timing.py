"""When the text of a trial arrived, to a tenth of a second, as one short string.

Each entry is `tenths,reasoning,answer`: the time since the entry before, and how many characters
each text grew by. "12,0,5 1,0,9" is 5 characters of answer at 1.2 s and 9 more at 1.3 s.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENTRY = re.compile(r"(\d{1,9}),(-?\d{1,9}),(-?\d{1,9})")


class Tick(NamedTuple):
    seconds: float
    reasoning: int
    answer: int


class TimingLog:
    def __init__(self) -> None:
        self._lengths: dict[int, tuple[int, int]] = {}

    def note(self, seconds: float, reasoning: int, answer: int) -> None:
        """Note the total length of each text so far."""
        self._lengths[int(seconds * 10)] = (reasoning, answer)

    def take_back(self, reasoning: int) -> None:
        """All the text so far turned out to be reasoning, of this length."""
        self._lengths = {at: (min(sum(both), reasoning), 0) for at, both in self._lengths.items()}

    def __str__(self) -> str:
        entries = []
        before = (0, 0, 0)
        for tenths, (reasoning, answer) in self._lengths.items():
            entries.append(f"{tenths - before[0]},{reasoning - before[1]},{answer - before[2]}")
            before = (tenths, reasoning, answer)
        return " ".join(entries)


def ticks(timing: str) -> Iterator[Tick]:
    """The time since the start, and the total length of each text, at each entry."""
    tenths = reasoning = answer = 0
    for waited, thought, said in _ENTRY.findall(timing):
        tenths += int(waited)
        reasoning += int(thought)
        answer += int(said)
        yield Tick(tenths / 10, reasoning, answer)
