"""A talk on the stage: sentences in a running order, each told in steps, and then an ending."""

from enum import IntEnum
from typing import TYPE_CHECKING

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene, every_scene, running_order
from semdec_tui.state.recording import Recording

if TYPE_CHECKING:
    from semdec_tui.state.workspace import Workspace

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


_IN_FULL = list(TalkStep)[:-1]
_IN_BRIEF = [TalkStep.SENTENCE, TalkStep.ANSWERS, TalkStep.VERDICTS, TalkStep.PROBE]
_SAMPLED = (TalkStep.ANSWERS, TalkStep.VERDICTS, TalkStep.TALLY)


class Talk:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        source = workspace.source
        self.recording = source if isinstance(source, Recording) else None
        self.items: list[Item] = list(workspace.sentences.preset.stimuli)
        self.brief = False  # after the first sentence, the table and the digits are skipped
        self.place, self.step = 0, TalkStep.SENTENCE
        self._left_at: TalkStep | None = None  # while the audience's sentence is on
        if self.recording:
            session = self.recording.file.session
            self.items = [*running_order(session, self.recording.player.timeline.rounds)]
            self.brief = session.order.brief

    @property
    def aside(self) -> bool:
        return self._left_at is not None

    @property
    def offered(self) -> list[Item]:
        """All that the running order could hold."""
        if self.recording:
            return [
                *every_scene(self.recording.file.session, self.recording.player.timeline.rounds)
            ]
        return [*self._workspace.sentences.preset.stimuli, *self._workspace.sentences.own]

    @property
    def steps(self) -> list[TalkStep]:
        source = self._workspace.source
        steps = _IN_BRIEF if self.brief and self.place and not self.aside else _IN_FULL
        probed = self._workspace.probing.view(source) is not None
        asked = source is self._workspace.live or source.panes[0].slot.repeat
        return [
            s for s in steps if (probed or s is not TalkStep.PROBE) and (asked or s not in _SAMPLED)
        ]

    @property
    def words(self) -> list[str]:
        """Where the talk is."""
        if self.aside or self.step is TalkStep.ENDING:
            return ["an extra" * self.aside]
        item = self.items[self.place]
        return [
            f"{self.place + 1} of {len(self.items)}",
            item.words if isinstance(item, Scene) else "",
        ]

    def enter(self) -> None:
        """Go on from the same step, unless another sentence or round was taken meanwhile."""
        if not self.aside:
            item = self._in_hand()
            if item != self.items[self.place]:
                places = (n for n, each in enumerate(self.items) if is_same(each, item))
                if (place := next(places, None)) is None:
                    self.items.insert(place := 0, item)
                self.items[place], self.place, self.step = item, place, TalkStep.SENTENCE
        self.go(self.step, replay=False)

    def move(self, direction: int) -> None:
        ahead = [step for step in self.steps[::direction] if (step - self.step) * direction > 0]
        if ahead:
            self.go(ahead[0], replay=direction > 0)
        elif self.aside:
            self.rejoin()
            if direction > 0 and self.step is self.steps[-1]:
                self.move(1)
        elif 0 <= self.place + direction < len(self.items):
            self.jump(self.place + direction, from_the_end=direction < 0)
        elif direction > 0:
            self.go(TalkStep.ENDING)

    def jump(self, place: int, from_the_end: bool = False) -> None:
        self.place, self._left_at = place, None
        self._take()
        if not from_the_end:  # live models answer afresh, even if they met this sentence before
            self._workspace.live.put_away()
        self.go(TalkStep.SENTENCE, replay=False)  # which steps it has depends on the sentence
        self.go(self.steps[-1 if from_the_end else 0], replay=False)

    def go(self, step: TalkStep, replay: bool = True) -> None:
        self.step, item = step, self.items[self.place]
        if self.recording and isinstance(item, Scene) and not self.aside:
            player = self.recording.player
            if step is TalkStep.ANSWERS and replay:
                player.play_round(item.shown)
            else:
                player.rest_on(item.shown, at_end=step >= TalkStep.ANSWERS)

    def step_aside(self) -> None:
        """For a sentence from the audience, which is live whatever the talk is."""
        self._left_at = self.step if self._left_at is None else self._left_at
        self.step = TalkStep.SENTENCE

    def rejoin(self) -> None:
        step, self._left_at = self._left_at, None
        self._take()
        self.go(self.step if step is None else step, replay=False)

    def _take(self) -> None:
        self._workspace.source = self.recording or self._workspace.live
        if isinstance(item := self.items[self.place], Stimulus):
            self._workspace.take(item)

    def _in_hand(self) -> Item:
        current = self.items[self.place]
        if not self.recording:
            stimulus = self._workspace.live.stimulus
            return current if is_same(current, stimulus) else stimulus
        player = self.recording.player
        if not player.position or (isinstance(current, Scene) and player.index == current.shown):
            return current
        scenes = (item for item in (current, *self.items, *self.offered) if isinstance(item, Scene))
        return next(s for s in scenes if player.index in s.repeats).showing(player.index)


def is_same(first: Item, second: Item) -> bool:
    """One sentence, whichever repeat or draw shows it."""
    if isinstance(first, Scene) and isinstance(second, Scene):
        return first.repeats == second.repeats
    if isinstance(first, Stimulus) and isinstance(second, Stimulus):
        return (first.level, first.origin) == (second.level, second.origin)
    return False
