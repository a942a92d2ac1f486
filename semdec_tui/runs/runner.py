"""Runs jobs for one session at a time: for the app, the commands and the Python API."""

import contextlib
from collections.abc import AsyncIterator, Hashable, Iterator, Sequence

import anyio

from semdec_tui.experiment.events import (
    Emit,
    Event,
    ModelStopped,
    SaveFailed,
    TrialEnded,
    TrialsDropped,
    TrialsPlanned,
)
from semdec_tui.experiment.follow_up import FollowUp
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.runs.advice import Advice
from semdec_tui.runs.budget import Budget, Turn
from semdec_tui.runs.recorder import Recorder, TrialWatcher
from semdec_tui.runs.sending import Sender, Unanswered
from semdec_tui.store.sessions.file import SessionFile

BY_THE_USER = "stopped by the user"
_STOPPED = "the run was stopped"


class Runner:
    def __init__(
        self,
        file: SessionFile,
        emit: Emit = lambda _: None,
        *,
        gateway: Gateway | None = None,
        attended: bool = False,  # someone is there to save elsewhere what the disk refuses
    ) -> None:
        self.gateway = gateway or Gateway()
        self.refusal = ""  # why the disk would not take a record
        self._listener, self._attended = emit, attended
        self._advice = Advice(emit)
        self._unfinished: set[str] = set()
        self._jobs: list[anyio.CancelScope] = []
        self._turn = anyio.Lock()
        self.take(file)

    def take(self, file: SessionFile) -> None:
        self.recorder = Recorder(file, self.emit)

    @property
    def file(self) -> SessionFile:
        return self.recorder.file

    @property
    def running(self) -> bool:
        return bool(self._jobs)

    def emit(self, event: Event) -> None:
        self._listener(event)
        if isinstance(event, TrialEnded) and event.final:
            self._unfinished.discard(event.trial.id)
            self._advice.after(event.trial, self.file.session)
        elif isinstance(event, SaveFailed):
            self.refusal = event.reason
            if not self._attended:
                self.stop("stopped, because the session could not be saved")

    def sender(self, timeout: float | None, budget: Budget, concurrency: int | None) -> Sender:
        def stopped(route: Route, reason: str) -> None:
            self.emit(ModelStopped(route.model.name, reason))

        return Sender(self.gateway, timeout, budget, concurrency, stopped)

    async def ask(
        self,
        sender: Sender,
        routes: Sequence[Route],
        plans: Sequence[Plan],
        gaps: Sequence[Slot] = (),
        follow_ups: Sequence[FollowUp] = (),
    ) -> None:
        """Add plans to the session and run them, after any gaps in those that it holds.

        Follow-ups come straight after their first reply, while its server still holds the prompt.
        """
        for plan in plans:
            with self.recorder.saving() as file:
                file.add_plan(plan)
        slots = [*gaps, *(slot for plan in plans for slot in plan.slots)]
        self._unfinished |= {slot.id for slot in slots}
        try:
            async with self._taking_turns(slots, routes), anyio.create_task_group() as lanes:
                self.emit(TrialsPlanned(slots))
                turns = self._line_up(sender.budget, slots, routes)
                for route in routes:
                    own = {slot: turn for slot, turn in turns.items() if turn.route is route}
                    lanes.start_soon(self._lane, sender, route, own, follow_ups)
            self._advice.at_the_end(self.file.session)
        finally:
            self._drop(slots, _STOPPED)

    def stop(self, reason: str = BY_THE_USER) -> None:
        """Close every open request. Each is saved as cancelled, with its text so far."""
        self.recorder.stopped = reason
        for job in self._jobs:
            job.cancel()

    async def aclose(self) -> None:
        self.stop()
        with anyio.CancelScope(shield=True):
            async with self._turn:
                await self.gateway.aclose()

    @contextlib.contextmanager
    def stoppable(self) -> Iterator[None]:
        with anyio.CancelScope() as scope:
            self._jobs.append(scope)
            try:
                yield
            finally:
                self._jobs.remove(scope)

    @contextlib.asynccontextmanager
    async def _taking_turns(
        self, slots: Sequence[Slot], routes: Sequence[Route]
    ) -> AsyncIterator[None]:
        """Runs take turns. A follow-up to one model need not wait for another that has stalled."""
        is_talk = all(slot.follows for slot in slots)
        if is_talk and self._turn.locked() and not any(map(self.gateway.must_load, routes)):
            yield
            return
        async with self._turn:
            self.gateway.expect(routes)
            yield

    def _line_up(
        self, budget: Budget, slots: Sequence[Slot], routes: Sequence[Route]
    ) -> dict[Slot, Turn]:
        """Sentence by sentence, each with all its models, conditions and wordings."""
        session, by_model = self.file.session, {route.model.id: route for route in routes}
        sentences: dict[Hashable, list[Slot]] = {}
        for slot in slots:
            key = slot.plan, slot.repeat, slot.prompt.stimulus.origin
            sentences.setdefault(key, []).append(slot)

        def failures(own: list[Slot]) -> int:
            return sum(each.failed for slot in own for each in session.attempts.get(slot.id, ()))

        # Untried ones first, or a few that always fail would stop their model at every resume.
        return {
            slot: budget.line_up(by_model[slot.model.id], session.messages_for(slot))
            for own in sorted(sentences.values(), key=failures)
            for slot in own
        }

    async def _lane(
        self, sender: Sender, route: Route, turns: dict[Slot, Turn], follow_ups: Sequence[FollowUp]
    ) -> None:
        session, planned = self.file.session, list(turns)

        async def send(slot: Slot, turn: Turn) -> None:
            watcher = TrialWatcher(self.recorder, slot, route)
            await sender.send(route, session.messages_for(slot), watcher, slot.number, turn)

        async def converse(slot: Slot) -> None:
            await send(slot, turns[slot])
            if not slot.follows and (
                later := session.lacking(follow_ups, [session.trial(slot.id)])
            ):
                planned.extend(later)
                self._unfinished.update(each.id for each in later)
                self.emit(TrialsPlanned(later))
                for each in later:
                    with contextlib.suppress(Unanswered):
                        await send(each, turns[slot].continued(session.messages_for(each)))

        try:
            await sender.each(route, turns, converse)
        finally:
            self._drop(planned, sender.stopped(route) or sender.budget.ended or _STOPPED)

    def _drop(self, slots: Sequence[Slot], reason: str) -> None:
        if dropped := [slot.id for slot in slots if slot.id in self._unfinished]:
            self._unfinished.difference_update(dropped)
            self.emit(TrialsDropped(dropped, reason))
