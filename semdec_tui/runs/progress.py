"""The events of a run, folded into counts for each model."""

import time
from dataclasses import dataclass

from semdec_tui.experiment.events import Event, ModelStopped, TrialEnded, TrialsPlanned
from semdec_tui.experiment.status import Status
from semdec_tui.text import clock_time, dollars


@dataclass
class ModelProgress:
    name: str
    planned: int = 0
    ended: int = 0
    failed: int = 0
    retries: int = 0
    tokens: int = 0
    cost: float | None = None  # where it is known, and not free
    stopped: str = ""  # the reason


class Progress:
    def __init__(self) -> None:
        self.models: dict[str, ModelProgress] = {}
        self._began = time.monotonic()

    def apply(self, event: Event) -> None:
        match event:
            case TrialEnded(trial, final):
                model = self._model(trial.model.name)
                if final:
                    model.ended += 1
                    model.failed += trial.status is Status.FAILED
                else:
                    model.retries += 1
                # A failed attempt is billed too.
                model.tokens += int(trial.usage.get("prompt_tokens", 0))
                model.tokens += int(trial.usage.get("completion_tokens", 0))
                if trial.cost:
                    model.cost = (model.cost or 0.0) + trial.cost
            case TrialsPlanned(slots):
                for slot in slots:
                    self._model(slot.model.name).planned += 1
            case ModelStopped(name, reason):
                self._model(name).stopped = reason

    def _model(self, name: str) -> ModelProgress:
        return self.models.setdefault(name, ModelProgress(name))

    def seconds_left(self, model: ModelProgress) -> float | None:
        if model.stopped or not 0 < model.ended < model.planned:
            return None
        return (time.monotonic() - self._began) / model.ended * (model.planned - model.ended)

    def summary(self, model: ModelProgress) -> str:
        parts = [f"{model.ended:,}/{model.planned:,}", f"{model.failed:,} failed"]
        if model.retries:
            parts.append(f"{model.retries:,} retried")
        if model.tokens:
            parts.append(f"{model.tokens:,} tokens")
        if model.cost is not None:
            parts.append(f"cost {dollars(model.cost)}")
        if (left := self.seconds_left(model)) is not None:
            parts.append(f"{clock_time(left)} left")
        if model.stopped:
            parts.append("stopped")
        return " · ".join(parts)
