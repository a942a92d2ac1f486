"""The stage: only the sentence, the responses and the tally, on a clicker's keys."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.experiment.short_terms import with_short_terms
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.replay.order import Scene
from semdec_tui.replay.steps import StepKind
from semdec_tui.runs import lineup
from semdec_tui.state.panes import Pane
from semdec_tui.state.presenter import Presenter, talk_in_hand
from semdec_tui.state.workspace import Workspace
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.tui.dialogs.dialog import Read
from semdec_tui.tui.dialogs.saving import begin, tell
from semdec_tui.tui.dialogs.sentence import SentenceDialog
from semdec_tui.tui.screens.rounds import RoundsScreen
from semdec_tui.tui.stage import slides
from semdec_tui.tui.stage.drawing import draw_step, revealed_words
from semdec_tui.tui.stage.questions import ClickerQuestion, Questions
from semdec_tui.tui.widgets.bars import KeyBar, badge
from semdec_tui.tui.widgets.drawn import Drawn
from semdec_tui.tui.widgets.pane_words import Framing

_KEYS_SECONDS = 6.0  # for which the row of keys is shown
_NO_LIVE_MODEL = "No model is ready for a sentence from the audience. ctrl+l chooses some."
_WITH_PANES = (StepKind.ANSWERS, StepKind.VERDICTS, StepKind.FOLLOW_UP)
_NOTICEABLY_FAST = 1.5
_LEAST_HEADER = 3  # rows over the panes, so that a question seldom moves them


class Stage(RoundsScreen):
    AUTO_FOCUS = ""
    CSS_PATH = "stage.tcss"
    BINDINGS = [
        Binding("pagedown", "move(1)", "Next", priority=True, tooltip="Go to the next step"),
        Binding("pageup", "move(-1)", "Back", priority=True, tooltip="Go to the step before"),
        Binding("right,down,space,enter", "move(1)", show=False),
        Binding("left,up,backspace", "move(-1)", show=False),
        Binding("b,full_stop", "blank", "Blank", tooltip="Blank the screen, or bring it back"),
        Binding("c", "captions", "Captions", tooltip="Show or hide a caption for each step"),
        Binding("o", "order", "Order", tooltip="Arrange the sentences of the talk, or jump to one"),
        Binding("ctrl+n", "audience", priority=True, show=False),
        Binding("ctrl+g", "audience", "Audience", tooltip="Take a sentence from the audience"),
        Binding("q", "app.stage", "Leave", tooltip="Leave the stage; F5 comes back to this step"),
        # Many clickers send these from their start button.
        Binding("f5,shift+f5,escape", "ignore", show=False),
    ]

    def __init__(self, workspace: Workspace, presenter: Presenter | None = None) -> None:
        presenter = presenter or Presenter(workspace, talk_in_hand(workspace))
        super().__init__(workspace)
        self.presenter, self.talk = presenter, presenter.talk
        self.question: ClickerQuestion | None = None
        self.slide = Drawn(self._draw, id="slide")
        self.caption = Drawn(lambda *size: slides.caption(self.narration, *size), id="caption")
        self.key_bar = KeyBar("pagedown", "ctrl+g", "c", "o", "q", "z", "p")
        click = partial(self.call_later, self.action_move, 1)
        self._questions = Questions(self.app, presenter, self.keep_label, click)

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.slide, self.responses, self.caption, self.key_bar)

    def on_mount(self) -> None:
        self.introduce()

    def introduce(self) -> None:
        """The keys are shown for a moment. So is what would keep the audience's models back."""
        self.set_timer(_KEYS_SECONDS, partial(setattr, self.key_bar, "display", False))
        workspace = self.workspace
        if not (self.source.is_live or self.live.routes or workspace.recorded_routes()):
            tell(self.app, _NO_LIVE_MODEL, seconds=_KEYS_SECONDS)
        elif self.talk.step.kind is not StepKind.TITLE:  # which names them itself
            for obstacle in lineup.obstacles(self.live.routes):
                tell(self.app, obstacle, seconds=_KEYS_SECONDS)

    @property
    def narration(self) -> str:
        return self.talk.step.caption

    def heading(self) -> list[Piece]:
        talk, item, recording = self.talk, self.talk.item, self.presenter.recording
        if talk.aside:
            return [Piece("from the audience", "bold")]
        if not talk.on_a_sentence:
            return []
        parts = [Piece(f"{talk.place + 1} of {len(talk.items)}", "bold")]
        if recording and isinstance(item, Scene) and talk.step.kind in _WITH_PANES:
            if item.chosen and len(item.repeats) > 1:
                parts.append(Piece(f"picked from {len(item.repeats)} repeats", "recording"))
            parts.append(self.speed)
        return parts

    @property
    def speed(self) -> Piece:
        """Said while recorded answers play faster than they came."""
        recording = self.presenter.recording
        if recording and recording.player.playing and recording.player.speedup >= _NOTICEABLY_FAST:
            return Piece(f"{recording.player.speedup:.0f}× speed", "bold")
        return Piece("")

    def show(self) -> None:
        self.presenter.tick()
        if self.question and not self.question.is_open():
            self.question = None
        if self.source is not self.workspace.source:
            self.source = self.workspace.source
            self.refresh_bindings()
        with_panes = self.talk.step.kind in _WITH_PANES
        self.set_class(with_panes, "-answers")
        self.set_class(self.question is not None, "-asking")
        self._show_top_bar()
        if with_panes:
            self.responses.show(self._panes_of_step(), self.source.clock())
        else:
            self.zoom(None)
        self.slide.redraw_for(*self._slide_state())
        self.slide.styles.height = (
            max(_LEAST_HEADER, len(self.slide.lines)) if with_panes else "1fr"
        )
        self._show_caption()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        match action:
            case "zoom":
                return self.talk.step.kind in _WITH_PANES
            case "scope":
                return False
        return super().check_action(action, parameters)

    def run_began(self) -> None:
        self.question = None
        self.presenter.run_began()

    async def on_click(self, event: events.Click) -> None:
        if not isinstance(event.widget, KeyBar):
            await self.action_move(1 if event.button == 1 else -1)

    async def action_move(self, direction: int) -> None:
        self.talk.leading = False
        if self.has_class("-blank"):
            self.action_blank()
        elif self.question:
            self._answer(self.question, direction)
        elif direction > 0 and (question := await self._questions.before_going_on()):
            self.question = question
        else:
            self.go(direction)
            if direction > 0 and self.presenter.must_run:
                await self.app.run_action("run")

    def go(self, direction: int) -> None:
        self.presenter.go(direction)
        self.set_focus(None)
        self.show()
        self.refresh_bindings()

    def action_ignore(self) -> None:
        """Neither leaves the stage, nor changes what it shows."""

    def action_blank(self) -> None:
        self.toggle_class("-blank")

    def action_captions(self) -> None:
        self.talk.captions = not self.talk.captions

    def action_prompt(self) -> None:
        if self.talk.step.kind in _WITH_PANES:
            super().action_prompt()
        else:  # the hidden panes still hold another sentence
            unknown = "This response was imported, so its prompt is unknown."
            self.app.push_screen(Read("The exact prompt", self.presenter.prompt.text or unknown))

    def action_order(self) -> None:
        from semdec_tui.tui.dialogs.order import OrderDialog

        def arranged(jumped: bool | None) -> None:
            self.question = None
            self.presenter.follow(arrived=bool(jumped))

        self.app.push_screen(OrderDialog(self.workspace, self.talk), arranged)

    def action_audience(self) -> None:
        """The talk stays where it is until a sentence is taken."""
        workspace, live = self.workspace, self.live

        def take(stimulus: Stimulus) -> None:
            self.question = None
            self.remove_class("-blank")
            self.presenter.take_from_audience(stimulus)
            self.show()

        workspace.choose_recorded_models()
        begin(self.app, live.warm())
        start = workspace.sentences.original(self.source.stimulus)
        self.app.push_screen(SentenceDialog(take, start, live.design.wordings[0], with_short_terms))

    def _answer(self, question: ClickerQuestion, direction: int) -> None:
        """Back from the last choice puts the question away, so that Back still leads back."""
        if direction < 0 and question.place + 1 < len(question.choices):
            question.place += 1
            return
        self.question = None
        if direction > 0:
            question.confirm()

    def _panes_of_step(self) -> list[tuple[Pane, Framing]]:
        kind = self.talk.step.kind
        panes = self.panes(Framing(hide_verdict=kind is StepKind.ANSWERS, calm=True))
        if kind is not StepKind.FOLLOW_UP:
            return panes
        framings = {later.slot.id: own for pane, own in panes for later in pane.conversation}
        return [(pane, framings[pane.slot.id]) for pane in self.presenter.turn_panes]

    def _show_top_bar(self) -> None:
        talk, dots = self.talk, ""
        if talk.on_a_sentence:
            steps = (s for s in self.presenter.steps if StepKind.TITLE < s.kind <= StepKind.TALLY)
            dots = "".join("● " if step <= talk.step else "○ " for step in steps)
        self.top_bar.say(badge(self.source), self.heading(), [Piece(dots, "accent")])

    def _show_caption(self) -> None:
        self.caption.redraw_for(self.narration)
        self.caption.set_class(not self.talk.captions, "-hidden")

    def _slide_state(self) -> tuple[object, ...]:
        source, live, step = self.source, self.live, self.talk.step
        counted = source.rounds.revision, live.rounds.revision, len(live.fallbacks)
        return (
            (step, step.title, source.stimulus, source.index, self.app.theme),
            self.question and (self.question.text, self.question.place),
            step.kind is StepKind.DIGITS and revealed_words(self.talk, source.stimulus),
            step.kind is StepKind.PROBE and self.workspace.probing.view(source),
            step.kind is StepKind.TITLE and lineup.obstacles(live.routes),
            step.kind >= StepKind.TALLY and counted,
        )

    def _draw(self, width: int, height: int) -> list[Line]:
        if self.question:
            return self.question.lines(width)
        if self.talk.step.kind in _WITH_PANES:
            height = self.app.size.height // 2 - 2
        return draw_step(self.presenter, width, height, self.app.current_theme.dark)
