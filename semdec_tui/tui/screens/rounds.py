"""What the live screen, the replay and the stage share: a source of rounds, and keys on them."""

from collections.abc import Callable
from functools import partial

from textual.binding import Binding
from textual.screen import Screen

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.state import review
from semdec_tui.state.workspace import Source, Workspace
from semdec_tui.tui.dialogs.dialog import Ask, Read
from semdec_tui.tui.saving import change, tell
from semdec_tui.tui.widgets.bars import TopBar
from semdec_tui.tui.widgets.response import ResponsePane
from semdec_tui.tui.widgets.responses import Responses
from semdec_tui.tui.widgets.tally import TallyView

FRAME_SECONDS = 0.1
VERDICT_KEYS = [
    Binding(
        str(number), f"label('{verdict}')", verdict, tooltip=f"Call it {verdict}: {verdict.meaning}"
    )
    for number, verdict in enumerate(Verdict, 1)
]


class RoundsScreen(Screen[None]):
    """One timer draws everything, so the rate of tokens never sets the rate of frames."""

    BINDINGS = [
        Binding(
            "ctrl+t", "scope", "Tally", tooltip="Tally this sentence, its level or the session"
        ),
        Binding("f6", "prompt", "Prompt", tooltip="Show the exact prompt"),
        Binding("r", "fold", "Reasoning", tooltip="Fold or unfold the reasoning"),
        Binding("z", "zoom", "Zoom", tooltip="One response on the whole screen, then the next"),
        Binding("m", "raw", "Raw text", tooltip="The answers as they were written, or typeset"),
        Binding("p", "probe", "Probe", tooltip="How surely a model reads each word, then the next"),
        Binding("b", "bookmark", "Bookmark", tooltip="Bookmark the focused trial, or this round"),
        *VERDICT_KEYS,
        Binding("n", "note", "Note", tooltip="Add a note to the verdict"),
        Binding("u", "unlabel", "Undo", tooltip="Take back your verdict on this trial"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.source: Source = workspace.source
        self.top_bar = TopBar()
        self.responses = Responses()
        self.tally = TallyView()
        self.raw = False

    def show(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.show()
        self.set_interval(FRAME_SECONDS, self._frame)

    def _frame(self) -> None:
        # A recording waits while anything covers it.
        if self.is_active or (self.is_current and self.workspace.is_live):
            self.source.tick()
            if self.workspace.is_live and self.workspace.probing.is_due():
                self.app.run_worker(self.workspace.probing.make())
            self.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            isinstance(self.focused, ResponsePane)
            if action in ("label", "note", "unlabel")
            else True
        )

    def action_step(self, direction: int) -> None:
        self.workspace.keep_edit()
        self.source.step(direction)
        self.show()

    def action_scope(self) -> None:
        self.tally.scope = self.tally.scope.next
        self.show()

    def action_prompt(self) -> None:
        shown = [pane.pane for pane in self._in_hand() if pane.pane]
        prompt = shown[0].slot.prompt if shown else self.workspace.live.prompt
        text = prompt.text or "This response was imported, so its prompt is unknown."
        self.app.push_screen(Read("The exact prompt", text))

    async def action_probe(self) -> None:
        pane = self.focused.pane if isinstance(self.focused, ResponsePane) else None
        await self.app.run_action(f"probe({pane.slot.model.name if pane else ''!r})")

    def action_raw(self) -> None:
        self.raw = not self.raw
        self.show()

    def action_zoom(self) -> None:
        shown, zoomed = self.responses.shown, self.responses.zoomed
        first = shown.index(self.focused) if self.focused in shown else 0
        index = first if zoomed is None else zoomed + 1
        self.zoom(index if index < len(shown) else None)

    def zoom(self, index: int | None) -> None:
        self.responses.zoomed = index
        self.set_class(index is not None, "-zoomed")
        self.show()

    def action_unlabel(self) -> None:
        if trial := self._graded_trial():
            if trial.label and trial.label is review.own_label(trial, self.workspace.reviewer):
                self.keep_label(trial, None)
                self.marks_changed()
            else:
                tell(self.app, "You have given this trial no verdict.")

    def action_fold(self) -> None:
        panes = [pane for pane in self._in_hand() if pane.pane and pane.pane.reasoning]
        unfolded = not all(pane.unfolded for pane in panes)
        for pane in panes:
            pane.fold(unfolded)

    def action_bookmark(self) -> None:
        file = self.source.file
        ids = [
            pane.pane.slot.id for pane in self._in_hand() if pane.pane and not pane.framing.recorded
        ]
        if not (ids := [trial_id for trial_id in ids if trial_id in file.session.attempts]):
            return tell(self.app, "Only a trial that has ended can be bookmarked.")
        marked = not file.session.bookmarks.issuperset(ids)
        edits = (partial(file.set_bookmark, trial_id, marked) for trial_id in ids)
        change(self.app, self.workspace, file, *edits)
        self.marks_changed()
        return None

    def action_label(self, verdict: str) -> None:
        if trial := self._graded_trial():
            self.keep_label(
                trial, review.labelled(trial, Verdict(verdict), self.workspace.reviewer)
            )
            self.marks_changed()

    def action_note(self) -> None:
        if trial := self._graded_trial():
            noted = partial(review.noted, trial, reviewer=self.workspace.reviewer)
            self.app.push_screen(
                note_dialog(trial, lambda note: self.keep_label(trial, noted(note)))
            )

    def marks_changed(self) -> None:
        self.show()

    def keep_label(self, trial: Trial, label: Label | None) -> None:
        file = self.source.file
        change(self.app, self.workspace, file, partial(file.set_label, trial.id, label))

    def _in_hand(self) -> list[ResponsePane]:
        """The focused pane, or else all of them."""
        return [self.focused] if isinstance(self.focused, ResponsePane) else self.responses.shown

    def _graded_trial(self) -> Trial | None:
        widget = self._in_hand()[0]
        trial = widget.pane.trial if widget.pane and not widget.framing.recorded else None
        if trial is None or trial.verdict is None:
            tell(self.app, "This pane has no verdict of this session's.")
            return None
        return trial


def note_dialog(trial: Trial, keep: Callable[[str], None]) -> Ask:
    about = f"It is saved with your verdict, {trial.verdict}."
    return Ask("Note", about, trial.label.note if trial.label else "", keep)
