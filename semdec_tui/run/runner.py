"""A live run: send each slot's prompt, grade the reply, save the trial and emit what happens."""

import random
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import anyio
from anyio import to_thread

from semdec_tui.experiment.events import (
    Emit,
    ModelStopped,
    SaveFailed,
    TrialEnded,
    TrialsDropped,
    TrialsPlanned,
    TrialWaiting,
)
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.faults import Fault, Remedy
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.run.attempt import Attempt, Clock, graded
from semdec_tui.store.sessions.file import SaveError, SessionFile

BACKOFF_SECONDS = 1.0  # before the second attempt; it doubles for each one after
_ATTEMPTS = {Remedy.RETRY: 3, Remedy.SLOW_DOWN: 5}


def session_clock(session: Session) -> Clock:
    """Seconds since the session began, steady even if the system's clock is set meanwhile."""
    offset = max(0.0, time.time() - session.created.timestamp()) - time.monotonic()
    return lambda: offset + time.monotonic()


@dataclass
class _Lane:
    """One model's share of the run. Lanes never wait for each other."""

    route: Route
    queue: deque[Slot] = field(default_factory=deque)
    stopped: anyio.Event = field(default_factory=anyio.Event)

    @property
    def provider(self) -> str:
        return urlsplit(self.route.url).netloc


class Run:
    def __init__(
        self,
        file: SessionFile,
        gateway: Gateway,
        emit: Emit,
        clock: Clock,
        *,
        concurrency: int | None = None,
        timeout: float | None = None,
        attended: bool = False,
    ) -> None:
        self.refusal = ""  # why the disk would not take a trial
        self._attended = attended
        self._file = file
        self._gateway = gateway
        self._emit = emit
        self._clock = clock
        self._concurrency = concurrency
        self._timeout = timeout
        self._scope = anyio.CancelScope()
        self._resume_at: dict[str, float] = {}  # by provider, after a rate limit
        self._unfinished: set[str] = set()

    def stop(self) -> None:
        """Close every open request. Each is saved as cancelled, with its text so far."""
        self._scope.cancel()

    async def run(self, slots: Sequence[Slot], routes: Sequence[Route]) -> None:
        lanes = {route.model.id: _Lane(route) for route in routes}
        for slot in slots:
            lanes[slot.model.id].queue.append(slot)
        self._unfinished = {slot.id for slot in slots}
        self._gateway.expect(routes)
        self._emit(TrialsPlanned(slots))
        try:
            with self._scope:
                async with anyio.create_task_group() as workers:
                    for lane in lanes.values():
                        concurrency = self._concurrency or lane.route.provider.concurrency
                        for _ in range(min(concurrency, len(lane.queue))):
                            workers.start_soon(self._work, lane)
        finally:
            if self._unfinished:
                self._emit(TrialsDropped(list(self._unfinished), "the run was stopped"))

    async def _work(self, lane: _Lane) -> None:
        while lane.queue:
            await self._trial(lane, lane.queue.popleft())

    async def _trial(self, lane: _Lane, slot: Slot) -> None:
        faults = 0
        retry_at, reason = 0.0, ""
        while await self._wait_turn(lane, slot, retry_at, reason):
            attempt = Attempt(slot, lane.route, self._next_attempt(slot), self._emit, self._clock)
            try:
                if not await self._ask(lane, attempt):
                    return
            except Fault as fault:
                trial = attempt.failed(fault)
                faults += fault.remedy is not Remedy.RESEND
                again = fault.remedy is Remedy.RESEND or faults < _ATTEMPTS.get(fault.remedy, 0)
                retry_at, reason = self._clock() + _delay(fault, faults), trial.error
                if fault.remedy is Remedy.SLOW_DOWN:
                    held = self._resume_at.get(lane.provider, 0.0)
                    self._resume_at[lane.provider] = max(held, retry_at)
                if fault.remedy is Remedy.STOP_MODEL:
                    self._stop_lane(lane, trial.error)
                await self._end(trial, final=not again)
                if not again:
                    return
            except anyio.get_cancelled_exc_class():
                if attempt.started is not None:
                    await self._end(attempt.cancelled())
                raise
            else:
                await self._end(attempt.answered())
                return

    async def _ask(self, lane: _Lane, attempt: Attempt) -> bool:
        """False if the model was stopped while this request waited for its server."""
        if self._gateway.must_load(lane.route):
            self._emit(TrialWaiting(attempt.slot.id, "loading the model"))
        async with self._gateway.connect(lane.route) as connection:
            if lane.stopped.is_set():
                return False
            attempt.start()
            slot = attempt.slot
            await connection.ask(slot.number, slot.prompt.messages, attempt.reply, self._timeout)
        return True

    async def _wait_turn(self, lane: _Lane, slot: Slot, retry_at: float, reason: str) -> bool:
        """Wait out a backoff and the provider's rate limit. False if the model is stopped."""
        await anyio.lowlevel.checkpoint_if_cancelled()
        while not lane.stopped.is_set():
            until = max(retry_at, self._resume_at.get(lane.provider, 0.0))
            if until <= self._clock():
                return True
            self._emit(TrialWaiting(slot.id, reason or "the provider is rate limited", until))
            with anyio.move_on_after(until - self._clock()):
                await lane.stopped.wait()
        return False

    def _next_attempt(self, slot: Slot) -> int:
        earlier = self._file.session.attempts.get(slot.id)
        return earlier[-1].attempt + 1 if earlier else 1

    def _stop_lane(self, lane: _Lane, reason: str) -> None:
        if lane.stopped.is_set():
            return
        lane.stopped.set()
        dropped = [slot.id for slot in lane.queue]
        lane.queue.clear()
        self._unfinished.difference_update(dropped)
        self._emit(ModelStopped(lane.route.model.name, reason))
        self._emit(TrialsDropped(dropped, reason))

    async def _end(self, trial: Trial, final: bool = True) -> None:
        def grade_and_save() -> SaveError | None:
            nonlocal trial
            trial = graded(trial)
            try:
                self._file.add_trial(trial)
            except SaveError as error:
                return error
            return None

        with anyio.CancelScope(shield=True):
            error = await to_thread.run_sync(grade_and_save)
        if final:
            self._unfinished.discard(trial.id)
        self._emit(TrialEnded(trial, final))
        if error:
            self.refusal = str(error)
            self._emit(SaveFailed(self.refusal))
            if not self._attended:  # nobody is there to save it elsewhere
                self.stop()


def _delay(fault: Fault, faults: int) -> float:
    if fault.remedy is Remedy.RESEND:
        return 0.0
    if fault.retry_after is not None:
        return fault.retry_after
    # The jitter keeps requests that failed together from coming back together.
    return BACKOFF_SECONDS * 2.0 ** (faults - 1) * random.uniform(1.0, 1.25)
