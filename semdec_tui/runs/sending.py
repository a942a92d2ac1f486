"""Send a request, try again where that may help, and keep to the budget. Knows no session."""

import random
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import urlsplit

import anyio

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.faults import Fault, Remedy
from semdec_tui.providers.gateway import Connection, Gateway
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.runs.budget import Budget, Turn

T = TypeVar("T")

BACKOFF_SECONDS = 1.0  # before the second attempt; it doubles for each one after
_ATTEMPTS = {Remedy.RETRY: 3, Remedy.SLOW_DOWN: 5}
_LOADING_WAITS = 300
_DOOMED_AFTER = 4  # requests


class Unanswered(SemdecError):
    """A request got no reply. The message is safe to store and show."""


class Watcher:
    """Hears how one request goes. This one does nothing about it."""

    def waiting(self, reason: str, seconds: float | None = None) -> None:
        """For a model to load or, with `seconds`, for the next attempt."""

    def started(self) -> None: ...

    def heard(self, reply: Reply, reasoning: str, answer: str, replaces: bool) -> None: ...

    async def ended(self, reply: Reply, error: str = "", final: bool = True) -> None:
        """An attempt ended. Unless it is `final`, another follows."""

    async def cancelled(self, reply: Reply) -> None:
        await self.ended(reply, "stopped")


@dataclass
class _Lane:
    """One model's requests. Lanes never wait for each other."""

    stopped: anyio.Event = field(default_factory=anyio.Event)
    reason: str = ""
    endings: list[tuple[str, str]] = field(default_factory=list)  # a cause, and all its words


