"""Send each slot's prompt, try again where that may help, and emit what happens."""

import contextlib
import random
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import anyio

from semdec_tui.experiment.events import (
    ModelStopped,
    TrialEnded,
    TrialsDropped,
    TrialsPlanned,
    TrialWaiting,
)
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.faults import Fault, Remedy
from semdec_tui.providers.routes import Route
from semdec_tui.runs.attempt import Attempt

if TYPE_CHECKING:
    from semdec_tui.runs.runner import Runner

BACKOFF_SECONDS = 1.0  # before the second attempt; it doubles for each one after
_ATTEMPTS = {Remedy.RETRY: 3, Remedy.SLOW_DOWN: 5}
_LOADING_WAITS = 300
_DOOMED_AFTER = 4  # trials

Keep = Callable[[Trial], Awaitable[None]]


@dataclass
class _Lane:
    """One model's share of the run. Lanes never wait for each other."""

    route: Route
    queue: deque[Slot] = field(default_factory=deque)
    stopped: anyio.Event = field(default_factory=anyio.Event)
    first_endings: list[str] = field(default_factory=list)  # a cause, or "" for an answer

    @property
    def provider(self) -> str:
        return urlsplit(self.route.url).netloc


class Sending:
    def __init__(
        self,
        runner: "Runner",
        slots: Sequence[Slot],
        routes: Sequence[Route],
        keep: Keep,
        concurrency: int | None,
    ) -> None:
        self._runner, self._slots, self._routes = runner, slots, routes
        self._file, self._emit, self._clock = runner.file, runner.emit, runner.clock
        self._keep, self._concurrency, self._budget = keep, concurrency, runner.budget
        self._resume_at: dict[str, float] = {}  # by provider, after a rate limit
        self._unfinished = {slot.id for slot in slots}

    @contextlib.contextmanager
    def dropping_the_rest(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._unfinished:
                self._emit(TrialsDropped(list(self._unfinished), "the run was stopped"))

    async def run(self) -> None:
        lanes = {route.model.id: _Lane(route) for route in self._routes}
        # Untried slots first, or a few that always fail would stop their model at every resume.
        for slot in sorted(self._slots, key=self._failed_before):
            lanes[slot.model.id].queue.append(slot)
        self._runner.gateway.expect(self._routes)
        if self._budget:
            self._budget.expect(self._slots)
        self._emit(TrialsPlanned(self._slots))
        async with anyio.create_task_group() as workers:
            for lane in lanes.values():
                concurrency = self._concurrency or lane.route.provider.concurrency
                for _ in range(min(concurrency, len(lane.queue))):
                    workers.start_soon(self._work, lane)

    async def _work(self, lane: _Lane) -> None:
        while lane.queue:
            slot = lane.queue.popleft()
            if not self._budget or await self._budget.admit(slot):
                await self._trial(lane, slot)

    async def _trial(self, lane: _Lane, slot: Slot) -> None:
        faults = waits = 0
        retry_at, reason = 0.0, ""
        while await self._wait_turn(lane, slot, retry_at, reason):
            attempt = Attempt(slot, lane.route, self._next_attempt(slot), self._emit, self._clock)
            try:
                if not await self._ask(lane, attempt):
                    return
            except Fault as fault:
                if fault.remedy is Remedy.WAIT and (waits := waits + 1) < _LOADING_WAITS:
                    retry_at, reason = self._clock() + 2 * BACKOFF_SECONDS, fault.cause
                    continue
                trial = attempt.failed(fault)
                faults += fault.remedy is not Remedy.RESEND
                again = fault.remedy is Remedy.RESEND or faults < _ATTEMPTS.get(fault.remedy, 0)
                retry_at, reason = self._clock() + _delay(fault, faults), trial.error
                if fault.remedy is Remedy.SLOW_DOWN:
                    held = self._resume_at.get(lane.provider, 0.0)
                    self._resume_at[lane.provider] = max(held, retry_at)
                if fault.remedy is Remedy.STOP_MODEL:
                    self._stop_lane(lane, trial.error)
                elif not again:
                    self._note_ending(lane, fault.cause, trial.error)
                await self._end(trial, final=not again)
                if not again:
                    return
            except anyio.get_cancelled_exc_class():
                if attempt.started is not None:
                    await self._end(attempt.cancelled(self._runner.stopped or "stopped"))
                raise
            else:
                trial = attempt.answered()
                self._note_ending(lane, trial.error, trial.error)
                await self._end(trial)
                return

    async def _ask(self, lane: _Lane, attempt: Attempt) -> bool:
        """False if the model was stopped while this request waited for its server."""
        gateway, slot = self._runner.gateway, attempt.slot
        if gateway.must_load(lane.route):
            self._emit(TrialWaiting(slot.id, "loading the model"))
        async with gateway.connect(lane.route) as connection:
            if lane.stopped.is_set():
                return False
            attempt.start()
            timeout = self._runner.timeout
            await connection.ask(slot.number, slot.prompt.messages, attempt.reply, timeout)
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

    def _failed_before(self, slot: Slot) -> int:
        return sum(each.failed for each in self._file.session.attempts.get(slot.id, ()))

    def _next_attempt(self, slot: Slot) -> int:
        earlier = self._file.session.attempts.get(slot.id)
        return earlier[-1].attempt + 1 if earlier else 1

    def _note_ending(self, lane: _Lane, cause: str, described: str) -> None:
        """Stop a model whose first trials all come to nothing in the same way."""
        if len(lane.first_endings) < _DOOMED_AFTER:
            lane.first_endings.append(cause)
            if cause and lane.first_endings == [cause] * _DOOMED_AFTER and lane.queue:
                self._stop_lane(lane, f"its first {_DOOMED_AFTER} trials all failed: {described}")

    def _stop_lane(self, lane: _Lane, reason: str) -> None:
        if lane.stopped.is_set():
            return
        lane.stopped.set()
        if self._budget:
            self._budget.drop(lane.route.model.id)
        dropped = [slot.id for slot in lane.queue]
        lane.queue.clear()
        self._unfinished.difference_update(dropped)
        self._emit(ModelStopped(lane.route.model.name, reason))
        self._emit(TrialsDropped(dropped, reason))

    async def _end(self, trial: Trial, final: bool = True) -> None:
        if self._budget:
            self._budget.note(trial, final)
        try:
            await self._keep(trial)
        finally:
            if final:
                self._unfinished.discard(trial.id)
            self._emit(TrialEnded(self._file.session.attempts.get(trial.id, [trial])[-1], final))


def _delay(fault: Fault, faults: int) -> float:
    if fault.remedy is Remedy.RESEND:
        return 0.0
    if fault.retry_after is not None:
        return fault.retry_after
    # The jitter keeps requests that failed together from coming back together.
    return BACKOFF_SECONDS * 2.0 ** (faults - 1) * random.uniform(1.0, 1.25)
