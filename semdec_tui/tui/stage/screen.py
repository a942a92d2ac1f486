"""The stage: only the sentence, the responses and the tally, on a clicker's keys."""

import math
import time
from collections.abc import Iterable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.order import Scene
from semdec_tui.state import review
from semdec_tui.state.recording import Recording
from semdec_tui.state.talk import Talk, TalkStep
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope, level_rows
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.text import one_line
from semdec_tui.tui.dialogs.dialog import Dialog, prose
from semdec_tui.tui.screens.rounds import RoundsScreen
from semdec_tui.tui.stage import slides
from semdec_tui.tui.widgets.banner import decoding, level_words
from semdec_tui.tui.widgets.bars import KeyBar, badge
from semdec_tui.tui.widgets.drawn import Drawn, clip
from semdec_tui.tui.widgets.fields import Choice
from semdec_tui.tui.widgets.pane_words import Framing

_SECONDS_A_WORD, _LONGEST_REVEAL = 0.15, 2.5
_SECONDS_A_STEP = 4.0  # on the way to the answers, after ctrl+r
_WITH_PANES = (TalkStep.ANSWERS, TalkStep.VERDICTS)


class Settle(Dialog[Verdict]):
    """A clicker has two keys. Next alone changes nothing, so clicking on labels no trial."""

    BINDINGS = [
        Binding("pagedown,enter", "accept", show=False),
        Binding("pageup,backspace", "turn", show=False),
    ]
    HINT = "Back (PageUp) chooses · Next (PageDown) confirms"

    def __init__(self, trial: Trial) -> None:
        super().__init__(f"The grader is unsure about {one_line(trial.model.name, 44)}")
        start = trial.evidence[0][0] if trial.evidence else 0
        self._said = one_line(trial.response[start:], 60)
        self._verdicts = [None, *sorted(Verdict, key=lambda each: each is not trial.verdict)]
        self._choice = Choice(each.plain if each else "Leave it unsure" for each in self._verdicts)

    def body(self) -> Iterable[Widget]:
        return prose(f"It said “{self._said}”"), self._choice

    def action_turn(self) -> None:
        self._choice.action_turn(1)

    def action_accept(self) -> None:
        self.finish(self._verdicts[self._choice.place])


