"""The recorded side of the app: session files, and the player that is going through them."""

import time
from collections.abc import Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene, every_scene, scenes_in_order
from semdec_tui.replay.player import Player
from semdec_tui.replay.playlist import Playlist, names_of
from semdec_tui.replay.steps import StepKind, TalkStep
from semdec_tui.state.panes import Pane, Rounds
from semdec_tui.state.talk import Item, Talk
from semdec_tui.store.sessions.file import SessionFile

_LONGEST_TICK = 0.5  # a longer gap means that the recording was not on screen


class Recording:
    is_live = running = False

    def __init__(self, files: Sequence[SessionFile], speed: float = 1.0) -> None:
        if empty := [file for file in files if file.session.empty]:
            raise SemdecError(f"{empty[0].path} has no trials to replay")
        self.files = list(files)
        self.playlist = Playlist([file.session for file in files], names_of(f.path for f in files))
        self.rounds = Rounds()
        self.player = Player(self.playlist, self.rounds, speed)
        if self.session.order.trials:  # it opens on its point
            self.player.go_to(scenes_in_order(self.playlist)[0].shown)
        self._ticked = time.monotonic()

    @property
    def file(self) -> SessionFile:
        """The first, which gives the title and holds the running order."""
        return self.files[0]

    @property
    def session(self) -> Session:
        return self.playlist.session

    def file_of(self, trial_id: str) -> SessionFile:
        return self.files[self.playlist.home_of(trial_id)]

    def recording_of(self, trial_id: str) -> str:
        return self.playlist.name_of(trial_id)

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
        return every_scene(self.playlist)

    def new_talk(self) -> Talk:
        return Talk([*scenes_in_order(self.playlist)], self.session.order.brief)

    def in_hand(self, talk: Talk) -> Item:
        """The scene that the player is on, as the talk has it where it does."""
        scenes = (s for s in (talk.item, *talk.items, *self.scenes) if isinstance(s, Scene))
        if not self.player.position:
            return talk.item
        return next(s for s in scenes if self.index in s.repeats).showing(self.index)

    def cue(self, scene: Scene, step: TalkStep, forward: bool) -> None:
        """Replies play when the talk comes forward to them, and stand still otherwise."""
        plays = forward and step.kind in (StepKind.ANSWERS, StepKind.FOLLOW_UP)
        at_end = step.kind >= StepKind.ANSWERS and not plays
        self.player.rest_on(scene.shown, step.turn, at_end)
        self.player.playing = plays
