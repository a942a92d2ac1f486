"""A talk on the stage: each sentence in six steps, live or from a recording."""

from enum import IntEnum

from semdec_tui.state.recording import Recording
from semdec_tui.state.workspace import Workspace


class TalkStep(IntEnum):
    SENTENCE = 0
    TABLE = 1
    DIGITS = 2
    ANSWERS = 3
    VERDICTS = 4
    TALLY = 5


class Talk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._source = workspace.source
        self._round = self._source.index or 0  # of a recording: the one whose answers are shown
        if isinstance(self._source, Recording) and not self._source.player.position:
            self._round = self._source.player.showcase(0)
        self.step = TalkStep.SENTENCE
        self.go(TalkStep.SENTENCE)

    def move(self, direction: int) -> bool:
        """False at either end of the talk."""
        if 0 <= self.step + direction < len(TalkStep):
            self.go(TalkStep(self.step + direction), replay=direction > 0)
        elif self._turn_page(direction):
            self.go(TalkStep.SENTENCE if direction > 0 else TalkStep.TALLY)
        else:
            return False
        return True

    def go(self, step: TalkStep, replay: bool = True) -> None:
        self.step = step
        if not isinstance(self._source, Recording):
            return
        player = self._source.player
        start, end = player.timeline.starts[self._round], player.timeline.end_of(self._round)
        player.playing, player.stop_at = step is TalkStep.ANSWERS and replay, end
        if step is TalkStep.TALLY:  # with every repeat of the sentence counted
            player.seek(player.timeline.end_of(player.scene(self._round)[-1]))
        else:
            player.seek(start if step < TalkStep.ANSWERS or player.playing else end)

    def _turn_page(self, direction: int) -> bool:
        if isinstance(self._source, Recording):
            player = self._source.player
            scene = player.scene(self._round)
            beyond = scene.stop if direction > 0 else scene.start - 1
            if not 0 <= beyond < len(player.timeline.rounds):
                return False
            self._round = player.showcase(beyond)
            return True
        sentences = self._workspace.sentences
        place = sentences.place(self._source.stimulus)
        # The list goes round, so that a clicker never reaches a dead end.
        self._workspace.take(sentences.stimuli[((place or 0) + direction) % len(sentences.stimuli)])
        if direction > 0:  # the models answer afresh, even if they met this sentence before
            self._workspace.live.put_away()
        return True
