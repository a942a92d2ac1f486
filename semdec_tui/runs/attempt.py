"""One request for a slot, from its first text to the Trial that records it."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from semdec_tui.experiment.events import Emit, TextArrived, TrialStarted
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.timing import TimingLog
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.faults import Fault
from semdec_tui.providers.prices import priced
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.text import repair

Clock = Callable[[], float]


class Attempt:
    def __init__(self, slot: Slot, route: Route, number: int, emit: Emit, clock: Clock) -> None:
        self.slot = slot
        self.started: float | None = None
        self._secrets = route.secrets
        self.reply = Reply(self._on_text, self._secrets)
        self._route = route
        self._number = number
        self._emit = emit
        self._clock = clock
        self._timing = TimingLog()

    def start(self) -> None:
        self.started = self._clock()
        self._emit(TrialStarted(self.slot.id, self._number, self.started))

    def answered(self) -> Trial:
        trial = self._trial(Status.CUT_OFF if self.reply.cut_off else Status.DONE)
        if not trial.hit_limit_before_answer:
            return trial
        limit = f" of {trial.token_limit}" if trial.token_limit else ""
        cause = f"the token limit{limit} ran out before any answer: raise --max-tokens"
        return replace(trial, error=cause)

    def failed(self, fault: Fault) -> Trial:
        return self._trial(Status.FAILED, fault.describe(self._secrets))

    def cancelled(self, reason: str) -> Trial:
        return self._trial(Status.CANCELLED, reason)

    def _on_text(self, reasoning: str, answer: str, replaces: bool) -> None:
        now = self._clock()
        if replaces and not answer:
            self._timing.take_back()
        elapsed = now - (self.started or now)
        self._timing.note(elapsed, len(self.reply.reasoning), len(self.reply.answer))
        self._emit(
            TextArrived(self.slot.id, now, reasoning, answer, replaces, self.reply.budget_ended)
        )

    def _priced(self) -> dict[str, float]:
        usage = self.reply.usage
        price = None if "cost" in usage else priced(self._route, usage)
        return {} if price is None else {"priced": price}

    def _trial(self, status: Status, error: str = "") -> Trial:
        reply, now = self.reply, self._clock()
        started = now if self.started is None else self.started
        return Trial(
            self.slot,
            status,
            attempt=self._number,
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
            usage=reply.usage | self._priced(),
            timing=str(self._timing),
            logprobs=reply.logprobs,
        )


def graded(trial: Trial) -> Trial:
    """Only a model's own answer text gets a verdict. If the grader fails, the trial has none."""
    from semdec_tui import grading  # its patterns would slow the app's launch

    stimulus = trial.stimulus
    # The trace comes second, so that its failure cannot cost the verdict.
    with contextlib.suppress(Exception):
        if trial.answered and trial.response.strip():
            cut_off = trial.status is Status.CUT_OFF
            trial = replace(trial, grade=grading.grade(stimulus, trial.response, cut_off))
        if trial.answered and trial.reasoning.strip():
            trial = replace(trial, trace=grading.trace(stimulus, trial.reasoning))
    return trial
