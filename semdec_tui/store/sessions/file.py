"""A session that saves itself: every change is appended to its file as it happens."""

import contextlib
import os
import secrets
import threading
from collections.abc import Iterable
from io import FileIO
from pathlib import Path

import portalocker

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.follow_up import FollowUp
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Expense, RunningOrder, Session
from semdec_tui.experiment.study import Study
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Trace
from semdec_tui.store.sessions import encode
from semdec_tui.store.sessions.decode import decode_session, read_bytes
from semdec_tui.store.sessions.records import (
    MAX_SESSION_BYTES,
    VERSION,
    version_digit,
    whole_length,
)
from semdec_tui.store.sessions.studies import STUDY_RECORDS

# A lock there would make an open session unreadable, so a file beside it takes the lock.
_LOCKS_OUT_READERS = os.name == "nt"


class SaveError(SemdecError):
    """The disk refused. The change is kept in memory, and `move_to` saves all of it elsewhere."""


class _Changed(SaveError):
    """The path holds something that this session did not write."""


class SessionFile:
    """Keeps all its records in memory too, because the file may be removed or replaced."""

    def __init__(self, path: Path, session: Session, records: bytes) -> None:
        self.path = path
        self.session = session
        self.unsaved: set[str] = set()  # the ids of trials that are in memory only
        self._records = bytearray(records)
        self._saved = len(records)  # how much of them is on disk
        self._handle: FileIO | None = None
        self._guard: FileIO | None = None  # the file that holds the lock
        self._known = {*session.models, *(t.slot.prompt.id for t in session.trials)}
        self._known |= {p.id for plan in session.plans for s in plan.steps for p in s.prompts}
        self._known |= {probe.prompt.id for probe in session.probes.values()}
        if records:
            self._known |= {prompt.id for prompt in session.study.prompts}
        self._raised_at: int | None = None  # where the version lies, until the disk has it too
        self._new = not records
        self._writing = threading.RLock()

    @classmethod
    def create(cls, path: Path, session: Session | None = None) -> "SessionFile":
        """A new, empty session. The file appears with its first record."""
        _refuse_existing(path)
        file = cls(path, session or Session(), b"")
        file._records += encode.header(file.session)
        if file.session.title:
            file._records += encode.record("title", text=file.session.title)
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
        return cls(path, decode_session(data, path), data[: whole_length(data)])

    def add_plan(self, plan: Plan) -> None:
        prompts = (prompt for step in plan.steps for prompt in step.prompts)
        with self._writing:
            self.session.add_plan(plan)
            self._append(*self._introduce(plan.models, prompts), encode.plan(plan))

    def add_trial(self, trial: Trial) -> None:
        records = [encode.trial(trial)]
        if trial.opinion:
            records.append(encode.record("opinion", trial.opinion, trial=trial.id))
        records += [encode.record("label", each, trial=trial.id) for each in reversed(trial.labels)]
        with self._writing:
            if trial.slot.follows:
                self._raise_version()
            self.session.add_trial(trial)
            self.unsaved.add(trial.id)
            self._append(*self._introduce([trial.model], [trial.slot.prompt]), *records)

    def add_probe(self, probe: Probe) -> None:
        with self._writing:
            self.session.add_probe(probe)
            self._append(*self._introduce([probe.model], [probe.prompt]), encode.probe(probe))

    def set_study(self, study: Study) -> None:
        record = STUDY_RECORDS[study.name].write(study)
        with self._writing:
            self.session.study = study
            self._append(*self._introduce(study.models, study.prompts), record)

    def plan_follow_up(self, follow_up: FollowUp) -> None:
        self.session.planned_follow_ups[follow_up.text] = follow_up
        self._append(encode.record("follow_up", follow_up))

    def set_label(self, trial_id: str, label: Label | None) -> None:
        self.session.set_label(trial_id, label)
        self._append(encode.record("label", label, trial=trial_id))  # with none, it is withdrawn

    def set_opinion(self, trial_id: str, opinion: Opinion) -> None:
        self.session.set_opinion(trial_id, opinion)
        self._append(encode.record("opinion", opinion, trial=trial_id))

    def set_grade(self, trial_id: str, grade: Grade | None, trace: Trace | None) -> None:
        self.session.set_grade(trial_id, grade, trace)
        about = {"trial": trial_id, "attempt": self.session.trial(trial_id).attempt}
        self._append(encode.record("grade", **about, grade=grade, trace=trace))

    def add_expense(self, expense: Expense) -> None:
        self.session.expenses.append(expense)
        self._append(encode.record("expense", expense))

    def set_bookmark(self, trial_id: str, marked: bool) -> None:
        self.session.set_bookmark(trial_id, marked)
        self._append(encode.record("bookmark", trial=trial_id, marked=marked))

    def set_order(self, order: RunningOrder) -> None:
        self.session.order = order
        self._append(encode.record("order", order))

    def delete(self) -> None:
        """Only if no other process is writing to it."""
        self.claim()
        self._release(discard=True)
        self.session, self._records = Session(), bytearray()

    def set_title(self, title: str) -> None:
        self.session.title = title
        self._append(encode.record("title", text=title))

    @property
    def changed(self) -> bool:
        """Whether this process has added to a session that is worth keeping."""
        held = self._handle is not None or self._saved < len(self._records)
        return held and not self.session.empty

    @property
    def behind(self) -> bool:
        """Whether something worth keeping is in memory only."""
        return self._saved < len(self._records) and not self.session.empty

    def claim(self) -> None:
        """Lock the file for this process, and make it hold every record and no torn tail."""
        self._append()

    def move_to(self, path: Path) -> None:
        """Go on in a new file that holds everything so far. The old file stays as it is."""
        with self._writing:
            _refuse_existing(path)
            copy = SessionFile(path, self.session, b"")
            copy._records = self._records
            try:
                copy.claim()
            except SaveError:
                copy._release(discard=True)
                raise
            self._release(discard=self._new and not self._saved)
            self.path, self._handle, self._saved = path, copy._handle, copy._saved
            self._guard = copy._guard
            self.unsaved.clear()

    def close(self) -> None:
        """A new session with nothing in it leaves no file."""
        with self._writing:
            self._release(discard=self._new and (self.session.empty or not self._saved))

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
            *(encode.record("model", model, id=model.id) for model in new_models.values()),
            *map(encode.stimulus, new_prompts.values()),
        ]

    def _raise_version(self) -> None:
        """An earlier release would count a follow-up as a first reply, so it must refuse this."""
        place = version_digit(self._records)
        if place is None or (was := int(chr(self._records[place]))) == VERSION:
            return
        with contextlib.suppress(SaveError):  # the next record will meet the same refusal
            self.claim()
        self._records[place], self._raised_at = ord(str(VERSION)), place
        self._records += encode.record("upgrade", was=was)

    def _append(self, *records: bytes) -> None:
        with self._writing:
            self._records += b"".join(records)
            if len(self._records) > MAX_SESSION_BYTES:
                raise SaveError(f"{self.path} has reached the limit of 1 GiB for a session")
            lost = self._handle is not None and not self._is_at_path(self._handle)
            try:
                if lost:
                    self._release(discard=False)
                    self._saved = 0
                self._write(self._handle or self._lock())
            except _Changed:
                if not (lost or self.unsaved):
                    raise
                # Neither someone's edit nor an answer may be lost, so the two part.
                name = f"{self.path.stem[:100]}-continued-{secrets.token_hex(2)}.toml"
                self.move_to(self.path.with_name(name))
            except OSError as error:
                raise SaveError(f"cannot save to {self.path}: {error.strerror}") from error

    def _is_at_path(self, handle: FileIO) -> bool:
        try:
            named = self.path.stat()
        except OSError:
            return False
        return os.path.samestat(named, os.fstat(handle.fileno())) and named.st_size == self._saved

    def _write(self, handle: FileIO) -> None:
        if self._raised_at is not None and self._raised_at < self._saved:
            handle.seek(self._raised_at)
            handle.write(str(VERSION).encode())
        self._raised_at = None
        handle.seek(self._saved)
        try:
            while handle.tell() < len(self._records):
                handle.write(self._records[handle.tell() :])
        except OSError:
            handle.truncate(self._saved)
            raise
        self._saved = len(self._records)
        self.unsaved.clear()

    def _lock(self) -> FileIO:
        """Take the file at the path, if all that it holds is the start of this session."""
        exists = self.path.exists()
        if not exists:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as on_failure:
            handle = on_failure.enter_context(FileIO(self.path, "r+" if exists else "x+"))
            guard = (
                on_failure.enter_context(FileIO(self._lock_path, "a"))
                if _LOCKS_OUT_READERS
                else handle
            )
            try:
                portalocker.lock(guard, portalocker.LOCK_EX | portalocker.LOCK_NB)
            except portalocker.AlreadyLocked as error:
                raise SaveError(f"{self.path} is in use by another semdec-tui process") from error
            held = handle.readall()
            whole = whole_length(held)
            # A torn tail goes only if it was there when the session was opened.
            kept = held[:whole] if whole and whole == self._saved else held
            if not self._records.startswith(kept):
                raise _Changed(f"{self.path} has changed since it was opened: open it again")
            self._saved = handle.truncate(whole)
            on_failure.pop_all()
        self._handle, self._guard = handle, guard
        return handle

    @property
    def _lock_path(self) -> Path:
        return self.path.with_name(f".{self.path.name}.lock")

    def _release(self, discard: bool) -> None:
        if self._handle is None:
            return
        with contextlib.suppress(OSError), self._handle as handle:
            discard = discard and self._is_at_path(handle)
            os.fsync(handle.fileno())
        self._handle = None
        if self._guard and self._guard is not handle:
            self._guard.close()
            with contextlib.suppress(OSError):  # another process has opened it by now
                self._lock_path.unlink()
        if discard:
            self.path.unlink(missing_ok=True)
            self._saved = 0


def _refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise SemdecError(f"{path} already exists and is never overwritten: choose another name")
