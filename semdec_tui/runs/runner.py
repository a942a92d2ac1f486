"""The one way to start a run, for the app, the commands and the Python API."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence

import anyio
from anyio import to_thread

from semdec_tui.experiment.events import Emit, SaveFailed
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.runs.attempt import Clock
from semdec_tui.runs.budget import Budget
from semdec_tui.runs.save_and_grade import SaveAndGrade
from semdec_tui.runs.sending import Keep, Sending
from semdec_tui.store.sessions.file import SaveError, SessionFile

BY_THE_USER = "stopped by the user"


class Runner:
    """Sends requests for one session at a time. Its jobs take turns."""

    def __init__(
        self,
        file: SessionFile,
        emit: Emit = lambda _: None,
        *,
        timeout: float | None = None,
        budget: float | None = None,
        gateway: Gateway | None = None,
        attended: bool = False,  # someone is there to save elsewhere what the disk refuses
    ) -> None:
        self.gateway = gateway or Gateway()
        self.budget = None if budget is None else Budget(budget)
        self.emit = emit
        self.timeout = timeout
        self.refusal = ""  # why the disk would not take a record
        self.stopped = ""  # why the latest jobs were stopped
        self._attended = attended
        self._jobs: list[anyio.CancelScope] = []
        self._turn = anyio.Lock()
        self.take(file)

    def take(self, file: SessionFile) -> None:
        self.file, self.clock = file, _clock(file.session)

    @property
    def running(self) -> bool:
        return bool(self._jobs)

    async def start(
        self,
        plans: Sequence[Plan],
        routes: Sequence[Route],
        concurrency: int | None = None,
        gaps: Sequence[Slot] = (),
    ) -> None:
        """Add plans to the session and run them, after any gaps in those that it holds."""
        with self.job():
            for plan in plans:
                with self.saving():
                    self.file.add_plan(plan)
            slots = [*gaps, *(slot for plan in plans for slot in plan.slots)]
            await self.ask(slots, routes, SaveAndGrade(self), concurrency)

    async def ask(
        self,
        slots: Sequence[Slot],
        routes: Sequence[Route],
        keep: Keep,
        concurrency: int | None = None,
    ) -> None:
        """Send each slot's prompt, and hand every attempt that ends to `keep`."""
        sending = Sending(self, slots, routes, keep, concurrency)
        with self.job(), sending.dropping_the_rest():
            async with self._turn:
                await sending.run()

    def stop(self, reason: str = BY_THE_USER) -> None:
        """Close every open request. Each is saved as cancelled, with its text so far."""
        self.stopped = reason
        for job in self._jobs:
            job.cancel()

    async def aclose(self) -> None:
        self.stop()
        with anyio.CancelScope(shield=True):
            async with self._turn:
                await self.gateway.aclose()

    async def save(self, change: Callable[[], object]) -> None:
        """Make a change to the file, off the event loop and whatever is stopped meanwhile."""
        with anyio.CancelScope(shield=True), self.saving():
            await to_thread.run_sync(change)

    @contextlib.contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
        except SaveError as error:
            self.refusal = str(error)
            self.emit(SaveFailed(self.refusal))
            if not self._attended:
                self.stop("stopped, because the session could not be saved")

    @contextlib.contextmanager
    def job(self) -> Iterator[None]:
        """Work that `stop` ends."""
        with anyio.CancelScope() as scope:
            self._jobs.append(scope)
            try:
                yield
            finally:
                self._jobs.remove(scope)


def _clock(session: Session) -> Clock:
    """Seconds since the session began, steady even if the system's clock is set meanwhile."""
    offset = max(0.0, time.time() - session.created.timestamp()) - time.monotonic()
    return lambda: offset + time.monotonic()
