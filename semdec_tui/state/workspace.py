"""All that the app has open: the live session, a recording, and the files that it has changed."""

from collections.abc import Sequence
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import MAX_PANES, Trial
from semdec_tui.providers.routes import Route
from semdec_tui.replay.order import Scene
from semdec_tui.replay.playlist import names_of
from semdec_tui.runs import lineup
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Source
from semdec_tui.state.probing import Probing
from semdec_tui.state.recording import Recording
from semdec_tui.state.sentences import Sentences
from semdec_tui.state.talk import Talk
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.copies import copy_if_shipped, is_shipped
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.sessions.index import session_paths

TOUR_RECORDINGS = ("thinking-smollm3", "short-smollm2")
_LIVE_NAME = "the live talk"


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
        self.talk: Talk | None = None  # kept while the stage is left
        self.link = ""  # the address that a talk ends on
        self.probing = Probing(live)
        self._changed: list[SessionFile] = []

    @property
    def is_live(self) -> bool:
        return self.source.is_live

    @property
    def asked_by_audience(self) -> bool:
        """Whether the live session holds sentences from the audience of a recorded talk."""
        talk = self.talk
        if not (talk and isinstance(talk.item, Scene)):
            return False
        return not talk.from_audience.isdisjoint(self.live.session.attempts)

    @property
    def changed_files(self) -> list[SessionFile]:
        return list(dict.fromkeys([*self._changed, self.live.file]))

    @property
    def recorded_files(self) -> list[Path]:
        """Every session within reach but the live one."""
        playing = [file.path for file in self._playing]
        found = dict.fromkeys(path.resolve() for path in playing + session_paths(self.live.folder))
        own = self.live.file.path.resolve()
        return [path for path in found if path != own]

    @property
    def recorded_trials(self) -> list[Trial]:
        """To show beside the live ones: a recording's, and those of the fallbacks on screen."""
        shown = (self.live.fallbacks.get(pane.slot.id) for pane in self.live.panes)
        borrowed = [trial for fallback in shown if fallback for trial in fallback.among]
        played = self.recording.session.trials if self.recording else []
        return list({trial.id: trial for trial in (*borrowed, *played)}.values())

    def delete(self, path: Path) -> None:
        if is_shipped(path):
            raise SemdecError("an included recording stays as it is")
        in_use = (self.live.file, *self._playing)
        if any(file.path.resolve() == path.resolve() for file in in_use):
            raise SemdecError("that session is open here")
        try:
            file = self.open(path)
        except SemdecError:  # a damaged file, which nothing can be writing to
            file = None
        try:
            file.delete() if file else path.unlink()
        except OSError as error:
            raise SemdecError(f"cannot delete {path}: {error.strerror}") from error
        self._changed = [each for each in self._changed if each is not file]

    def open(self, path: Path) -> SessionFile:
        """A file that is open already is shared, because only one handle may append to it."""
        held = [*self.changed_files, *self._playing]
        same = (file for file in held if file.path.resolve() == path.resolve())
        return next(same, None) or SessionFile.open(path)

    def before_change(self, file: SessionFile) -> bool:
        """True if the file was an included recording, and is now a copy."""
        self._changed.append(file)
        return copy_if_shipped(file, self.live.folder)

    def after_change(self, file: SessionFile) -> None:
        if file is self.live.file:
            self.live.rounds.take_verdicts(file.session)
        if self.recording and file in self.recording.files:
            self.recording.playlist.refresh()
            self.recording.rounds.take_verdicts(self.recording.session)

    def keep_edit(self) -> None:
        """List an edited sentence, before another displaces it."""
        if self.live.draft.edited and not self.live.draft.problems:
            self.sentences.remember(self.live.stimulus)

    def take(self, stimulus: Stimulus) -> None:
        self.keep_edit()
        if self.sentences.place(stimulus) is None:
            self.sentences.add(stimulus)
        self.live.select(stimulus)

    def play(self, *files: SessionFile) -> None:
        recording = Recording(files)
        if self.live.file in files:  # or else going live would add to the recording
            self._leave_session()
            self.live.renew()
        self.source = self.recording = recording
        self.talk = None

    def to_share(self) -> tuple[list[Session], list[str]]:
        """What is on screen, with names. A recorded talk goes with what its audience asked."""
        if not self.asked_by_audience and self.is_live:
            return [self.live.session], [_LIVE_NAME]
        sessions = [file.session for file in self._playing]
        names = names_of(file.path for file in self._playing)
        if self.asked_by_audience:
            return [*sessions, self.live.session], [*names, _LIVE_NAME]
        return sessions, names

    def to_tour(self) -> Recording:
        included = {path.stem: path for path in paths.shipped_recordings()}
        if not included.keys() >= set(TOUR_RECORDINGS):
            raise SemdecError("This installation lacks the recordings that the tour shows.")
        self.play(*(self.open(included[name]) for name in TOUR_RECORDINGS))
        assert self.recording
        return self.recording

    def go_live(self) -> None:
        """With the recording's sentences and, if none are chosen, with its models."""
        self._list_sentences(self.source.session)
        self.take(self.sentences.original(self.source.stimulus))
        self.source = self.live
        self.choose_recorded_models()

    def choose_recorded_models(self) -> None:
        if not self.live.routes:
            self.live.use(self.recorded_routes())

    def recorded_routes(self) -> list[Route]:
        """Those of the recording's models that can run at once, and are safe to reach unasked."""
        models = self.recording.session.models.values() if self.recording else ()
        try:
            routes = lineup.choose_stored(models, self.config)
        except SemdecError:
            return []
        named = (route for route in routes if route.model.provider and not route.model.url)
        return [route for route in named if route.can_run][:MAX_PANES]

    def resume(self, file: SessionFile, routes: Sequence[Route]) -> None:
        self._leave_session()
        self.before_change(file)
        file.claim()
        if file in self._playing:
            self.recording = None
        self._list_sentences(file.session)
        self.live.resume(file, routes)
        self.source, self.talk = self.live, None

    def begin(self, file: SessionFile) -> None:
        """For a study, which has a session of its own."""
        self._leave_session()
        self.live.renew(file)

    @property
    def _playing(self) -> list[SessionFile]:
        return self.recording.files if self.recording else []

    def _list_sentences(self, session: Session) -> None:
        listed = {(each.level, each.origin) for each in self.sentences.stimuli}
        stimuli = {(t.stimulus.level, t.stimulus.sentence): t.stimulus for t in session.trials}
        for place, stimulus in stimuli.items():
            if place not in listed and not stimulus.control_of:
                self.sentences.add(stimulus)

    def _leave_session(self) -> None:
        if self.live.running:
            raise SemdecError("a run is under way: stop it first, with esc on the live screen")
        self._changed.append(self.live.file)
