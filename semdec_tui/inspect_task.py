"""The experiment as a task for Inspect, which loads this module by its entry point."""

from statistics import fmean
from typing import cast

from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    MetricProtocol,
    SampleScore,
    Score,
    Scorer,
    Target,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate
from pydantic import TypeAdapter

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.think import split_thinking
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.grading import grade
from semdec_tui.runs.selection import Selection
from semdec_tui.store.imports.message import reply_in
from semdec_tui.store.imports.row import read_stimulus
from semdec_tui.text import one_line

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
    try:
        chosen, wordings = Selection(
            str(preset),
            _listed(level),
            tuple(_whole("length", each) for each in _listed(length)),
            operation=_listed(operation),
            terms=None if terms is None else _whole("terms", terms),
            wording=_listed(wording),
        ).chosen()
        plan = make_plan(
            chosen.stimuli,
            [Model("any")],
            wordings=wordings,
            controls=_switch("controls", controls),
            fresh=_switch("fresh", fresh),
            seed=_whole("seed", seed),
        )
    except SemdecError as error:
        # The one error that Inspect prints with no traceback.
        raise PrerequisiteError(str(error), markup=False) from None
    prompts = list({slot.prompt.id: slot.prompt for slot in plan.slots}.values())
    samples = list(map(_sample, prompts, _setups(prompts)))
    return Task(samples, solver=generate(), scorer=verdict())


# Over epochs, Inspect's reduced scores keep no verdict, so these are of every answer.
@metric(scores="unreduced")
def shares() -> Metric:
    """For each setup, the share of its scored answers that are Right, and that are Fooled."""

    def by_setup(scores: list[SampleScore]) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for setup, own in _grouped(scores, "setup").items():
            figures = {"accuracy": _share(own, Verdict.CRTC)}
            figures["stderr"] = cast(float, cast(MetricProtocol, stderr(cluster="origin"))(own))
            for level, of_level in _grouped(own, "level").items():
                figures[level] = _share(of_level, Verdict.CRTC)
            figures["fooled"] = _share(own, Verdict.RTS)
            metrics |= {f"{setup}/{k}" if setup else k: value for k, value in figures.items()}
        return metrics

    return by_setup


@scorer([shares()])
def verdict() -> Scorer:
    """Only the right result is correct. A reply with no verdict is left unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        output = state.output
        reason = output.stop_reason if output.choices and not output.error else "error"
        content = output.message.model_dump()["content"] if output.choices else ""
        status = Status.after("stop" if reason == "unknown" else reason)
        answer = split_thinking(reply_in(content).answer)[1]
        if status is Status.FAILED or not answer.strip():
            return Score.unscored(explanation=f"The reply gave no answer, and ended with {reason}.")
        found = grade(read_stimulus(state.metadata), answer, status is Status.CUT_OFF)
        if found.verdict is None:
            return Score.unscored(explanation=found.reason)
        return Score(
            value=CORRECT if found.verdict is Verdict.CRTC else INCORRECT,
            answer=str(found.verdict),
            explanation=found.reason,
            metadata={"unsure": found.unsure},
        )

    return score


def _grouped(scores: list[SampleScore], key: str) -> dict[str, list[SampleScore]]:
    groups: dict[str, list[SampleScore]] = {}
    for each in scores:
        groups.setdefault((each.sample_metadata or {}).get(key, ""), []).append(each)
    return dict(sorted(groups.items()))


def _share(scores: list[SampleScore], verdict: Verdict) -> float:
    return fmean(each.score.answer == verdict for each in scores)


def _setups(prompts: list[Prompt]) -> list[str]:
    """For each prompt, what keeps it from being pooled with others, such as "plain/nonsense"."""
    several_wordings = len({prompt.wording for prompt in prompts}) > 1
    several_operations = len({prompt.stimulus.calculation.operation for prompt in prompts}) > 1
    setups = []
    for prompt in prompts:
        parts = [prompt.wording] if several_wordings else []
        if several_operations:
            parts.append(prompt.stimulus.calculation.operation)
        if prompt.stimulus.condition is not Condition.SENTENCE:
            parts.append(prompt.stimulus.condition)
        setups.append("/".join(parts))
    return setups


def _sample(prompt: Prompt, setup: str) -> Sample:
    stimulus = prompt.stimulus
    messages = [message._asdict() for message in prompt.messages]
    about = {key: getattr(stimulus, key) for key in ("sentence", "level", "origin")}
    about |= {"calculation": str(stimulus.calculation), "table": stimulus.table.symbols}
    about |= {"lures": list(stimulus.lures), "condition": str(stimulus.condition)}
    return Sample(
        TypeAdapter(list[ChatMessage]).validate_python(messages),
        target=str(stimulus.result),
        id=prompt.id,
        metadata=about | {"wording": prompt.wording, "setup": setup},
    )


def _listed(values: Values) -> tuple[str, ...]:
    if values is None:
        return ()
    return tuple(map(str, values)) if isinstance(values, list) else (str(values),)


def _whole(name: str, value: object) -> int:
    try:
        return int(str(value))
    except ValueError:
        shown = one_line(str(value), 30)
        raise SemdecError(f"-T {name} must be a whole number, and is “{shown}”") from None


def _switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise SemdecError(f"-T {name} must be true or false, and is “{one_line(str(value), 30)}”")
    return bool(value)
