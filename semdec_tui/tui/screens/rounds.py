"""What the screens with response panes share: their keys, and for most a source of rounds."""

from dataclasses import replace
from functools import partial

from textual.binding import Binding

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import MAX_PANES, Slot, Trial
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.state import review
from semdec_tui.state.panes import Pane, Source
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.tui.dialogs.dialog import Ask, ClosesOnce, Read
from semdec_tui.tui.dialogs.saving import change
from semdec_tui.tui.widgets.bars import TopBar
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.response import ResponsePane
from semdec_tui.tui.widgets.responses import Responses
from semdec_tui.tui.widgets.tally import TallyView

FRAME_SECONDS = 0.1


class PanesScreen(ClosesOnce[None]):
    """The app calls `show` after every action."""

    BINDINGS = [
        *(
            Binding(str(n), f"label('{each}')", each.plain, tooltip=f"Call it {each.named}")
            for n, each in enumerate(Verdict, 1)
        ),
        Binding("n", "note", "Note", tooltip="Add a note to the verdict"),
        Binding("u", "unlabel", "Undo", tooltip="Take back your verdict on this answer"),
        Binding("r", "fold", "Reasoning", tooltip="Fold or unfold the reasoning"),
        Binding("m", "raw", "Raw text", tooltip="Show the answers as written, or typeset"),
        Binding("f6", "prompt", "Prompt", tooltip="Show the exact prompt"),
    ]

    def __init__(self, workspace: Workspace, panes: int = MAX_PANES) -> None:
        super().__init__()
        self.workspace, self.live = workspace, workspace.live
        self.top_bar, self.responses = TopBar(), Responses(panes)
        self.raw = False

    def file_of(self, trial_id: str) -> SessionFile:
        raise NotImplementedError

    @property
    def in_hand(self) -> list[ResponsePane]:
        """The focused pane, or else all of them."""
        return [self.focused] if isinstance(self.focused, ResponsePane) else self.responses.shown

    def show(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.show()

    on_screen_resume = on_mount

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("label", "note", "unlabel") or isinstance(self.focused, ResponsePane)

    def action_label(self, verdict: str, sampled: bool = False) -> None:
        trial, reviewer = self._graded(), self.workspace.reviewer
        self.keep_label(trial, review.labelled(trial, Verdict(verdict), reviewer, sampled))

    def action_note(self) -> None:
        def keep(note: str) -> None:
            self.keep_label(trial, review.noted(trial, note, self.workspace.reviewer))

        if not (trial := self._graded()).verdict:
            raise SemdecError("A note goes with a verdict. Give one first, with 1 to 4.")
        about = f"It is saved with your verdict, {trial.verdict.named}."
        self.app.push_screen(Ask("Note", about, trial.label.note if trial.label else "", keep))

    def action_unlabel(self) -> None:
        trial = self._graded()
        if not trial.label or trial.label is not review.own_label(trial, self.workspace.reviewer):
            raise SemdecError("You have given this answer no verdict.")
        self.keep_label(trial, None)

    def action_fold(self) -> None:
        panes = [each for each in self.in_hand if any(p.reasoning for p in each.conversation)]
        unfolded = not all(pane.unfolded for pane in panes)
        for pane in panes:
            pane.fold(unfolded)

    def action_raw(self) -> None:
        self.raw = not self.raw

    def action_prompt(self) -> None:
        latest = next((each.latest for each in self.in_hand if each.latest), None)
        text = self._sent(latest.slot) if latest else self.live.prompt.text
        unknown = "This response was imported, so its prompt is unknown."
        self.app.push_screen(Read("The exact prompt", text or unknown))

    def _sent(self, slot: Slot) -> str:
        """For a follow-up, the whole conversation."""
        if not slot.follows:
            return slot.prompt.text
        messages = self.file_of(slot.follows).session.messages_for(slot)
        return replace(slot.prompt, messages=tuple(messages)).text

    def keep_label(self, trial: Trial, label: Label | None) -> None:
        file = self.file_of(trial.id)
        change(self.app, self.workspace, file, partial(file.set_label, trial.id, label))

    def _graded(self) -> Trial:
        widget = self.in_hand[0]
        trial = widget.latest.trial if widget.latest and not widget.framing.recorded else None
        if not (trial and review.can_label(trial)):
            raise SemdecError("This pane holds no finished answer of this session.")
        return trial


class RoundsScreen(PanesScreen):
    """One timer draws everything, so the rate of tokens never sets the rate of frames."""

    BINDINGS = [
        Binding("ctrl+n", "app.new_sentence", "New", priority=True, tooltip="Type a new sentence"),
        Binding("ctrl+k", "app.controls", "Controls", priority=True, tooltip="Controls on or off"),
        Binding("ctrl+g", "app.go_live", "Go live", tooltip="Take this sentence to live models"),
        Binding("ctrl+g", "app.go_back", "Recording", tooltip="Go back to the recording"),
        Binding("ctrl+f", "app.fall_back", "Fall back", tooltip="Show a recorded answer instead"),
        Binding("ctrl+t", "scope", "Tally", tooltip="Count this sentence, its level or everything"),
        Binding("z", "zoom", "Zoom", tooltip="Fill the screen with one answer, then the next"),
        Binding("p", "probe", "Probe", tooltip="Show which words a model misreads"),
        Binding("b", "bookmark", "Bookmark", tooltip="Bookmark the focused answer, or this round"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source: Source = workspace.source
        self.tally = TallyView()

    def file_of(self, trial_id: str) -> SessionFile:
        return self.source.file_of(trial_id)

    def on_mount(self) -> None:
        self.set_interval(FRAME_SECONDS, self._frame)

    def run_began(self) -> None:
        """The user has asked for a run, which starts once its models are ready."""

    def _frame(self) -> None:
        # A recording waits while anything covers it.
        if self.is_active or (self.is_current and self.source.is_live):
            self.source.tick()
            if self.source.is_live and self.workspace.probing.is_due():
                self.app.run_worker(self.workspace.probing.make())
            self.show()

    def panes(self, framing: Framing) -> list[tuple[Pane, Framing]]:
        """The round on screen, with any fallback in the place of its live pane."""
        source, prompts = self.source, [pane.slot.prompt for pane in self.source.panes]
        framing = framing._replace(
            among_controls=len({prompt.stimulus.condition for prompt in prompts}) > 1,
            among_wordings=len({prompt.wording_id for prompt in prompts}) > 1,
            live=source.is_live,
            raw=self.raw,
        )
        return [self._framed(pane, framing) for pane in source.panes]

    def _framed(self, pane: Pane, framing: Framing) -> tuple[Pane, Framing]:
        source, slot = self.source, pane.slot
        if source.is_live and (fallback := self.live.fallbacks.get(slot.id)):
            return fallback.pane, framing._replace(recorded=fallback.recorded)
        bookmarked = slot.id in source.session.bookmarks
        return pane, framing._replace(bookmarked=bookmarked, recording=source.recording_of(slot.id))

    def action_scope(self) -> None:
        self.tally.scope = self.tally.scope.next

    async def action_probe(self) -> None:
        pane = self.focused.pane if isinstance(self.focused, ResponsePane) else None
        await self.app.run_action(f"probe({pane.slot.model.name if pane else ''!r})")

    def action_zoom(self) -> None:
        shown, zoomed = self.responses.shown, self.responses.zoomed
        first = shown.index(self.focused) if self.focused in shown else 0
        index = first if zoomed is None else zoomed + 1
        self.zoom(index if index < len(shown) else None)

    def zoom(self, index: int | None) -> None:
        self.responses.zoomed = index
        self.set_class(index is not None, "-zoomed")

    def action_bookmark(self) -> None:
        session = self.source.session
        own = (
            each.pane.slot.id for each in self.in_hand if each.pane and not each.framing.recorded
        )
        if not (ids := [trial_id for trial_id in own if trial_id in session.attempts]):
            raise SemdecError("Only an answer that has ended can be bookmarked.")
        marked = not session.bookmarks.issuperset(ids)
        for file in dict.fromkeys(map(self.file_of, ids)):
            edits = (partial(file.set_bookmark, i, marked) for i in ids if self.file_of(i) is file)
            change(self.app, self.workspace, file, *edits)
