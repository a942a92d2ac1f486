"""The stage: only the sentence, the responses and the tally, on a clicker's keys."""

import time

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.state.talk import TalkStep
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope, level_rows
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.tui.screens.rounds import RoundsScreen
from semdec_tui.tui.stage import slides, tallies
from semdec_tui.tui.widgets.banner import decoding, level_words
from semdec_tui.tui.widgets.bars import KeyBar, badge
from semdec_tui.tui.widgets.drawn import Drawn, clip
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
        if step is TalkStep.PROBE and (view := stage.workspace.probing.view(stage.source)):
            return slides.probe(view, width, height)
        if step is TalkStep.TALLY:
            wider = {Scope.LEVEL: f"Level {stimulus.level}", Scope.SESSION: "The whole session"}
            heading = [Piece(wider[tally.scope], "bold")] if tally.scope in wider else sentence
            return tallies.by_model(tally.rows, heading, tally.caveats, width, height)
        if step is TalkStep.ENDING:
            workspace = stage.workspace
            rows = level_rows(workspace.live.rounds.trials, workspace.recorded_trials)
            return tallies.by_level(rows, tally.selection, width, height)
        lines = decoding(stimulus, width, self.app.size.height // 2 - 2)
        return slides.block(lines, width)


class Stage(RoundsScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("pagedown", "move(1)", "Next", priority=True, tooltip="The next step"),
        Binding("pageup", "move(-1)", "Back", priority=True, tooltip="The step before"),
        Binding("right,down,space,enter", "move(1)", show=False),
        Binding("left,up,backspace", "move(-1)", show=False),
        Binding("b,full_stop", "blank", "Blank", tooltip="Blank the screen, or bring it back"),
        Binding("o", "order", "Order", tooltip="Arrange the running order, or jump"),
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.talk = workspace.take_the_stage()
        self.tally.whole = True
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
        yield KeyBar("pagedown", "ctrl+g", "ctrl+f", "o", "z", "p", "f5")

    def show(self) -> None:
        source, talk, step = self.source, self.talk, self.talk.step
        dots = "".join("● " if each <= step else "○ " for each in talk.steps)
        pace = self.workspace.haste if step is TalkStep.ANSWERS else 1
        about = [Piece(words, "bold") for words in talk.words]
        about.append(Piece(f"{pace:.0f}× speed" if pace >= 1.5 else "", "bold"))
        about += level_words(source.stimulus) if step is not TalkStep.ENDING else []
        self.top_bar.say(badge(source), about, [Piece(dots, "accent")])
        self.set_class(step in _WITH_PANES, "-answers")
        if step in _WITH_PANES:
            framing = Framing(hide_verdict=step is TalkStep.ANSWERS, calm=True, raw=self.raw)
            self.responses.show(list(framed(source, framing)), source.clock())
        self.tally.show(self.workspace, source)
        state = step, source.stimulus, step is TalkStep.DIGITS and self.revealed, self.tally.rows
        probe = step is TalkStep.PROBE and self.workspace.probing.view(source)
        if (state, self.tally.scope, probe) != self._drawn:
            self._drawn = state, self.tally.scope, probe
            self._slide.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "zoom":
            return self.talk.step in _WITH_PANES
        return super().check_action(action, parameters)

    def run_began(self) -> None:
        self._asked = True
        self.talk.go(TalkStep.ANSWERS)
        self.show()

    async def on_click(self, event: events.Click) -> None:
        if not isinstance(event.widget, KeyBar):
            await self.action_move(1 if event.button == 1 else -1)

    def action_blank(self) -> None:
        self.toggle_class("-blank")

    def action_order(self) -> None:
        from semdec_tui.tui.dialogs.order import OrderDialog

        self.app.push_screen(OrderDialog(self.workspace, self.talk), self._settle)

    async def action_move(self, direction: int) -> None:
        if self.has_class("-blank"):
            return self.action_blank()
        live, talk = self.workspace.live, self.talk
        before = talk.place, talk.aside
        talk.move(direction)
        self._stepped = time.monotonic() if direction > 0 else 0.0
        if before != (talk.place, talk.aside) and self._asked:  # or the next would wait behind it
            self._asked = False
            live.stop()
        unasked = live.index is None and not any(p.slot.id in live.fallbacks for p in live.panes)
        if talk.step is TalkStep.ANSWERS and direction > 0 and self.workspace.is_live and unasked:
            await self.app.run_action("run")
        return self._settle()

    def _settle(self, _: object = None) -> None:
        self.source = self.workspace.source
        if self.talk.step not in _WITH_PANES:
            self.zoom(None)
        self.set_focus(None)
        self.refresh_bindings()
        self.show()