class Sender:
    """For the length of one job."""

    def __init__(
        self,
        gateway: Gateway,
        timeout: float | None = None,
        budget: Budget | None = None,
        concurrency: int | None = None,
        on_stop: Callable[[Route, str], None] = lambda *_: None,
        patient: bool = True,  # or else the first fault is the answer
    ) -> None:
        self.gateway, self.timeout, self.budget = gateway, timeout, budget or Budget()
        self._concurrency, self._on_stop, self._patient = concurrency, on_stop, patient
        self._lanes: defaultdict[str, _Lane] = defaultdict(_Lane)
        self._resume_at: dict[str, float] = {}  # by server, after a rate limit

    def stopped(self, route: Route) -> str:
        """Why this model gets no more requests, if it does not."""
        return self._lanes[route.model.id].reason

    async def each(
        self, route: Route, items: Iterable[T], work: Callable[[T], Awaitable[object]]
    ) -> None:
        """Do the work for several items at a time, until they or the model run out."""
        queue, lane = deque(items), self._lanes[route.model.id]

        async def worker() -> None:
            while queue and not (self.budget.ended or lane.reason or self._doomed(route)):
                try:
                    await work(queue.popleft())
                except Unanswered:
                    continue

        async with anyio.create_task_group() as workers:
            for _ in range(min(self._concurrency or route.provider.concurrency, len(queue))):
                workers.start_soon(worker)

    async def send(
        self,
        route: Route,
        messages: Sequence[Message],
        watcher: Watcher | None = None,
        number: int = 0,
        turn: Turn | None = None,
    ) -> Reply:
        """A complete reply. `number` varies a seed, and `turn` is its place in the budget."""
        own_turn = turn or self.budget.line_up(route, messages)

        async def ask(connection: Connection, reply: Reply) -> Reply:
            billed, ended_well = True, False
            try:
                await connection.ask(number, messages, reply, self.timeout)
                ended_well = True
            except Fault as fault:
                billed = fault.billed
                raise
            finally:
                if billed:
                    self.budget.charge(own_turn, reply, ended_well)
            return reply

        return await self.retrying(route, ask, watcher, own_turn)

    async def retrying(
        self,
        route: Route,
        attempt: Callable[[Connection, Reply], Awaitable[T]],
        watcher: Watcher | None = None,
        turn: Turn | None = None,
    ) -> T:
        watcher, lane = watcher or Watcher(), self._lanes[route.model.id]
        faults = waits = 0
        retry_at, error = 0.0, ""
        while True:
            await self._wait_turn(route, watcher, retry_at, error)
            reply = Reply(watcher.heard, route.secrets)
            try:
                async with self._reserving(turn):
                    result = await self._attempt(route, attempt, reply, watcher)
            except Fault as fault:
                waits += 1
                if fault.remedy is Remedy.WAIT and self._patient and waits < _LOADING_WAITS:
                    retry_at, error = time.monotonic() + 2 * BACKOFF_SECONDS, fault.cause
                    continue
                if fault.remedy is not Remedy.RESEND:
                    faults += 1
                retry_at = time.monotonic() + _delay(fault, faults)
                error = fault.describe(route.secrets)
                again = self._worth_another(route, fault, faults, retry_at)
                await watcher.ended(reply, error, final=not again)
                if not again:
                    lane.endings.append((fault.cause, error))
                    raise Unanswered(error) from None
            else:
                lane.endings.append((reply.shortfall, reply.shortfall))
                await watcher.ended(reply)
                return result

    @asynccontextmanager
    async def _reserving(self, turn: Turn | None) -> AsyncIterator[None]:
        if turn and not await self.budget.reserve(turn):
            raise Unanswered(self.stopped(turn.route) or self.budget.ended)
        try:
            yield
        finally:
            if turn:
                self.budget.release(turn)

    async def _attempt(
        self,
        route: Route,
        attempt: Callable[[Connection, Reply], Awaitable[T]],
        reply: Reply,
        watcher: Watcher,
    ) -> T:
        if self.gateway.must_load(route):
            watcher.waiting("loading the model")
        async with self.gateway.connect(route) as connection:
            if reason := self.stopped(route):
                raise Unanswered(reason)
            watcher.started()
            try:
                return await attempt(connection, reply)
            except anyio.get_cancelled_exc_class():
                await watcher.cancelled(reply)
                raise

    async def _wait_turn(self, route: Route, watcher: Watcher, retry_at: float, why: str) -> None:
        """Wait out a backoff and the provider's rate limit."""
        await anyio.lowlevel.checkpoint_if_cancelled()
        lane = self._lanes[route.model.id]
        while not lane.reason:
            seconds = max(retry_at, self._resume_at.get(_server(route), 0.0)) - time.monotonic()
            if seconds <= 0:
                return
            watcher.waiting(why or "the provider is rate limited", seconds)
            with anyio.move_on_after(seconds):
                await lane.stopped.wait()
        raise Unanswered(lane.reason)

    def _worth_another(self, route: Route, fault: Fault, faults: int, retry_at: float) -> bool:
        if fault.remedy is Remedy.SLOW_DOWN:
            server = _server(route)
            self._resume_at[server] = max(self._resume_at.get(server, 0.0), retry_at)
        if fault.remedy is Remedy.STOP_MODEL:
            self._stop(route, fault.describe(route.secrets))
        allowed = _ATTEMPTS.get(fault.remedy, 0) if self._patient else 0
        return (fault.remedy is Remedy.RESEND or faults < allowed) and not self.budget.ended

    def _doomed(self, route: Route) -> bool:
        """Stop a model whose first requests all come to nothing in the same way."""
        first = self._lanes[route.model.id].endings[:_DOOMED_AFTER]
        causes = {cause for cause, _ in first}  # one that was answered has none
        if len(first) == _DOOMED_AFTER and len(causes) == 1 and all(causes):
            self._stop(route, f"its first {_DOOMED_AFTER} trials all failed: {first[-1][1]}")
        return bool(self.stopped(route))

    def _stop(self, route: Route, reason: str) -> None:
        lane = self._lanes[route.model.id]
        if not lane.reason:
            lane.reason = reason
            lane.stopped.set()
            self.budget.drop(route)
            self._on_stop(route, reason)


def _server(route: Route) -> str:
    return urlsplit(route.url).netloc


def _delay(fault: Fault, faults: int) -> float:
    if fault.remedy is Remedy.RESEND:
        return 0.0
    if fault.retry_after is not None:
        return fault.retry_after
    # The jitter keeps requests that failed together from coming back together.
    return BACKOFF_SECONDS * 2.0 ** (faults - 1) * random.uniform(1.0, 1.25)
