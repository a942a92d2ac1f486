"""The tour: one recorded round told to a newcomer in under a minute, with no key to press."""

import time

from textual.binding import Binding

from semdec_tui.replay.order import Scene
from semdec_tui.replay.player import LONGEST_ROUND
from semdec_tui.replay.steps import StepKind, TalkStep
from semdec_tui.state.presenter import Presenter
from semdec_tui.state.recording import Recording
from semdec_tui.state.talk import Talk
from semdec_tui.state.workspace import Workspace
from semdec_tui.terminal.lines import Piece
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Menu
from semdec_tui.tui.stage.screen import Stage

# A trial of the round that is told, which was picked because its verdicts differ.
PICKED = "51b17834767e-7"
SECONDS = {
    StepKind.SENTENCE: 4.0,
    StepKind.TABLE: 10.0,
    StepKind.DIGITS: 6.0,
    StepKind.ANSWERS: 10.0,
    StepKind.VERDICTS: 11.0,
    StepKind.MODELS: 13.0,
}
_NEXT = {
    "try_sentence": ("Try your own sentence", "Type anything, and put it to a model."),
    "home": ("Watch the whole recording", "Every answer, with a player's keys."),
    "tour": ("See the tour again", "It takes under a minute."),
}


class _TourPresenter(Presenter):
    """It has no title, and goes from the verdicts to the count of all that was recorded."""

    def steps_here(self, probed: bool) -> list[TalkStep]:
        return [step for step in super().steps_here(probed) if step.kind in SECONDS]


class Tour(Stage):
    BINDINGS = [
        Binding("space", "pause", "Pause", tooltip="Pause the tour, or go on"),
        Binding("escape", "end", "Skip", tooltip="End the tour"),
    ]

    def __init__(self, workspace: Workspace, recording: Recording) -> None:
        index = recording.playlist.round_of(PICKED)
        talk = Talk([Scene((index,), index, chosen=True)], captions=True, stepped=time.monotonic())
        super().__init__(workspace, _TourPresenter(workspace, talk))
        self._recording, self._paused = recording, False
        self.key_bar.keys = ("space", "pagedown", "pageup", "escape")
        self.add_class("-with-keys")

    def introduce(self) -> None:
        """The keys stay, and no live model plays a part."""

    def heading(self) -> list[Piece]:
        if self.talk.step.kind is StepKind.MODELS:
            shown = f"all {count(len(self._recording.session.trials), 'recorded answer')}"
        else:
            shown = f"1 round of {len(self._recording.rounds)}, picked to show the difference"
        return [Piece(shown, "bold recording"), Piece("paused") if self._paused else self.speed]

    def show(self) -> None:
        self._recording.player.watch = SECONDS[StepKind.ANSWERS] * 0.9
        if not self._paused and self.talk.seconds_on_step > SECONDS[self.talk.step.kind]:
            self.go(1)
        super().show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action in ("pause", "move", "end", "prompt", "fold", "raw", "ignore")

    def go(self, direction: int) -> None:
        if direction > 0 and self.talk.step.kind is StepKind.MODELS:
            self.action_end()
            return
        self.presenter.go(direction)
        self.talk.stepped = time.monotonic()

    def action_pause(self) -> None:
        self._paused = not self._paused
        if self.talk.step.kind is StepKind.ANSWERS:
            self._recording.player.playing = not self._paused

    def action_end(self) -> None:
        def chosen(action: str | None) -> None:
            self._recording.player.watch = LONGEST_ROUND
            self.app.call_later(self.app.run_action, action or "home")

        self._paused = True
        self.app.push_screen(Menu("What next?", "", _NEXT, "next"), chosen)
