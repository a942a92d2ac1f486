"""The live screen."""

from textual.binding import Binding
from textual.widget import Widget

from semdec_tui.state.workspace import Workspace
from semdec_tui.store.presets.files import save_preset
from semdec_tui.tui.dialogs.dialog import Ask
from semdec_tui.tui.saving import tell
from semdec_tui.tui.screens.panels import PanelsScreen
from semdec_tui.tui.widgets.editor import Editor


class Explorer(PanelsScreen):
    BINDINGS = [
        Binding("escape", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo an edit to the table"),
        Binding("ctrl+s", "save_preset", "Save", tooltip="Save this sentence in a preset"),
    ]
    KEYS = (
        *("ctrl+r", "ctrl+n", "ctrl+l", "ctrl+o", "f2", "f3", "f5", "f6", "ctrl+k"),
        *("f4", "f7", "ctrl+t", "pageup", "ctrl+s", "ctrl+g", "ctrl+p"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.live = workspace.live
        self.editor = Editor(self.live.draft, self._edited)
        self._listed = -1

    def table(self) -> Widget:
        return self.editor

    def show(self) -> None:
        live, sentences = self.live, self.workspace.sentences
        grown, self._listed = len(sentences.own) != self._listed, len(sentences.own)
        if grown:
            self.picker.fill(sentences.stimuli)
        if grown or live.draft is not self.editor.draft:
            self.picker.mark(sentences.place(live.stimulus))
        if live.draft is not self.editor.draft:
            self.editor.load(live.draft)
        super().show()

    def pick(self, index: int) -> None:
        self.workspace.take(self.picker.stimuli[index])
        self.call_next(self.show)

    def _edited(self) -> None:
        self.live.put_away()
        self.show()

    def action_undo(self) -> None:
        if self.live.draft.undo():
            self.editor.load(self.live.draft)
            self._edited()
        else:
            tell(self.app, "There is no edit to undo.")

    def action_save_preset(self) -> None:
        def save(name: str) -> None:
            path = save_preset(name, [self.live.stimulus])
            self.workspace.sentences.add(self.live.stimulus)
            tell(self.app, f"Saved in {path}")

        if problem := self.live.draft.problem:
            tell(self.app, f"The table cannot be saved yet: {problem}.", error=True)
        else:
            about = "The sentence is added to your preset of this name, for --preset and this list."
            self.app.push_screen(Ask("Save as a preset", about, "mine", save))
