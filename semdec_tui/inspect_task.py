"""The experiment as a task for Inspect, which loads this module by its entry point."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    grouped,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate
from pydantic import TypeAdapter

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.think import split_thinking
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.grading import grade
from semdec_tui.runs.selection import Selection
from semdec_tui.store.imports.row import read_row

Values = str | int | list[str | int] | None  # as Inspect reads `-T level=3,4b`


@task
def semantic_deception(
    preset: str = "paper",
    level: Values = None,
    length: Values = None,
    operation: Values = None,
    terms: int | None = None,
    wording: Values = None,
    controls: bool = False,
    fresh: bool = False,
    seed: int = 0,
) -> Task:
    """Does a model work the calculation, or answer the sentence that spells it?"""
    chosen, wordings = Selection(
        str(preset),
        tuple(_listed(level)),
        tuple(map(int, _listed(length))),
        operation=tuple(_listed(operation)),
        terms=terms,
        wording=tuple(_listed(wording)),
    ).chosen()
    slots = make_plan(
        chosen.stimuli, [Model("any")], wordings=wordings, controls=controls, fresh=fresh, seed=seed
    ).slots
    prompts = {slot.prompt.id: slot.prompt for slot in slots}
    return Task(list(map(_sample, prompts.values())), solver=generate(), scorer=verdict())


@metric
def fooled() -> Metric:
    """The share of the scored answers that answered the sentence."""

    def share(scores: list[SampleScore]) -> float:
        return sum(each.score.answer == Verdict.RTS for each in scores) / (len(scores) or 1)

    return share


@scorer([accuracy(), stderr(cluster="origin"), grouped(accuracy(), "level", all=False), fooled()])
def verdict() -> Scorer:
    """Only the right result is correct. A reply with no verdict is left unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        output = state.output
        reason = output.stop_reason if output.choices and not output.error else "error"
        row = read_row(state.metadata | {"response": output.completion}, output.model)
        status = Status.after("stop" if reason == "unknown" else reason)
        answer = split_thinking(row.response)[1]
        if status is Status.FAILED or not answer.strip():
            return Score.unscored(explanation=f"The reply gave no answer, and ended with {reason}.")
        found = grade(row.stimulus, answer, status is Status.CUT_OFF)
        if found.verdict is None:
            return Score.unscored(explanation=found.reason)
        return Score(
            value=CORRECT if found.verdict is Verdict.CRTC else INCORRECT,
            answer=str(found.verdict),
            explanation=found.reason,
            metadata={"unsure": found.unsure},
        )

    return score


def _sample(prompt: Prompt) -> Sample:
    stimulus = prompt.stimulus
    messages = [message._asdict() for message in prompt.messages]
    about = {key: getattr(stimulus, key) for key in ("sentence", "level", "origin")}
    about |= {"calculation": str(stimulus.calculation), "table": stimulus.table.symbols}
    about |= {"lures": list(stimulus.lures), "condition": str(stimulus.condition)}
    return Sample(
        TypeAdapter(list[ChatMessage]).validate_python(messages),
        target=str(stimulus.result),
        id=prompt.id,
        metadata=about | {"wording": prompt.wording},
    )


def _listed(values: Values) -> list[str]:
    return list(map(str, values if isinstance(values, list) else [values] * (values is not None)))
