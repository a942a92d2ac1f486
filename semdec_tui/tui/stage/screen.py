"""The stage: only the sentence, the responses and the tally, on a clicker's two keys."""

import time

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.state.talk import Talk, TalkStep
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.tui.saving import tell
from semdec_tui.tui.screens.rounds import RoundsScreen
from semdec_tui.tui.stage import slides
from semdec_tui.tui.widgets.banner import level_words, sum_line
from semdec_tui.tui.widgets.bars import KeyBar, badge
from semdec_tui.tui.widgets.drawn import Drawn, centred, clip
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.responses import framed

_SECONDS_A_WORD = 0.15
_WITH_PANES = (TalkStep.ANSWERS, TalkStep.VERDICTS)


class Slide(Drawn):
    def __init__(self, stage: "Stage") -> None:
        super().__init__()
        self._stage = stage

    def draw(self, width: int, height: int) -> list[Line]:
        stage = self._stage
        stimulus, step, tally = stage.source.stimulus, stage.talk.step, stage.tally
        sentence = [Piece(clip(stimulus.sentence, width), "bold")]
        if step is TalkStep.SENTENCE:
            return slides.sentence(stimulus, width, height)
        if step is TalkStep.TABLE:
            return slides.table(stimulus, width, height)
        if step is TalkStep.DIGITS:
            return slides.digits(stimulus, stage.revealed, width, height)
        if step is TalkStep.TALLY:
            wider = {Scope.LEVEL: f"Level {stimulus.level}", Scope.SESSION: "The whole session"}
            heading = [Piece(wider[tally.scope], "bold")] if tally.scope in wider else sentence
            return slides.tally(tally.rows, heading, tally.caveats, width, height)
        return centred([sentence, sum_line(stimulus, width)], width)


class Stage(RoundsScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("pagedown", "move(1)", "Next", priority=True, tooltip="The next step"),
        Binding("pageup", "move(-1)", "Back", priority=True, tooltip="The step before"),
        Binding("right,space", "move(1)", show=False),
        Binding("left", "move(-1)", show=False),
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.talk = Talk(workspace)
        self._slide = Slide(self)
        self._stepped = 0.0
        self._asked = False  # the run under way is this sentence's
        self._drawn: object = None

    @property
    def revealed(self) -> int:
        words = int((time.monotonic() - self._stepped) / _SECONDS_A_WORD)
        return min(words, self.source.stimulus.length + 1)

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self._slide, self.responses)
        yield KeyBar("pagedown", "ctrl+g", "ctrl+f", "f5")

    def show(self) -> None:
        source, step = self.source, self.talk.step
        dots = "".join("● " if each <= step else "○ " for each in TalkStep)
        self.top_bar.say(badge(source), level_words(source.stimulus), [Piece(dots, "accent")])
        self.set_class(step in _WITH_PANES, "-answers")
        if step in _WITH_PANES:
            framing = Framing(hide_verdict=step is TalkStep.ANSWERS, calm=True)
            self.responses.show(list(framed(source, framing)), source.clock())
        self.tally.show(source)
        state = step, source.stimulus, step is TalkStep.DIGITS and self.revealed, self.tally.rows
        if (state, self.tally.scope) != self._drawn:
            self._drawn = state, self.tally.scope
            self._slide.redraw()

    def go(self, step: TalkStep) -> None:
        self.talk.go(step)
        self.show()

    def run_began(self) -> None:
        self._asked = True
        self.go(TalkStep.ANSWERS)

    async def action_move(self, direction: int) -> None:
        live, before = self.workspace.live, self.talk.step
        if not self.talk.move(direction):
            tell(self.app, f"This is the {'end' if direction > 0 else 'start'} of the recording.")
        step = self.talk.step
        self._stepped = time.monotonic() if direction > 0 else 0.0
        if abs(step - before) > 1 and self._asked:  # or the next sentence would wait behind it
            self._asked = False
            live.stop()
        unasked = live.index is None and not any(p.slot.id in live.fallbacks for p in live.panes)
        if step is TalkStep.ANSWERS and direction > 0 and self.workspace.is_live and unasked:
            await self.app.run_action("run")
        self.show()