class Stage(RoundsScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("pagedown", "move(1)", "Next", priority=True, tooltip="Go to the next step"),
        Binding("pageup", "move(-1)", "Back", priority=True, tooltip="Go to the step before"),
        Binding("right,down,space,enter", "move(1)", show=False),
        Binding("left,up,backspace", "move(-1)", show=False),
        Binding("b,full_stop", "blank", "Blank", tooltip="Blank the screen, or bring it back"),
        Binding("o", "order", "Order", tooltip="Arrange the sentences of the talk, or jump to one"),
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
    ]

    def __init__(self, workspace: Workspace, talk: Talk | None = None) -> None:
        super().__init__(workspace)
        self.talk = talk or workspace.take_the_stage()
        self.tally.whole = True
        self.slide = Drawn(self._draw, id="slide")
        self.stepped = -math.inf  # when it last went forward
        self._asked = False  # the run under way is this sentence's
        self._leading = False  # it goes on to the answers by itself
        self._queried: set[str] = set()  # the unsure trials that the speaker has been asked about

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.slide, self.responses)
        yield KeyBar("pagedown", "ctrl+g", "ctrl+n", "ctrl+f", "o", "z", "p", "f5")

    @property
    def steps(self) -> list[TalkStep]:
        probed = self.workspace.probing.view(self.source) is not None
        return self.talk.steps(
            probed, self.workspace.is_live or self.source.panes[0].slot.repeat > 0
        )

    def heading(self) -> list[Piece]:
        talk, item = self.talk, self.talk.item
        if talk.step is TalkStep.ENDING:
            return []
        repeat = item.words if isinstance(item, Scene) else ""
        place = (
            ["from the audience"]
            if talk.aside
            else [f"{talk.place + 1} of {len(talk.items)}", repeat]
        )
        return [*(Piece(words, "bold") for words in place), *level_words(self.source.stimulus)]

    def show(self) -> None:
        source, talk = self.source, self.talk
        self._leading &= talk.step in (TalkStep.TABLE, TalkStep.DIGITS)
        if self._leading and time.monotonic() - self.stepped > _SECONDS_A_STEP:
            self.go(1)
        if talk.step not in (*self.steps, TalkStep.ENDING):
            talk.move(-1, self.steps)
        step = talk.step
        about = self.heading()
        if isinstance(source, Recording) and step is TalkStep.ANSWERS:
            pace = source.player.speedup
            about.insert(1, Piece(f"{pace:.0f}× speed" * (pace >= 1.5), "bold"))
        dots = "".join("● " if each <= step else "○ " for each in self.steps)
        self.top_bar.say(badge(source), about, [Piece(dots, "accent")])
        self.set_class(step in _WITH_PANES, "-answers")
        if step in _WITH_PANES:
            framing = Framing(hide_verdict=step is TalkStep.ANSWERS, calm=True)
            self.responses.show(self.panes(framing), source.clock())
        self.tally.show(self.workspace, source)
        probe = step is TalkStep.PROBE and self.workspace.probing.view(source)
        revealed = step is TalkStep.DIGITS and self._revealed
        counts = self.tally.rows, self.tally.scope
        self.slide.redraw_for(step, source.stimulus, revealed, counts, probe)
        self.slide.styles.height = len(self.slide.lines) if step in _WITH_PANES else "1fr"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "zoom":
            return self.talk.step in _WITH_PANES
        return super().check_action(action, parameters)

    def run_began(self) -> None:
        """The audience still sees the table and the digits, while the models get going."""
        self._asked, self.stepped = True, time.monotonic()
        self.call_next(self.refresh_bindings)
        self._leading = self.talk.step <= TalkStep.TABLE and TalkStep.TABLE in self.steps
        self.talk.step = TalkStep.TABLE if self._leading else TalkStep.ANSWERS

    async def on_click(self, event: events.Click) -> None:
        if not isinstance(event.widget, KeyBar):
            await self.action_move(1 if event.button == 1 else -1)

    def action_blank(self) -> None:
        self.toggle_class("-blank")

    def action_order(self) -> None:
        from semdec_tui.tui.dialogs.order import OrderDialog

        def arranged(jumped: bool | None) -> None:
            self.source = self.workspace.follow(self.talk, arrived=bool(jumped))

        self.app.push_screen(OrderDialog(self.workspace, self.talk), arranged)

    async def action_move(self, direction: int) -> None:
        live, talk, self._leading = self.workspace.live, self.talk, False
        forward = direction > 0 and self.workspace.is_live
        if self.has_class("-blank"):
            self.action_blank()
        elif forward and talk.step is TalkStep.VERDICTS and (unsure := self._unsure()):
            self._queried.add(unsure.id)
            self.app.push_screen(Settle(unsure), lambda verdict: self._settle(unsure, verdict))
        else:
            self.go(direction)
            asked = live.index is not None or any(p.slot.id in live.fallbacks for p in live.panes)
            if forward and self.workspace.is_live and talk.step is TalkStep.ANSWERS and not asked:
                await self.app.run_action("run")

    def go(self, direction: int) -> None:
        talk = self.talk
        place, aside = talk.place, talk.aside
        talk.move(direction, self.steps)
        self.stepped = time.monotonic() if direction > 0 else -math.inf
        arrived = (place, aside) != (talk.place, talk.aside)
        if arrived and self._asked:  # or the next sentence would wait behind this one
            self._asked = False
            self.workspace.live.stop()
        self.source = self.workspace.follow(talk, direction > 0 and not aside, arrived)
        if aside and arrived and direction > 0 and talk.step is self.steps[-1]:
            self.go(1)
        if talk.step not in _WITH_PANES:
            self.zoom(None)
        self.set_focus(None)
        self.refresh_bindings()

    def _unsure(self) -> Trial | None:
        trials = (pane.trial for pane in self.source.panes if pane.trial and pane.trial.verdict)
        return next((t for t in trials if t.unsure and t.id not in self._queried), None)

    def _settle(self, trial: Trial, verdict: Verdict | None) -> None:
        if verdict:
            self.keep_label(trial, review.labelled(trial, verdict, self.workspace.reviewer))
        else:
            self.app.call_later(self.action_move, 1)

    @property
    def _revealed(self) -> int:
        length = self.source.stimulus.length
        each = min(_SECONDS_A_WORD, _LONGEST_REVEAL / length)
        return int(min((time.monotonic() - self.stepped) / each, length + 1))

    def _draw(self, width: int, height: int) -> list[Line]:
        stimulus, tally, workspace = self.source.stimulus, self.tally, self.workspace
        match self.talk.step:
            case TalkStep.SENTENCE:
                return slides.sentence(stimulus, width, height)
            case TalkStep.TABLE:
                return slides.table(stimulus, width, height)
            case TalkStep.DIGITS:
                return slides.digits(stimulus, self._revealed, width, height)
            case TalkStep.PROBE if view := workspace.probing.view(self.source):
                return slides.probe(view, width, height)
            case TalkStep.TALLY:
                wider = {Scope.LEVEL: f"Level {stimulus.level}", Scope.SESSION: "Every sentence"}
                heading = [Piece(clip(wider.get(tally.scope, stimulus.sentence), width), "bold")]
                return slides.by_model(tally.rows, heading, tally.caveats, width, height)
            case TalkStep.ENDING if isinstance(ladder := self.file.session.study, Ladder):
                return slides.ladder(ladder, self.file.session.trials, width, height)
            case TalkStep.ENDING:
                rows = level_rows(workspace.live.rounds.trials, workspace.recorded_trials)
                return slides.by_level(rows, tally.selection, width, height)
        return slides.block(decoding(stimulus, width, self.app.size.height // 2 - 2), width)
