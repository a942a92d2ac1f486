"""A recording, with a player's keys."""

from bisect import bisect_right
from itertools import groupby

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.errors import SemdecError
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.copies import save_selection
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Ask
from semdec_tui.tui.dialogs.saving import tell
from semdec_tui.tui.screens.panels import PanelsScreen
from semdec_tui.tui.widgets.bars import TimelineBar
from semdec_tui.tui.widgets.editor import TableView

_SEEK_SECONDS = 5
_NO_BOOKMARK = "Nothing is bookmarked yet. Press b to bookmark a round."


class Replay(PanelsScreen):
    BINDINGS = [
        Binding("space", "pause", "Play/pause", tooltip="Pause or play"),
        Binding("left", "seek(-1)", "Back", tooltip="Go back five seconds"),
        Binding("right", "seek(1)", "Seek", key_display="←→", tooltip="Go on five seconds"),
        Binding("plus,equals_sign", "speed(1)", "Speed", key_display="+-", tooltip="Change speed"),
        Binding("minus", "speed(-1)", show=False),
        Binding("x", "next_deceived", "Next fooled", tooltip="Jump to a fooled answer"),
        Binding("j", "next_bookmark", "Next mark", tooltip="Jump to the next bookmark"),
        Binding("s", "save_selection", "Save marked", tooltip="Save the bookmarks as a session"),
    ]
    KEYS = "space ctrl+g f5 f3 right x z plus pagedown p b j s f2 f4 f6 ctrl+t"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        assert workspace.recording
        self.player = workspace.recording.player
        self.player.leave_round()
        self._timeline = TimelineBar(self.player)
        self._table = TableView(lambda: self.source.stimulus)
        stimuli = enumerate(slots[0].prompt.stimulus for slots in self.player.timeline.rounds)
        runs = groupby(stimuli, lambda pair: (pair[1].level, pair[1].origin))
        self._sentences = dict(next(run) for _, run in runs)  # by the first round of each
        self.picker.fill(list(self._sentences.values()))

    def compose(self) -> ComposeResult:
        return self.layout_with([self._timeline], [self.picker, self._table])

    def show(self) -> None:
        self.picker.mark(bisect_right(list(self._sentences), self.player.index) - 1)
        self._timeline.show(self.source.rounds.edits)
        self._table.redraw_for(self.source.stimulus)
        super().show()

    def pick(self, index: int) -> None:
        self.player.go_to(list(self._sentences)[index])
        self.call_next(self.show)

    def action_pause(self) -> None:
        self.player.toggle()

    def action_seek(self, direction: int) -> None:
        self.player.seek(self.player.position + direction * _SEEK_SECONDS)

    def action_speed(self, direction: int) -> None:
        self.player.change_speed(direction)

    def action_next_deceived(self) -> None:
        self.player.jump(self.player.deceived_rounds(), "No model is fooled in this recording.")

    def action_next_bookmark(self) -> None:
        self.player.jump(self.player.bookmarked_rounds(), _NO_BOOKMARK)

    def action_save_selection(self) -> None:
        session, files = self.source.session, self.source.files
        made_from = ", ".join(file.session.title or file.path.name for file in files)
        slots = (slot for slots in self.player.timeline.rounds for slot in slots)
        chosen = [slot.id for slot in slots if slot.id in session.bookmarks]

        def save(title: str) -> None:
            path = save_selection(session, made_from, chosen, title, self.workspace.live.folder)
            tell(self.app, f"Saved {path}")

        if not chosen:
            raise SemdecError(_NO_BOOKMARK)
        about = f"Give a title to a new session of {count(len(chosen), 'bookmarked answer')}."
        self.app.push_screen(Ask("Save a selection", about, "", save))
