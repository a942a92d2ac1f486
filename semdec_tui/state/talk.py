"""A cursor through a talk: sentences in a running order, each told in steps, and an ending."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene

Item = Scene | Stimulus  # recorded, or live


class TalkStep(IntEnum):
    SENTENCE = 0
    TABLE = 1
    DIGITS = 2
    ANSWERS = 3
    VERDICTS = 4
    PROBE = 5
    TALLY = 6
    ENDING = 7


@dataclass
class Talk:
    items: list[Item]
    brief: bool = False  # after the first sentence, the table and the digits are skipped
    place: int = 0
    step: TalkStep = TalkStep.SENTENCE
    left_at: TalkStep | None = None  # while the audience's sentence is on

    @property
    def item(self) -> Item:
        return self.items[self.place]

    @property
    def aside(self) -> bool:
        return self.left_at is not None

    def steps(self, probed: bool, answered: bool) -> list[TalkStep]:
        skipped = {TalkStep.ENDING} | (set() if probed else {TalkStep.PROBE})
        if self.brief and self.place and not self.aside:
            skipped |= {TalkStep.TABLE, TalkStep.DIGITS, TalkStep.TALLY}
        if not answered:
            skipped |= {TalkStep.ANSWERS, TalkStep.VERDICTS, TalkStep.TALLY}
        return [step for step in TalkStep if step not in skipped]

    def move(self, direction: int, steps: Sequence[TalkStep]) -> None:
        """Going back to another sentence gives TALLY, which stands for its last step."""
        if ahead := [step for step in steps[::direction] if (step - self.step) * direction > 0]:
            self.step = ahead[0]
        elif self.aside:
            self.rejoin()
        elif 0 <= self.place + direction < len(self.items):
            self.jump(self.place + direction)
            self.step = TalkStep.SENTENCE if direction > 0 else TalkStep.TALLY
        elif direction > 0:
            self.step = TalkStep.ENDING

    def jump(self, place: int) -> None:
        self.place, self.step, self.left_at = place, TalkStep.SENTENCE, None

    def turn_to(self, item: Item) -> None:
        """The step stays, unless this is another sentence or round than the talk was on."""
        if item != self.item:
            places = (n for n, each in enumerate(self.items) if is_same(each, item))
            if (place := next(places, None)) is None:
                self.items.insert(place := 0, item)
            self.items[place] = item
            self.jump(place)

    def step_aside(self) -> None:
        """For a sentence from the audience, which is live whatever the talk is."""
        self.left_at = self.step if self.left_at is None else self.left_at
        self.step = TalkStep.SENTENCE

    def rejoin(self) -> None:
        if self.left_at is not None:
            self.step, self.left_at = self.left_at, None


def is_same(first: Item, second: Item) -> bool:
    """One sentence, whichever repeat or draw shows it."""
    if isinstance(first, Scene) and isinstance(second, Scene):
        return first.repeats == second.repeats
    if isinstance(first, Stimulus) and isinstance(second, Stimulus):
        task = first.calculation.operation is second.calculation.operation
        return task and (first.level, first.origin) == (second.level, second.origin)
    return False
