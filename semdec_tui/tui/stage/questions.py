"""What a live talk asks its speaker, who may hold nothing but a clicker."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anyio import to_thread
from textual.app import App

from semdec_tui.experiment.follow_up import SUGGESTED, can_be_followed
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.replay.steps import StepKind, TalkStep
from semdec_tui.state import review
from semdec_tui.state.fallback import find_fallbacks
from semdec_tui.state.panes import Pane
from semdec_tui.state.presenter import Presenter
from semdec_tui.terminal.lines import Line, Piece, flow, paragraph
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.text import one_line
from semdec_tui.tui.dialogs.saving import begin
from semdec_tui.tui.widgets.drawn import centred, clip_name

Choices = dict[str, Callable[[], object]]

_HINT = "Back chooses · Next confirms"
_NAME, _QUOTE = 30, 50  # cells


@dataclass
class ClickerQuestion:
    """Next alone takes the first choice, which always leads on and never gives a verdict."""

    text: str
    choices: Choices
    is_open: Callable[[], bool] = lambda: True  # an answer that comes late may settle it
    place: int = 0

    def confirm(self) -> None:
        list(self.choices.values())[self.place]()

    def lines(self, width: int) -> list[Line]:
        choices = [
            [Piece(f"▸{words} ", "on-accent") if n == self.place else Piece(f" {words} ", "bold")]
            for n, words in enumerate(self.choices)
        ]
        said = paragraph(self.text, width, "bold warning")
        return centred([*said, *flow(choices, width), [Piece(_HINT, "dim")]], width)


class Questions:
    def __init__(
        self,
        app: App[None],
        presenter: Presenter,
        keep_label: Callable[[Trial, Label], None],
        click: Callable[[], object],
    ) -> None:
        self._app, self._presenter = app, presenter
        self._keep_label, self._click = keep_label, click
        self._workspace, self._live = presenter.workspace, presenter.live
        self._talk = presenter.talk

    async def before_going_on(self) -> ClickerQuestion | None:
        if not self._workspace.is_live:
            return None
        match self._talk.step.kind:
            case StepKind.ANSWERS if self._all_are_stuck():
                return await self._unanswered()
            case StepKind.VERDICTS:
                return await self._unanswered() or self._unsure(self._live.panes) or self._reply()
            case StepKind.FOLLOW_UP:
                return self._unsure(self._presenter.turn_panes) or self._reply()
        return None

    def _all_are_stuck(self) -> bool:
        """No answer that is still missing is on its way."""
        now = self._live.clock()
        return all(pane.settled or pane.stalled(now) for pane in self._presenter.unanswered)

    async def _unanswered(self) -> ClickerQuestion | None:
        presenter, live = self._presenter, self._live
        if not (panes := [p for p in presenter.unanswered if p.slot.id not in self._talk.passed]):
            return None
        slots, files = [pane.slot for pane in panes], self._workspace.recorded_files
        choices: Choices = {}
        if found := await to_thread.run_sync(find_fallbacks, slots, files):
            choices["Show a recorded answer"] = partial(live.fallbacks.update, found)
        choices["Go on with no answer"] = partial(self._pass, *(slot.id for slot in slots))
        # Asking again stops the run. A reply that was cut off has had its say.
        if self._all_are_stuck() and not all(map(live.session.is_answered, slots)):
            choices["Ask again"] = self._ask_again
        if live.running:
            choices["Wait"] = lambda: None
        if len(slots) == 1:
            text = f"{clip_name(slots[0].model.name, _NAME)} has not answered."
        else:
            text = f"{len(slots)} models have not answered."
        return ClickerQuestion(text, choices, lambda: all(p in presenter.unanswered for p in panes))

    def _unsure(self, panes: list[Pane]) -> ClickerQuestion | None:
        trials = (pane.trial for pane in panes if pane.trial and pane.trial.verdict)
        trial = next((t for t in trials if t.unsure and t.id not in self._talk.passed), None)
        if trial is None:
            return None
        choices: Choices = {"Leave it unsure": partial(self._pass, trial.id)}
        for verdict in sorted(Verdict, key=lambda each: each is not trial.verdict):
            label = review.labelled(trial, verdict, self._workspace.reviewer)
            choices[verdict.plain] = partial(self._keep_label, trial, label)
        name, result = clip_name(trial.model.name, _NAME), one_line(str(trial.stimulus.result), 20)
        text = f"{name} said “{_quote(trial)}”. The result is {result}. The grader is unsure."
        return ClickerQuestion(text, choices)

    def _reply(self) -> ClickerQuestion | None:
        turns, panes = self._presenter.turns, self._live.panes
        answered = any(pane.trial and can_be_followed(pane.trial) for pane in panes)
        unsaid = [text for text in SUGGESTED if all(text != turn.text for turn in turns)]
        if not (answered and unsaid) or self._talk.step.turn < len(turns):
            return None
        choices: Choices = {"Go on": partial(self._presenter.go, 1)}
        choices |= {f"“{text}”": partial(self._follow_up, text) for text in unsaid}
        return ClickerQuestion("Talk back to the models?", choices)

    def _pass(self, *trial_ids: str) -> None:
        self._talk.passed.update(trial_ids)
        self._click()

    def _ask_again(self) -> None:
        self._talk.step, self._talk.asked = TalkStep(StepKind.ANSWERS), True
        begin(self._app, self._live.ask_again())

    def _follow_up(self, text: str) -> None:
        self._live.stop()  # or it would wait behind a model that has stalled
        self._presenter.follow_up_began()
        begin(self._app, self._live.follow_up(text))


def _quote(trial: Trial) -> str:
    """From the start of the evidence, typeset as its pane has it."""
    typeset = Typeset("".join(trial.stimulus.table.by_symbol), width=_QUOTE)
    typeset.update(trial.response)
    start = typeset.place(trial.evidence[0])[0] if trial.evidence else 0
    return one_line(typeset.text[start:], _QUOTE).removesuffix(".")
