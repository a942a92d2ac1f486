"""Whether a model thought as it was told to. Some servers accept a setting and ignore it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from semdec_tui.experiment.model import Model, Reasoning
from semdec_tui.experiment.spellings import asked_for, budget_in
from semdec_tui.experiment.trial import Trial

UNSET = "unset"
_STRAY_SHARE = 0.1  # of a model's answers may disagree with its setting
_BUDGET_SLACK = 1.25  # the tokens of reasoning are often an estimate
_MOST_CHARACTERS_PER_TOKEN = 6
_FRAME_TOKENS = 50  # that a reply may take beyond its text


class Ignored(Enum):
    OFF = auto()
    ON = auto()
    BUDGET = auto()


@dataclass(frozen=True)
class IgnoredSwitch:
    model: Model
    what: Ignored
    showing: int  # the answers that show it
    answers: int

    @property
    def evidence(self) -> str:
        asked = f"with thinking {self.model.thinking}, it" if self.model.thinking else "it"
        some = f"{self.showing:,} of {self.answers:,}"
        if self.what is Ignored.OFF:
            return f"{asked} reasoned in {some} answers"
        if self.what is Ignored.ON:
            return f"{asked} reasoned in none of {self.answers:,} answers"
        return (
            f"{asked} reasoned past its budget of {_budget(self.model):,} tokens in {some} "
            "trials, so the server ignores the budget"
        )

    def sentence(self, name: str) -> str:
        return f"The thinking switch did not take for {name}: {self.evidence}."


def ignored_switches(trials: Iterable[Trial]) -> dict[str, IgnoredSwitch]:
    """By `Model.key`. No effect of thinking may be claimed from these models."""
    answers = _answers_by_model(trials)
    visible = _showing_reasoning(answers.values())
    found = {key: _ignored(own, own[0].model.base_key in visible) for key, own in answers.items()}
    return {key: switch for key, switch in found.items() if switch}


def thinking_levels(trials: Sequence[Trial]) -> dict[str, str]:
    """By `Model.key`: what it was asked for, or else what it was seen to do, or else UNSET."""
    answers = _answers_by_model(trials)
    visible = _showing_reasoning(answers.values())

    def seen(model: Model) -> str:
        own = answers.get(model.key, [])
        if 2 * sum(map(reasoned, own)) > len(own):
            return "on"
        return "off" if own and model.base_key in visible else UNSET

    models = {trial.model.key: trial.model for trial in reversed(trials)}
    return {key: model.thinking or seen(model) for key, model in models.items()}


def reasoned(trial: Trial) -> bool:
    if trial.model.reasoning is Reasoning.COUNTED and "reasoning_tokens" in trial.usage:
        return trial.usage["reasoning_tokens"] > 0
    return bool(trial.reasoning.strip() or _counted_reasoning(trial))


def _ignored(answers: Sequence[Trial], would_show: bool) -> IgnoredSwitch | None:
    model, total = answers[0].model, len(answers)
    thought = sum(map(reasoned, answers))
    if model.thinking == "off":
        often = thought > _STRAY_SHARE * total
        return IgnoredSwitch(model, Ignored.OFF, thought, total) if often else None
    if model.thinking and would_show and not thought:
        return IgnoredSwitch(model, Ignored.ON, total, total)
    if budget := _budget(model):
        unended = (trial for trial in answers if not trial.budget_ended)
        past = sum(_reasoning_tokens(trial) > budget * _BUDGET_SLACK for trial in unended)
        if past > _STRAY_SHARE * total:
            return IgnoredSwitch(model, Ignored.BUDGET, past, total)
    return None


def _budget(model: Model) -> int:
    """One that the user chose. Plain `on` promises none, whatever is sent with it."""
    return budget_in(model.params if asked_for(model.params) == "on" else model.as_sent)


def _counted_reasoning(trial: Trial) -> float:
    """The tokens of reasoning that its usage proves."""
    if "reasoning_tokens" in trial.usage or trial.model.reasoning is not Reasoning.HIDDEN:
        return trial.usage.get("reasoning_tokens", 0)
    most_for_answer = len(trial.response.encode()) + _FRAME_TOKENS  # a token is a byte at least
    return max(0, trial.usage.get("completion_tokens", 0) - most_for_answer)


def _reasoning_tokens(trial: Trial) -> float:
    if counted := _counted_reasoning(trial):
        return counted
    thought, answer = len(trial.reasoning), len(trial.response)
    if thought and (written := trial.usage.get("completion_tokens")):
        return written * thought / (thought + answer)
    return thought / _MOST_CHARACTERS_PER_TOKEN


def _answers_by_model(trials: Iterable[Trial]) -> dict[str, list[Trial]]:
    answers: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.answered:
            answers.setdefault(trial.model.key, []).append(trial)
    return answers


def _showing_reasoning(answers: Iterable[Sequence[Trial]]) -> set[str]:
    """The base keys of the models whose reasoning would be seen, if there were any."""
    return {
        trial.model.base_key
        for own in answers
        for trial in own
        if trial.model.reasoning is Reasoning.SHOWN
        or trial.reasoning.strip()
        or "reasoning_tokens" in trial.usage
    }
