"""Turn what happens to a request into events, and into records of a session."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait

from semdec_tui.experiment.events import (
    Emit,
    Note,
    SaveFailed,
    TextArrived,
    TrialEnded,
    TrialStarted,
    TrialWaiting,
)
from semdec_tui.experiment.session import Expense
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.timing import TimingLog
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.runs.regrade import crash_advice, graded
from semdec_tui.runs.sending import Watcher
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.text import repair

_GRADING_SECONDS = 0.3


class Recorder:
    """A session's file, its clock and those who listen."""

    def __init__(self, file: SessionFile, emit: Emit) -> None:
        self.file, self.emit = file, emit
        self.stopped = ""  # why the latest jobs were stopped
        self._crash_reported = False
        self._offset = max(0.0, time.time() - file.session.created.timestamp()) - time.monotonic()

    def clock(self) -> float:
        """Seconds since the session began, steady even if the system's clock is set meanwhile."""
        return self._offset + time.monotonic()

    def report_crash(self) -> None:
        if not self._crash_reported:
            self._crash_reported = True
            self.emit(Note(f"An answer was saved with no verdict. {crash_advice()}"))

    @contextlib.contextmanager
    def saving(self) -> Iterator[SessionFile]:
        """What the disk refuses is still held in memory."""
        try:
            yield self.file
        except SaveError as error:
            self.emit(SaveFailed(str(error)))


class TrialWatcher(Watcher):
    """Saves each attempt, and then its grade: an answer is on disk before the grader sees it."""

    def __init__(self, recorder: Recorder, slot: Slot, route: Route) -> None:
        self._recorder, self._slot, self._route = recorder, slot, route
        self._session, self._emit, self._clock = (
            recorder.file.session,
            recorder.emit,
            recorder.clock,
        )
        self._started: float | None = None
        self._timing = TimingLog()

    def waiting(self, reason: str, seconds: float | None = None) -> None:
        self._emit(TrialWaiting(self._slot.id, reason, seconds and self._clock() + seconds))

    def started(self) -> None:
        self._started, self._timing = self._clock(), TimingLog()
        self._emit(TrialStarted(self._slot.id, self._attempt, self._started))

    def heard(self, reply: Reply, reasoning: str, answer: str, replaces: bool) -> None:
        now = self._clock()
        if replaces and not answer:
            self._timing.take_back(len(reasoning))
        self._timing.note(now - (self._started or now), len(reply.reasoning), len(reply.answer))
        self._emit(TextArrived(self._slot.id, now, reasoning, answer, replaces, reply.budget_ended))

    async def ended(self, reply: Reply, error: str = "", final: bool = True) -> None:
        status = Status.DONE
        if error:
            status = Status.FAILED
        elif reply.cut_off:
            status = Status.CUT_OFF
        await self._keep(self._trial(reply, status, error or reply.shortfall), final)

    async def cancelled(self, reply: Reply) -> None:
        await self._keep(self._trial(reply, Status.CANCELLED, self._recorder.stopped or "stopped"))

    async def _keep(self, trial: Trial, final: bool = True) -> None:
        self._started = None
        with self._recorder.saving() as file:
            file.add_trial(trial)
        grading = _grade_aside(trial)
        try:
            await asyncio.wrap_future(grading)
        finally:  # a job that is stopped waits a moment for it
            if wait([grading], _GRADING_SECONDS).done:
                trial = grading.result()
                if trial.ungraded:
                    self._recorder.report_crash()
            if trial.grade or trial.trace:
                with self._recorder.saving() as file:
                    file.set_grade(trial.id, trial.grade, trial.trace)
            self._emit(TrialEnded(trial, final))

    @property
    def _attempt(self) -> int:
        earlier = self._session.attempts.get(self._slot.id)
        return earlier[-1].attempt + 1 if earlier else 1

    def _trial(self, reply: Reply, status: Status, error: str) -> Trial:
        now = self._clock()
        started = now if self._started is None else self._started
        return Trial(
            self._slot,
            status,
            attempt=self._attempt,
            started=round(started, 3),
            seconds=round(now - started, 3),
            response=repair(reply.answer),
            reasoning=repair(reply.reasoning),
            raw="" if reply.content == reply.answer else repair(reply.content),
            error=error,
            finish_reason=repair(reply.finish_reason),
            served_model=repair(reply.served_model),
            sent=reply.sent,
            limit_raised=self._route.higher_limit is not None,
            budget_ended=reply.budget_ended,
            system_text=reply.system_text,
            usage=reply.usage,
            timing=str(self._timing),
            logprobs=reply.logprobs,
            earlier=self._session.trial(self._slot.follows) if self._slot.follows else None,
        )


class ExpenseWatcher(Watcher):
    """For a request that is no trial. It is paid for whether or not its reply is of use."""

    def __init__(self, recorder: Recorder, purpose: str) -> None:
        self._recorder, self._purpose = recorder, purpose

    async def ended(self, reply: Reply, error: str = "", final: bool = True) -> None:
        if reply.cost:
            with self._recorder.saving() as file:
                file.add_expense(Expense(self._purpose, reply.cost, "estimated" in reply.usage))


def _grade_aside(trial: Trial) -> Future[Trial]:
    """In a daemon thread, so that a huge answer can hold up neither the screen nor ctrl+c."""
    future = Future[Trial]()
    future.set_running_or_notify_cancel()
    threading.Thread(target=lambda: future.set_result(graded(trial)), daemon=True).start()
    return future
