"""The stage: only the sentence, the responses and the tally, on a clicker's two keys."""

import time

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.engine.story import Step, Story
from semdec_tui.engine.workspace import Workspace
from semdec_tui.reports.formats.lines import Line, Span
from semdec_tui.stats.scope import Scope
from semdec_tui.tui.saving import tell
from semdec_tui.tui.screens.watching import Watching
from semdec_tui.tui.stage import slides
from semdec_tui.tui.widgets.banner import level_words, sum_line
from semdec_tui.tui.widgets.bars import KeyBar, badge
from semdec_tui.tui.widgets.drawn import Drawn, centred, clip
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.responses import framed

_SECONDS_A_WORD = 0.15
_WITH_PANES = (Step.ANSWERS, Step.VERDICTS)


class Slide(Drawn):
    def __init__(self, stage: "Stage") -> None:
        super().__init__()
        self._stage = stage

    def draw(self, width: int, height: int) -> list[Line]:
        stage = self._stage
        stimulus, step, tally = stage.source.stimulus, stage.story.step, stage.tally
        sentence = [Span(clip(stimulus.sentence, width), "bold")]
        if step is Step.SENTENCE:
            return slides.sentence(stimulus, width, height)
        if step is Step.TABLE:
            return slides.table(stimulus, width, height)
        if step is Step.DIGITS:
            return slides.digits(stimulus, stage.revealed, width, height)
        if step is Step.TALLY:
            wider = {Scope.LEVEL: f"Level {stimulus.level}", Scope.SESSION: "The whole session"}
            heading = [Span(wider[tally.scope], "bold")] if tally.scope in wider else sentence
            return slides.tally(tally.rows, heading, tally.caveats, width, height)
        return centred([sentence, sum_line(stimulus, width)], width)


class Stage(Watching):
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
        self.story = Story(workspace)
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
        source, step = self.source, self.story.step
        dots = "".join("● " if each <= step else "○ " for each in Step)
        self.top_bar.say(badge(source), level_words(source.stimulus), [Span(dots, "accent")])
        self.set_class(step in _WITH_PANES, "-answers")
        if step in _WITH_PANES:
            framing = Framing(hide_verdict=step is Step.ANSWERS, calm=True)
            self.responses.show(list(framed(source, framing)), source.clock())
        self.tally.show(source)
        state = step, source.stimulus, step is Step.DIGITS and self.revealed, self.tally.rows
        if (state, self.tally.scope) != self._drawn:
            self._drawn = state, self.tally.scope
            self._slide.redraw()

    def go(self, step: Step) -> None:
        self.story.go(step)
        self.show()

    def run_began(self) -> None:
        self._asked = True
        self.go(Step.ANSWERS)

    async def action_move(self, direction: int) -> None:
        desk, before = self.workspace.desk, self.story.step
        if not self.story.move(direction):
            tell(self.app, f"This is the {'end' if direction > 0 else 'start'} of the recording.")
        step = self.story.step
        self._stepped = time.monotonic() if direction > 0 else 0.0
        if abs(step - before) > 1 and self._asked:  # or the next sentence would wait behind it
            self._asked = False
            desk.stop()
        unasked = desk.index is None and not any(p.slot.id in desk.stand_ins for p in desk.panes)
        if step is Step.ANSWERS and direction > 0 and self.workspace.live and unasked:
            await self.app.run_action("run")
        self.show()
