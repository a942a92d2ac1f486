"""One request for a slot, from its first text to the Trial that records it."""

from collections.abc import Callable
from dataclasses import replace

from semdec_tui.experiment.events import Emit, TextArrived, TrialStarted
from semdec_tui.experiment.timing import TimingLog
from semdec_tui.experiment.trial import Slot, Status, Trial
from semdec_tui.providers.faults import Fault
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.text import repair

Clock = Callable[[], float]
_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


class Attempt:
    def __init__(self, slot: Slot, route: Route, number: int, emit: Emit, clock: Clock) -> None:
        self.slot = slot
        self.started: float | None = None
        self._secrets = route.secrets
        self.reply = Reply(self._on_text, self._secrets)
        self._number = number
        self._emit = emit
        self._clock = clock
        self._timing = TimingLog()

    def start(self) -> None:
        self.started = self._clock()
        self._emit(TrialStarted(self.slot.id, self._number, self.started))

    def answered(self) -> Trial:
        reply = self.reply
        if not reply.cut_off:
            return self._trial(Status.DONE)
        if reply.answer.strip():
            return self._trial(Status.CUT_OFF)
        limit = next((f" of {reply.sent[key]}" for key in _LIMITS if key in reply.sent), "")
        cause = f"the token limit{limit} ran out before any answer: raise --max-tokens"
        return self._trial(Status.CUT_OFF, cause)

    def failed(self, fault: Fault) -> Trial:
        return self._trial(Status.FAILED, fault.describe(self._secrets))

    def cancelled(self) -> Trial:
        return self._trial(Status.CANCELLED, "stopped by the user")

    def _on_text(self, reasoning: str, answer: str, replaces: bool) -> None:
        now = self._clock()
        if replaces and not answer:
            self._timing.take_back()
        elapsed = now - (self.started or now)
        self._timing.note(elapsed, len(self.reply.reasoning), len(self.reply.answer))
        self._emit(TextArrived(self.slot.id, now, reasoning, answer, replaces))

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
            system_text=reply.system_text,
            usage=reply.usage,
            timing=str(self._timing),
        )


def graded(trial: Trial) -> Trial:
    """Only a model's own answer text gets a verdict."""
    from semdec_tui import grading  # its patterns would slow the app's launch

    if not trial.answered:
        return trial
    return replace(
        trial,
        grade=grading.grade(trial.stimulus, trial.response) if trial.response.strip() else None,
        trace=grading.trace(trial.stimulus, trial.reasoning) if trial.reasoning.strip() else None,
    )
