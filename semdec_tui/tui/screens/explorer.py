"""The live screen."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Key

from semdec_tui.errors import SemdecError
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.presets.files import save_preset
from semdec_tui.tui.dialogs.dialog import Ask
from semdec_tui.tui.dialogs.saving import tell
from semdec_tui.tui.screens.panels import PanelsScreen
from semdec_tui.tui.widgets.editor import Editor
from semdec_tui.tui.widgets.fields import Field


class Explorer(PanelsScreen):
    BINDINGS = [
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo an edit to the table"),
        Binding("ctrl+s", "save_preset", "Save", tooltip="Save this sentence in a preset"),
        Binding("slash", "search", "Search", key_display="/", tooltip="Search the sentences"),
        Binding("delete", "forget", "Remove", tooltip="Remove this typed sentence from the list"),
    ]
    KEYS = "ctrl+r ctrl+n ctrl+l ctrl+o f2 f3 f5 z p slash f6 ctrl+k f4 f7 ctrl+t pageup ctrl+s"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.live = workspace.live
        self.editor = Editor(self.live.draft, self.live.clear_panes)
        self._search = Field("", "search", name="search")
        self._search.display = False
        self._counted = 0
        self._listed: object = None

    def compose(self) -> ComposeResult:
        return self.layout_with([], [self._search, self.picker, self.editor])

    def show(self) -> None:
        live, sentences = self.live, self.workspace.sentences
        # While a run goes on, the list waits: filling it costs more than a frame has.
        counted = self._counted = self._counted if live.running else live.rounds.revision
        listed = len(sentences.own), self._search.value, counted
        grown, self._listed = listed != self._listed, listed
        if grown:
            trials = [trial for trial in live.rounds.trials if not trial.slot.search]
            self.picker.fill(sentences.stimuli, self._search.value, trials)
        if grown or live.draft is not self.editor.draft:
            self.picker.mark(sentences.place(live.stimulus))
        if live.draft is not self.editor.draft:
            self.editor.load(live.draft)
        super().show()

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
        self.live.draft.undo()
        self.editor.load(self.live.draft)
        self.live.clear_panes()

    def action_save_preset(self) -> None:
        def save(name: str) -> None:
            path = save_preset(name, [self.live.stimulus])
            self.workspace.sentences.add(self.live.stimulus)
            tell(self.app, f"Saved in {path}")

        if problem := self.live.draft.problem:
            raise SemdecError(f"The table cannot be saved yet: {problem}.")
        about = "Name a preset, which is a list of sentences. This one is added to it."
        self.app.push_screen(Ask("Save in a preset", about, "mine", save))
