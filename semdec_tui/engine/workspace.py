"""All that the app has open: the live desk, a recording, and the files that it has changed."""

from pathlib import Path

from semdec_tui.engine.desk import Desk
from semdec_tui.engine.keeping import copy_if_shipped, is_shipped
from semdec_tui.engine.recording import Recording
from semdec_tui.engine.shelf import Shelf
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.store.config import Config
from semdec_tui.store.index import session_paths
from semdec_tui.store.session_file import SessionFile

Source = Desk | Recording


class Workspace:
    def __init__(
        self, desk: Desk, shelf: Shelf, config: Config, recording: Recording | None = None
    ) -> None:
        self.desk = desk
        self.shelf = shelf
        self.config = config
        self.recording = recording
        self.source: Source = recording or desk  # the one on screen
        self._changed: list[SessionFile] = []

    @property
    def live(self) -> bool:
        return self.source is self.desk

    @property
    def changed_files(self) -> list[SessionFile]:
        return list(dict.fromkeys([*self._changed, self.desk.file]))

    @property
    def recorded_files(self) -> list[Path]:
        """Every session within reach but the live one."""
        playing = [self.recording.file.path] if self.recording else []
        found = dict.fromkeys(path.resolve() for path in playing + session_paths(self.desk.folder))
        live = self.desk.file.path.resolve()
        return [path for path in found if path != live]

    def open(self, path: Path) -> SessionFile:
        """A file that is open already is shared, because only one handle may append to it."""
        held = [*self.changed_files, *([self.recording.file] if self.recording else [])]
        same = (file for file in held if file.path.resolve() == path.resolve())
        return next(same, None) or SessionFile.open(path)

    def before_change(self, file: SessionFile) -> bool:
        """True if the file was a shipped recording, and is now a copy."""
        self._changed.append(file)
        return copy_if_shipped(file, self.desk.folder)

    def after_change(self, file: SessionFile) -> None:
        for source in (self.desk, self.recording):
            if source and source.file is file:
                source.board.take_verdicts(file.session)

    def keep_edit(self) -> None:
        """Shelve an edited sentence, before another displaces it."""
        if self.desk.draft.edited and not self.desk.draft.problems:
            self.shelf.add(self.desk.stimulus)

    def take(self, stimulus: Stimulus) -> None:
        self.keep_edit()
        if self.shelf.place(stimulus) is None:
            self.shelf.add(stimulus)
        self.desk.select(stimulus)

    def play(self, file: SessionFile) -> None:
        recording = Recording(file)
        if file is self.desk.file:  # or else going live would add to the recording
            self._leave_session()
            self.desk.renew()
        self.source = self.recording = recording

    def go_live(self) -> None:
        self.take(self.shelf.original(self.source.stimulus))
        self.source = self.desk

    def prepare_to_resume(self, file: SessionFile) -> None:
        if is_shipped(file.path):
            raise SemdecError("a shipped recording stays as it is")
        self._leave_session()
        file.claim()
        if self.recording and self.recording.file is file:
            self.recording = None
        self.source = self.desk

    def _leave_session(self) -> None:
        if self.desk.running:
            raise SemdecError("a run is under way: stop it first, with esc on the live screen")
        self._changed.append(self.desk.file)
