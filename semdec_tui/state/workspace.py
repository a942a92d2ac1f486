"""All that the app has open: the live session, a recording, and the files that it has changed."""

from pathlib import Path

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.state.live import LiveSession
from semdec_tui.state.recording import Recording
from semdec_tui.state.sentences import Sentences
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.copies import copy_if_shipped, is_shipped
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.sessions.index import session_paths

Source = LiveSession | Recording


class Workspace:
    def __init__(
        self,
        live: LiveSession,
        sentences: Sentences,
        config: Config,
        recording: Recording | None = None,
    ) -> None:
        self.live = live
        self.sentences = sentences
        self.config = config
        self.recording = recording
        self.reviewer = ""  # the name on this person's labels
        self.source: Source = recording or live  # the one on screen
        self._changed: list[SessionFile] = []

    @property
    def is_live(self) -> bool:
        return self.source is self.live

    @property
    def changed_files(self) -> list[SessionFile]:
        return list(dict.fromkeys([*self._changed, self.live.file]))

    @property
    def recorded_files(self) -> list[Path]:
        """Every session within reach but the live one."""
        playing = [self.recording.file.path] if self.recording else []
        found = dict.fromkeys(path.resolve() for path in playing + session_paths(self.live.folder))
        own = self.live.file.path.resolve()
        return [path for path in found if path != own]

    def open(self, path: Path) -> SessionFile:
        """A file that is open already is shared, because only one handle may append to it."""
        held = [*self.changed_files, *([self.recording.file] if self.recording else [])]
        same = (file for file in held if file.path.resolve() == path.resolve())
        return next(same, None) or SessionFile.open(path)

    def before_change(self, file: SessionFile) -> bool:
        """True if the file was a shipped recording, and is now a copy."""
        self._changed.append(file)
        return copy_if_shipped(file, self.live.folder)

    def after_change(self, file: SessionFile) -> None:
        for source in (self.live, self.recording):
            if source and source.file is file:
                source.rounds.take_verdicts(file.session)

    def keep_edit(self) -> None:
        """List an edited sentence, before another displaces it."""
        if self.live.draft.edited and not self.live.draft.problems:
            self.sentences.add(self.live.stimulus)

    def take(self, stimulus: Stimulus) -> None:
        self.keep_edit()
        if self.sentences.place(stimulus) is None:
            self.sentences.add(stimulus)
        self.live.select(stimulus)

    def play(self, file: SessionFile) -> None:
        recording = Recording(file)
        if file is self.live.file:  # or else going live would add to the recording
            self._leave_session()
            self.live.renew()
        self.source = self.recording = recording

    def go_live(self) -> None:
        self.take(self.sentences.original(self.source.stimulus))
        self.source = self.live

    def prepare_to_resume(self, file: SessionFile) -> None:
        if is_shipped(file.path):
            raise SemdecError("a shipped recording stays as it is")
        self._leave_session()
        file.claim()
        if self.recording and self.recording.file is file:
            self.recording = None
        self.source = self.live

    def _leave_session(self) -> None:
        if self.live.running:
            raise SemdecError("a run is under way: stop it first, with esc on the live screen")
        self._changed.append(self.live.file)
