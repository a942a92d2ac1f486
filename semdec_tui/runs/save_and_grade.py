"""Save a trial, and then grade it: an answer is on disk before the grader sees it."""

import asyncio
import threading
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

import anyio
from anyio import to_thread

from semdec_tui.experiment.trial import Trial
from semdec_tui.runs.attempt import graded

if TYPE_CHECKING:
    from semdec_tui.runs.runner import Runner

_PATIENCE = 0.5  # seconds that other answers wait for a verdict before they are saved
_GRACE = 2.0  # seconds that a stopped run still waits for one


class SaveAndGrade:
    """Takes answers in turn, so that a verdict can follow its answer in the same record."""

    def __init__(self, runner: "Runner") -> None:
        self._runner, self._file = runner, runner.file
        self._turn = asyncio.Lock()
        self._overdue = 0  # while the grader is slow, no answer waits for it

    async def __call__(self, trial: Trial) -> None:
        with anyio.CancelScope(shield=True):
            if trial.starved:  # it has no answer to lose, and no verdict to carry its trace later
                trial = await to_thread.run_sync(graded, trial)
            async with self._turn:
                await self._runner.save(partial(self._file.add_trial, trial))
                if not trial.ungraded:
                    return
                grading = _in_a_daemon(trial)
                if await self._graded_within(0 if self._overdue else _PATIENCE, grading):
                    return
        self._overdue += 1
        try:
            await asyncio.wait([grading])
        finally:
            self._overdue -= 1
            with anyio.CancelScope(shield=True):
                await self._graded_within(_GRACE, grading)

    async def _graded_within(self, seconds: float, grading: asyncio.Future[Trial]) -> bool:
        await asyncio.wait([grading], timeout=seconds)
        if not grading.done():
            return False
        if grade := (trial := grading.result()).grade:
            with self._runner.saving():  # a few bytes, which are not worth a thread
                self._file.set_grade(trial.id, grade, trial.trace)
        return True


def _in_a_daemon(trial: Trial) -> asyncio.Future[Trial]:
    """So that a grader that never ends cannot keep the process alive."""
    future: Future[Trial] = Future()
    future.set_running_or_notify_cancel()
    threading.Thread(target=lambda: future.set_result(graded(trial)), daemon=True).start()
    return asyncio.wrap_future(future)
