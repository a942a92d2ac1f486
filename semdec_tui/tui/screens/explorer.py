"""The live screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Key

from semdec_tui.errors import SemdecError
from semdec_tui.state.panes import Pane
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.presets.files import save_preset
from semdec_tui.tui.dialogs.dialog import Ask
from semdec_tui.tui.dialogs.saving import begin, tell
from semdec_tui.tui.screens.panels import PanelsScreen
from semdec_tui.tui.widgets.editor import Editor
from semdec_tui.tui.widgets.fields import Field
from semdec_tui.tui.widgets.pane_words import Framing, pane_name
from semdec_tui.tui.widgets.response import ResponsePane

if TYPE_CHECKING:
    from semdec_tui.tui.widgets.follow_up import FollowUpLine


class Explorer(PanelsScreen):
    BINDINGS = [
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
        Binding("ctrl+a", "ask", "Ask", priority=True, tooltip="Follow up: say something back"),
        Binding("f6", "wordings", "Prompt", tooltip="Show the exact prompt, and reword it"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo an edit to the table"),
        Binding("ctrl+s", "save_preset", "Save", tooltip="Save this sentence in a preset"),
        Binding("slash", "search", "Search", key_display="/", tooltip="Search the sentences"),
        Binding("delete", "forget", "Remove", tooltip="Remove this typed sentence from the list"),
    ]
    KEYS = "ctrl+r ctrl+a ctrl+n f3 f5 ctrl+l f2 f6 ctrl+o z p slash ctrl+k f4 f7 ctrl+t pageup"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.editor = Editor(self.live.draft, self.live.show_answers)
        self._search = Field("", "search", name="search")
        self._search.display = False
        self._asking: FollowUpLine | None = None  # made when it is first opened
        self._counted = 0
        self._listed: object = None

    def compose(self) -> ComposeResult:
        return self.layout_with([], [self._search, self.picker, self.editor])

    def show(self) -> None:
        live, sentences = self.live, self.workspace.sentences
        # While a run goes on, the list waits: filling it costs more than a frame has.
        counted = self._counted = self._counted if live.running else live.rounds.revision
        listed = len(sentences.own), self._search.value, counted, self.app.theme
        grown, self._listed = listed != self._listed, listed
        if grown:
            trials = [trial for trial in live.rounds.trials if not trial.slot.search]
            self.picker.fill(sentences.stimuli, self._search.value, trials)
        if grown or live.draft is not self.editor.draft:
            self.picker.mark(sentences.place(live.stimulus))
        if live.draft is not self.editor.draft:
            self.editor.load(live.draft)
        if self._asking and self._asking.display and not self._asking.is_for(live.panes):
            self._asking.close()
        super().show()

    def keys(self) -> list[str]:
        if self._asking and self._asking.has_focus_within:
            return ["enter", "down", "tab", "escape"]
        main, *others = super().keys()
        editing = ["down", "ctrl+z", "ctrl+s"] if self.editor.has_focus_within else []
        if not self._may_ask:
            others.remove("ctrl+a")
        return [main, *editing, *others]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._may_ask if action == "ask" else super().check_action(action, parameters)

    @property
    def _may_ask(self) -> bool:
        typing = self._asking is not None and self._asking.has_focus_within
        return not typing and any(pane.to_follow for pane in self.live.panes)

    async def action_ask(self) -> None:
        from semdec_tui.tui.widgets.follow_up import FollowUpLine

        focused = self.focused.pane if isinstance(self.focused, ResponsePane) else None
        if not self._asking:
            self._asking = FollowUpLine(self._follow_up)
            await self.query_one("#answers").mount(self._asking)
        self.live.following = False
        names = [pane_name(pane, framing) for pane, framing in self.panes(Framing())]
        self._asking.open(self.live.panes, names, focused)

    async def action_wordings(self) -> None:
        """On the prompt of the focused pane, where one has the focus."""
        from semdec_tui.state.wordings import Wordings
        from semdec_tui.tui.dialogs.wordings import WordingsDialog

        live = self.live
        pane = self.focused.pane if isinstance(self.focused, ResponsePane) else None
        prompt = pane.slot.prompt if pane else live.prompt
        in_use = sorted(live.design.wordings, key=lambda each: each.id != prompt.wording_id)
        stimulus = prompt.stimulus if pane else live.stimulus
        live.wordings = live.wordings or Wordings()
        live.wordings.offer(self.workspace.sentences.preset.known_wordings, in_use)
        await self.app.push_screen(
            WordingsDialog(live.wordings, stimulus, in_use, live.use_wordings)
        )

    def _follow_up(self, text: str, panes: Sequence[Pane]) -> None:
        self.live.follow_up_to(text, panes)  # which refuses while the words are still in the line
        begin(self.app, self.live.follow_up(text, panes))

    def pick(self, index: int) -> None:
        self.workspace.take(self.picker.stimuli[index])
        self.call_next(self.show)

    def action_search(self) -> None:
        self._search.display = self._sidebar_wanted = True
        self.zoom(None)
        self.set_focus(self._search)

    def on_key(self, event: Key) -> None:
        if self._search.has_focus and event.key in ("escape", "enter", "down"):
            event.stop()
            if event.key == "escape":
                self._search.value = ""
            self._search.display = bool(self._search.value)
            self.show()
            self.set_focus(self.picker)
            if self._search.value:
                self.picker.action_first()

    def action_forget(self) -> None:
        sentences, stimulus = self.workspace.sentences, self.live.stimulus
        place = sentences.place(stimulus) or 0
        sentences.forget(stimulus)
        self.live.select(sentences.stimuli[min(place, len(sentences.stimuli) - 1)])

    def action_undo(self) -> None:
        self.live.undo()
        self.editor.load(self.live.draft)

    def action_save_preset(self) -> None:
        def save(name: str) -> None:
            path = save_preset(name, [self.live.stimulus])
            self.workspace.sentences.add(self.live.stimulus)
            tell(self.app, f"Saved in {path}")

        if problem := self.live.draft.problem:
            raise SemdecError(f"The table cannot be saved yet: {problem}.")
        about = "Name a preset, which is a list of sentences. This one is added to it."
        self.app.push_screen(Ask("Save in a preset", about, "mine", save))
