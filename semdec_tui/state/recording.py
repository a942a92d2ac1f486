"""The recorded side of the app: a session file and the player that is going through it."""

import time

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene, every_scene, running_order
from semdec_tui.replay.player import Player
from semdec_tui.state.panes import Pane, Rounds
from semdec_tui.state.talk import Item, Talk, TalkStep
from semdec_tui.store.sessions.file import SessionFile

_LONGEST_TICK = 0.5  # a longer gap means that the recording was not on screen


class Recording:
    def __init__(self, file: SessionFile, speed: float = 1.0) -> None:
        self.file = file
        self.rounds = Rounds()
        self.player = Player(file.session, self.rounds, speed)
        if file.session.order.trials:  # it opens on its point
            self.player.go_to(running_order(file.session, self.player.timeline.rounds)[0].shown)
        self._ticked = time.monotonic()

    @property
    def index(self) -> int:
        return self.player.index

    @property
    def panes(self) -> list[Pane]:
        return self.rounds[self.index]

    @property
    def stimulus(self) -> Stimulus:
        return self.panes[0].slot.prompt.stimulus

    def clock(self) -> float:
        return self.player.clock()

    def step(self, direction: int) -> None:
        self.player.go_to(self.index + direction)

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        self.player.advance(min(self._ticked - before, _LONGEST_TICK))

    @property
    def scenes(self) -> list[Scene]:
        return every_scene(self.file.session, self.player.timeline.rounds)

    def new_talk(self) -> Talk:
        session = self.file.session
        return Talk([*running_order(session, self.player.timeline.rounds)], session.order.brief)

    def in_hand(self, talk: Talk) -> Item:
        """The scene that the player is on, as the talk has it where it does."""
        scenes = (s for s in (talk.item, *talk.items, *self.scenes) if isinstance(s, Scene))
        if not self.player.position:
            return talk.item
        return next(s for s in scenes if self.index in s.repeats).showing(self.index)

    def cue(self, scene: Scene, step: TalkStep, forward: bool) -> None:
        self.player.rest_on(scene.shown, at_end=step >= TalkStep.ANSWERS + forward)
        self.player.playing = forward and step is TalkStep.ANSWERS
