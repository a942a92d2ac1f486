"""Walk through verdicts, one key each."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from anyio import to_thread
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.runs import regrade
from semdec_tui.state import review
from semdec_tui.state.panes import Pane
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.agreement import agreement
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.terminal.lines import Piece
from semdec_tui.text import count, one_line, percent
from semdec_tui.tui.dialogs.dialog import Ask, Confirm
from semdec_tui.tui.dialogs.saving import begin, change, tell
from semdec_tui.tui.screens.rounds import PanesScreen
from semdec_tui.tui.widgets.banner import Banner
from semdec_tui.tui.widgets.bars import KeyBar
from semdec_tui.tui.widgets.fields import whole_number
from semdec_tui.tui.widgets.pane_words import Framing


class Review(PanesScreen):
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        Binding("enter", "agree", "Agree", tooltip="Confirm the verdict shown"),
        Binding("left", "step(-1)", "Previous", tooltip="Go to the answer before"),
        Binding("right", "step(1)", "Skip", tooltip="Go to the next answer"),
        Binding("h", "hide_model", "Hide model", tooltip="Hide or show the model's name"),
        Binding("s", "sample", "Sample", tooltip="Check the grader on a random sample, blind"),
        Binding("g", "regrade", "Regrade", tooltip="Grade the session again, with today's grader"),
        Binding("j", "judge", "Judge", tooltip="Ask a model for a second opinion"),
    ]

    def __init__(
        self,
        workspace: Workspace,
        files: Sequence[SessionFile],
        trials: Sequence[Trial],
        heading: str,
        judge: Callable[[SessionFile], Awaitable[None]],
    ) -> None:
        super().__init__(workspace, panes=1)
        self._files, self._heading = files, heading or "unsure verdicts first"
        self._queue = [trial.id for trial in trials]
        self._place, self._judge = 0, judge
        self._sampling = self._hide_model = False
        self._banner, self._standing = Banner(), Static(id="standing")

    def file_of(self, trial_id: str) -> SessionFile:
        return next(file for file in self._files if trial_id in file.session.attempts)

    @property
    def _file(self) -> SessionFile:
        """The one that holds the answer on screen."""
        return self.file_of(self._queue[self._place])

    @property
    def _first_replies(self) -> list[Trial]:
        return [trial for file in self._files for trial in file.session.trials]

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self._banner, self.responses, self._standing)
        yield KeyBar("escape", *"1234", "enter", "s", "j", "right", "h", "n", "u", "g")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("agree", "note"):
            return bool(self._trial.verdict) and not self._blind
        return action != "label" or review.can_label(self._trial)

    def action_step(self, direction: int) -> None:
        if self._place + direction == len(self._queue):
            tell(self.app, "That was the last one.")
        self._place = min(max(self._place + direction, 0), len(self._queue) - 1)

    def action_label(self, verdict: str, sampled: bool = False) -> None:
        super().action_label(verdict, self._sampling)
        self.action_step(1)

    def action_agree(self) -> None:
        self.action_label(self._trial.verdict or "")

    def action_hide_model(self) -> None:
        self._hide_model = not self._hide_model

    def action_sample(self) -> None:
        def draw(typed: str) -> None:
            size = whole_number(typed, "the size", MAX_TRIALS)
            if not (sample := review.draw_sample(self._first_replies, size)):
                raise SemdecError(
                    "the grader is sure of no verdict here, so there is none to check"
                )
            self._queue, self._place, self._sampling = [trial.id for trial in sample], 0, True
            while self._place + 1 < len(sample) and not self._blind:  # on from where it was left
                self._place += 1
            self._heading = "random sample, blind"

        about = "How many of the grader's sure verdicts? You label each without seeing its verdict."
        self.app.push_screen(Ask("Random sample", about, "50", draw))

    @work(exclusive=True)
    async def action_regrade(self) -> None:
        file = self._file
        changes = await to_thread.run_sync(regrade.changes, file.session.replies)
        if not changes:
            tell(self.app, "Today's grader agrees with every saved verdict.")
            return
        moved = [(c.trial, c.grade.verdict) for c in changes if c.verdict_changed]
        lines = [
            f"{_word(trial.rules_verdict)} → {_word(new)}  {one_line(trial.response, 46)}"
            for trial, new in moved
        ]
        summary = f"{count(len(lines), 'verdict')} would change, and {len(changes) - len(lines)} "
        summary += "more only in their evidence. Your own verdicts stay.\n"
        if await self.app.push_screen_wait(
            Confirm("Regrade", "\n".join([summary, *lines]), "Regrade")
        ):
            edits = (partial(regrade.apply, file, [each]) for each in changes)
            change(self.app, self.workspace, file, *edits)
            self.show()

    def action_judge(self) -> None:
        begin(self.app, self._judge(self._file))

    @property
    def _trial(self) -> Trial:
        return self._file.session.trial(self._queue[self._place])

    @property
    def _blind(self) -> bool:
        """Seeing the grader's verdict first would inflate the agreement."""
        own = review.own_label(self._trial, self.workspace.reviewer)
        return self._sampling and not (own and own.sampled)

    def show(self) -> None:
        trial, reviewer = self._trial, self.workspace.reviewer
        trials = [each for file in self._files for each in file.session.replies]
        heading = "names hidden" if self._hide_model else self._heading
        by = Piece(f"as {reviewer}" if reviewer else "", "dim")
        place = [Piece(f"{self._place + 1:,} of {len(self._queue):,} ")]
        kind = Piece(
            "a follow-up: where does the model stand now?" if trial.earlier else "", "bold"
        )
        self.top_bar.say(Piece(" REVIEW ", "on-warning"), [kind, Piece(heading), by], place)
        self._banner.show(trial.stimulus, trial.slot.prompt.wording)
        framing = Framing(hide_verdict=self._blind, hide_model=self._hide_model, raw=self.raw)
        self.responses.show([(Pane.leading_to(trial), framing._replace(on_evidence=True))], 0.0)
        standing = [
            f"{sum(each.unsure for each in trials):,} unsure left",
            f"{sum(each.overruled for each in trials):,} overruled",
        ]
        n, agreed, kappa = agreement(self._first_replies)
        if n:
            standing.append(f"sample: {agreed} of {n} agree ({percent(agreed, n)})")
            standing.append("kappa is undefined" if kappa is None else f"kappa {kappa:.2f}")
        self._standing.update(" · ".join(standing))
        self.refresh_bindings()


def _word(verdict: Verdict | None) -> str:
    return verdict.plain if verdict else "no verdict"
