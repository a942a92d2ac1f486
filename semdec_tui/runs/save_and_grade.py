"""Save a trial, and then grade it: an answer is on disk before the grader sees it."""

import asyncio
import threading
from concurrent import futures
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
        # Turns taken on a busy event loop would hold the next requests back.
        self._in_turn = futures.ThreadPoolExecutor(1)
        self._overdue: dict[str, futures.Future[Trial]] = {}  # while any is, no answer waits

    async def __call__(self, trial: Trial) -> None:
        with anyio.CancelScope(shield=True):
            if (
                trial.hit_limit_before_answer
            ):  # it has no answer to lose, and no verdict to carry its trace later
                trial = await to_thread.run_sync(graded, trial)
            with self._runner.saving():
                await asyncio.shield(asyncio.wrap_future(self._in_turn.submit(self._save, trial)))
        if trial.id in self._overdue:
            await self._wait_for_verdict(trial.id)

    def _save(self, trial: Trial) -> None:
        try:
            self._file.add_trial(trial)
        finally:  # an answer that the disk refused is still held, and still gets its verdict
            if trial.ungraded:
                grading = _in_a_daemon(trial)
                if futures.wait([grading], 0 if self._overdue else _PATIENCE).done:
                    self._keep_verdict(grading.result())
                else:
                    self._overdue[trial.id] = grading

    async def _wait_for_verdict(self, trial_id: str) -> None:
        grading = asyncio.wrap_future(self._overdue[trial_id])
        try:
            await asyncio.wait([grading])
        finally:
            del self._overdue[trial_id]
            with anyio.CancelScope(shield=True):
                await asyncio.wait([grading], timeout=_GRACE)
            if grading.done():
                await self._runner.save(partial(self._keep_verdict, grading.result()))

    def _keep_verdict(self, trial: Trial) -> None:
        if trial.grade:
            self._file.set_grade(trial.id, trial.grade, trial.trace)


def _in_a_daemon(trial: Trial) -> futures.Future[Trial]:
    """So that a grader that never ends cannot keep the process alive."""
    future: futures.Future[Trial] = futures.Future()
    future.set_running_or_notify_cancel()
    threading.Thread(target=lambda: future.set_result(graded(trial)), daemon=True).start()
    return future
