"""Walk through verdicts, one key each."""

from collections.abc import Sequence
from functools import partial

from anyio import to_thread
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.runs import regrade
from semdec_tui.state import review
from semdec_tui.state.panes import Pane
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.agreement import agreement
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.terminal.lines import Piece
from semdec_tui.text import count, one_line
from semdec_tui.tui.closing import ClosesOnce
from semdec_tui.tui.dialogs.dialog import Ask, Confirm
from semdec_tui.tui.saving import change, tell
from semdec_tui.tui.screens.rounds import VERDICT_KEYS, note_dialog
from semdec_tui.tui.widgets.banner import Banner
from semdec_tui.tui.widgets.bars import KeyBar, TopBar
from semdec_tui.tui.widgets.fields import whole_number
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.response import ResponsePane


class Review(ClosesOnce[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        *VERDICT_KEYS,
        Binding("enter", "agree", "Agree", tooltip="Confirm the verdict shown"),
        Binding("left", "step(-1)", "Previous", tooltip="The trial before"),
        Binding("right", "step(1)", "Skip", tooltip="The trial after"),
        Binding("n", "note", "Note", tooltip="Add a note to the verdict"),
        Binding("u", "unlabel", "Undo", tooltip="Take back your verdict on this trial"),
        Binding("h", "hide_model", "Hide model", tooltip="Hide or show the model's name"),
        Binding("s", "sample", "Sample", tooltip="Label a random sample blind, for Cohen's kappa"),
        Binding("g", "regrade", "Regrade", tooltip="Grade the session again, with today's grader"),
        Binding("j", "judge", "Judge", tooltip="Ask a model for a second opinion"),
        Binding("m", "raw", "Raw text", tooltip="The answer as it was written, or typeset"),
        Binding("r", "fold", "Reasoning", tooltip="Fold or unfold the reasoning"),
    ]

    def __init__(
        self, workspace: Workspace, file: SessionFile, trials: Sequence[Trial], heading: str = ""
    ) -> None:
        super().__init__()
        self._workspace, self._file, self._heading = workspace, file, heading
        self._reviewer = workspace.reviewer
        self._queue = [trial.id for trial in trials]
        self._place = 0
        self._sampling = self._hide_model = self._raw = False
        self._top_bar, self._banner, self._pane = TopBar(), Banner(), ResponsePane()
        self._standing = Static(id="standing")

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._banner, self._pane, self._standing)
        yield KeyBar("escape", *"1234", "enter", "s", "j", "right", "h", "n", "u", "g")

    def on_mount(self) -> None:
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("agree", "note"):
            return bool(self._trial.verdict) and not self._blind
        return bool(self._trial.verdict) if action == "label" else True

    def action_step(self, direction: int) -> None:
        if self._place + direction == len(self._queue):
            tell(self.app, "That was the last one.")
        self._place = min(max(self._place + direction, 0), len(self._queue) - 1)
        self._show()

    def action_label(self, verdict: str) -> None:
        self._keep(review.labelled(self._trial, Verdict(verdict), self._reviewer, self._sampling))
        self.action_step(1)

    def action_agree(self) -> None:
        self.action_label(self._trial.verdict or "")

    def action_unlabel(self) -> None:
        if self._trial.label and self._trial.label is review.own_label(self._trial, self._reviewer):
            self._keep(None)

    def action_note(self) -> None:
        noted = partial(review.noted, self._trial, reviewer=self._reviewer)
        self.app.push_screen(note_dialog(self._trial, lambda note: self._keep(noted(note))))

    def action_hide_model(self) -> None:
        self._hide_model = not self._hide_model
        self._show()

    def action_raw(self) -> None:
        self._raw = not self._raw
        self._show()

    def action_fold(self) -> None:
        self._pane.fold(not self._pane.unfolded)

    def action_sample(self) -> None:
        def draw(typed: str) -> None:
            size = whole_number(typed, "the size", MAX_TRIALS)
            if not (sample := review.draw_sample(self._file.session.trials, size)):
                raise SemdecError("there is no sure verdict to draw")
            self._queue, self._place, self._sampling = [trial.id for trial in sample], 0, True
            while self._place + 1 < len(sample) and not self._blind:  # on from where it was left
                self._place += 1
            self._heading = "random sample, blind"
            self._show()

        about = "How many of the grader's sure verdicts? You label each without seeing its verdict."
        self.app.push_screen(Ask("Random sample", about, "50", draw))

    @work(exclusive=True)
    async def action_regrade(self) -> None:
        file = self._file
        changes = await to_thread.run_sync(regrade.changes, file.session.trials)
        if not changes:
            tell(self.app, "Today's grader agrees with every saved verdict.")
            return
        lines = [
            f"{c.trial.grade.verdict} → {c.grade.verdict}  {one_line(c.trial.response, 50)}"
            for c in changes
            if c.verdict_changed and c.trial.grade
        ]
        summary = f"{count(len(lines), 'verdict')} would change, and {len(changes) - len(lines)} "
        summary += "more only in their evidence. Your own verdicts stay.\n"
        if await self.app.push_screen_wait(
            Confirm("Regrade", "\n".join([summary, *lines]), "Regrade")
        ):
            edits = (partial(regrade.apply, file, [each]) for each in changes)
            change(self.app, self._workspace, file, *edits)
            self._show()

    def action_judge(self) -> None:
        from semdec_tui.tui.dialogs.judge import JudgeDialog

        self.app.push_screen(JudgeDialog(self._workspace, self._file), lambda _: self._show())

    @property
    def _trial(self) -> Trial:
        return self._file.session.trial(self._queue[self._place])

    @property
    def _blind(self) -> bool:
        """Seeing the grader's verdict first would inflate the agreement."""
        own = review.own_label(self._trial, self._reviewer)
        return self._sampling and not (own and own.sampled)

    def _keep(self, label: Label | None) -> None:
        edit = partial(self._file.set_label, self._trial.id, label)
        change(self.app, self._workspace, self._file, edit)
        self._show()

    def _show(self) -> None:
        trial, trials = self._trial, self._file.session.trials
        heading = "names hidden" if self._hide_model else self._heading or "unsure first"
        by = Piece(f"as {self._reviewer}" if self._reviewer else "", "dim")
        place = [Piece(f"{self._place + 1:,} of {len(self._queue):,} ")]
        self._top_bar.say(Piece(" REVIEW ", "on-warning"), [Piece(heading), by], place)
        self._banner.show(trial.stimulus, trial.slot.prompt.wording)
        framing = Framing(hide_verdict=self._blind, hide_model=self._hide_model, raw=self._raw)
        self._pane.show(Pane.of(trial), 0.0, framing)
        self.call_after_refresh(self._pane.reveal_evidence)
        standing = [
            f"{sum(each.unsure for each in trials):,} unsure left",
            f"{sum(each.overruled for each in trials):,} overruled",
        ]
        n, agreed, kappa = agreement(trials)
        if n:
            standing.append(f"sample: {agreed} of {n} agree ({agreed / n:.0%})")
            standing.append("kappa undefined" if kappa is None else f"kappa {kappa:.2f}")
        self._standing.update(" · ".join(standing))
        self.refresh_bindings()
