"""A session that saves itself: every change is appended to its file as it happens."""

import contextlib
import os
import threading
from collections.abc import Iterable
from io import FileIO
from pathlib import Path

import portalocker

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Label, Trace
from semdec_tui.store.sessions import encode
from semdec_tui.store.sessions.decode import decode_session, read_bytes
from semdec_tui.store.sessions.records import MAX_SESSION_BYTES, whole_length


class SaveError(SemdecError):
    """The disk refused. The change is kept in memory, and `move_to` saves all of it elsewhere."""


class SessionFile:
    def __init__(self, path: Path, session: Session, saved: int | None) -> None:
        self.path = path
        self.session = session
        self._saved = saved  # bytes of whole records on disk; None before the file exists
        self._handle: FileIO | None = None
        self._pending: list[bytes] = []
        self._known = {*session.models, *(t.slot.prompt.id for t in session.trials)}
        self._known |= {p.id for plan in session.plans for s in plan.steps for p in s.prompts}
        self._created = False
        self._writing = threading.RLock()

    @classmethod
    def create(cls, path: Path, session: Session | None = None) -> "SessionFile":
        """A new, empty session. The file appears with its first record."""
        _refuse_existing(path)
        file = cls(path, session or Session(), None)
        file._pending.append(encode.header(file.session))
        if file.session.title:
            file._pending.append(encode.title(file.session.title))
        return file

    @classmethod
    def create_in(cls, folder: Path, session: Session | None = None) -> "SessionFile":
        session = session or Session()
        name = f"{session.created.astimezone():%Y-%m-%d-%H%M%S}-{session.id[:4]}.toml"
        return cls.create(folder / name, session)

    @classmethod
    def open(cls, path: Path) -> "SessionFile":
        """Read a session. The file is neither locked nor changed until `claim` or a change."""
        data = read_bytes(path)
        return cls(path, decode_session(data, path), whole_length(data))

    def add_plan(self, plan: Plan) -> None:
        prompts = (prompt for step in plan.steps for prompt in step.prompts)
        with self._writing:
            self.session.add_plan(plan)
            self._append(*self._introduce(plan.models, prompts), encode.plan(plan))

    def add_trial(self, trial: Trial) -> None:
        records = [encode.trial(trial)]
        if trial.label:
            records.append(encode.label(trial.id, trial.label))
        with self._writing:
            self.session.add_trial(trial)
            self._append(*self._introduce([trial.model], [trial.slot.prompt]), *records)

    def set_label(self, trial_id: str, label: Label | None) -> None:
        self.session.set_label(trial_id, label)
        self._append(encode.label(trial_id, label))

    def set_grade(self, trial_id: str, grade: Grade, trace: Trace | None) -> None:
        self.session.set_grade(trial_id, grade, trace)
        self._append(encode.regrade(trial_id, grade, trace))

    def set_bookmark(self, trial_id: str, marked: bool) -> None:
        self.session.set_bookmark(trial_id, marked)
        self._append(encode.bookmark(trial_id, marked))

    def set_title(self, title: str) -> None:
        self.session.title = title
        self._append(encode.title(title))

    @property
    def unsaved(self) -> bool:
        """Whether something worth keeping is in memory only."""
        return bool(self._pending and self.session.attempts)

    def claim(self) -> None:
        """Lock the file for this process, cut off a torn tail and write all that is pending."""
        self._append()

    def move_to(self, path: Path) -> None:
        """Go on in a new file that holds everything so far. The old file stays as it is."""
        with self._writing:
            _refuse_existing(path)
            earlier = read_bytes(self.path)[: self._saved] if self._saved else b""
            self._release(discard=self._created and not self._saved)
            self.path, self._saved = path, None
            self._pending.insert(0, earlier)
            self._append()

    def close(self) -> None:
        """A new session with no trials leaves no file."""
        with self._writing:
            self._release(discard=self._created and not (self.session.attempts and self._saved))

    def __enter__(self) -> "SessionFile":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _introduce(self, models: Iterable[Model], prompts: Iterable[Prompt]) -> list[bytes]:
        """Records for the models and stimuli that the file does not hold yet."""
        new_models = {model.id: model for model in models if model.id not in self._known}
        new_prompts = {prompt.id: prompt for prompt in prompts if prompt.id not in self._known}
        self._known.update(new_models, new_prompts)
        return [
            *map(encode.model, new_models.values()),
            *map(encode.stimulus, new_prompts.values()),
        ]

    def _append(self, *records: bytes) -> None:
        with self._writing:
            self._pending += records
            if (self._saved or 0) + sum(map(len, self._pending)) > MAX_SESSION_BYTES:
                raise SaveError(f"{self.path} has reached the limit of 1 GiB for a session")
            try:
                handle = self._handle or self._lock()
                data = memoryview(b"".join(self._pending))
                # Also drops what a failed write left behind.
                handle.truncate(handle.seek(self._saved or 0))
                while data:
                    data = data[handle.write(data) :]
            except OSError as error:
                raise SaveError(f"cannot save to {self.path}: {error.strerror}") from error
            self._saved = handle.tell()
            self._pending.clear()

    def _lock(self) -> FileIO:
        if self._saved is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as on_failure:
            handle = on_failure.enter_context(FileIO(self.path, "r+" if self._saved else "x+"))
            try:
                portalocker.lock(handle, portalocker.LOCK_EX | portalocker.LOCK_NB)
            except portalocker.AlreadyLocked as error:
                raise SaveError(f"{self.path} is in use by another semdec-tui process") from error
            if self._saved:
                if whole_length(handle.readall()) != self._saved:
                    raise SaveError(f"{self.path} has changed since it was opened: open it again")
            else:
                self._saved, self._created = 0, True
            on_failure.pop_all()
        self._handle = handle
        return handle

    def _release(self, discard: bool) -> None:
        if self._handle is None:
            return
        with contextlib.suppress(OSError), self._handle as handle:
            handle.truncate(self._saved)
            os.fsync(handle.fileno())
        self._handle, self._created = None, False
        if discard:
            self.path.unlink(missing_ok=True)
            self._saved = None


def _refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise SemdecError(f"{path} already exists and is never overwritten: choose another name")
