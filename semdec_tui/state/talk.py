"""A cursor through a talk: a title, sentences in a running order, each in steps, and a close."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene
from semdec_tui.replay.steps import StepKind, TalkStep

Item = Scene | Stimulus  # recorded, or live

_FIRST, _LAST = TalkStep(StepKind.SENTENCE), TalkStep(StepKind.TALLY)  # of any sentence


@dataclass
class Talk:
    """It is kept while the stage is left, so it holds all that the stage must remember."""

    items: list[Item]
    brief: bool = False  # after the first sentence, the table, digits and tally are skipped
    place: int = 0
    first: int = 0  # the place that the title leads to
    step: TalkStep = field(default_factory=lambda: TalkStep(StepKind.TITLE))
    left_at: TalkStep | None = None  # while the audience's sentence is on
    stepped: float = -math.inf  # when it last went forward
    captions: bool = False
    leading: bool = False  # it goes on to the answers by itself
    expected: TalkStep | None = None  # it goes there once the requests for it are out
    asked: bool = False  # the run under way is this sentence's
    passed: set[str] = field(default_factory=set)  # trials that the speaker has been asked about
    from_audience: set[str] = field(default_factory=set)  # trial ids
    _instructed: dict[str, Stimulus] = field(default_factory=dict)  # by the wording's id

    @property
    def item(self) -> Item:
        return self.items[self.place]

    @property
    def aside(self) -> bool:
        return self.left_at is not None

    @property
    def on_a_sentence(self) -> bool:
        return _FIRST <= self.step <= _LAST

    @property
    def opens_here(self) -> bool:
        return self.place == self.first and not self.aside

    @property
    def closes_here(self) -> bool:
        return self.place == len(self.items) - 1 and not self.aside

    @property
    def told_briefly(self) -> bool:
        return self.brief and self.place != self.first and not self.aside

    @property
    def seconds_on_step(self) -> float:
        """Endless after a step back, so that nothing is revealed a second time."""
        return time.monotonic() - self.stepped

    def instructs_with(self, prompt: Prompt) -> bool:
        """Whether this is the first table of its wording, with which the instruction is shown."""
        return self._instructed.setdefault(prompt.wording_id, prompt.stimulus) == prompt.stimulus

    def move(self, direction: int, steps: Sequence[TalkStep]) -> None:
        """`steps` are those of this place. At another place, `settle` has to follow."""
        self.stepped = time.monotonic() if direction > 0 else -math.inf
        self.expected = None
        if direction > 0:
            ahead = [step for step in steps if step > self.step]
        else:
            ahead = [step for step in reversed(steps) if step < self.step]
        if ahead:
            self.step = ahead[0]
        elif self.aside:
            self.rejoin()
        elif self.on_a_sentence and 0 <= self.place + direction < len(self.items):
            self.place += direction
            self.step = _FIRST if direction > 0 else _LAST

    def settle(self, steps: Sequence[TalkStep]) -> None:
        """Onto the step as it is now worded or, if it has gone, onto the one before it."""
        self.step = max((step for step in steps if step <= self.step), default=steps[0])

    def jump(self, place: int) -> None:
        self.place, self.first, self.step, self.left_at = place, 0, _FIRST, None

    def open_on(self, item: Item) -> None:
        """Start with the title, and go on from there to this sentence."""
        self.turn_to(item)
        self.first, self.step = self.place, TalkStep(StepKind.TITLE)

    def turn_to(self, item: Item) -> None:
        """The step stays, unless this is another sentence or round than the talk was on."""
        if item == self.item:
            return
        place = next((n for n, each in enumerate(self.items) if is_same(each, item)), None)
        if place is None:
            place = 0
            self.items.insert(place, item)
        self.items[place] = item
        self.jump(place)

    def step_aside(self) -> None:
        """For a sentence from the audience, which is live whatever the talk is."""
        if self.left_at is None:
            # From the close, it comes back to the slide that shows the audience's trials.
            self.left_at = min(self.step, TalkStep(StepKind.MODELS))
        self.step = _FIRST

    def rejoin(self) -> None:
        if self.left_at is not None:
            self.step, self.left_at = self.left_at, None


def is_same(first: Item, second: Item) -> bool:
    """One sentence, whichever repeat or draw shows it."""
    if isinstance(first, Scene) and isinstance(second, Scene):
        return first.repeats == second.repeats
    if isinstance(first, Stimulus) and isinstance(second, Stimulus):
        same_task = first.calculation.operation is second.calculation.operation
        return same_task and (first.level, first.origin) == (second.level, second.origin)
    return False
