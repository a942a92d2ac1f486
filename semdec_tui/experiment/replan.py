"""Plans that follow from a session's own: the same for other models, or more repeats."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import MAX_TRIALS, Plan, Step, drawn_for, step_prompts, within_limit
from semdec_tui.experiment.prompt import Prompt, wording_of
from semdec_tui.experiment.session import Session


def like(session: Session, models: Sequence[Model]) -> list[Plan]:
    """The very same prompts and draws."""
    plans, after = [], 0
    for plan in _plans(session):
        within_limit(after + len(models) * sum(len(step.prompts) for step in plan.steps))
        plans.append(replace(plan, id=secrets.token_hex(6), models=tuple(models), after=after))
        after += len(plans[-1].slots)
    return plans


def top_up(session: Session, repeats: int) -> list[Plan]:
    """What brings every sentence up to this many repeats."""
    runs: dict[object, list[Plan]] = {}
    for plan in _plans(session):
        runs.setdefault((plan.models, plan.fresh), []).append(plan)
    plans, after = [], session.planned
    for earlier in runs.values():
        if steps := tuple(_further(earlier, repeats)):
            plans.append(replace(earlier[0], id=secrets.token_hex(6), steps=steps, after=after))
            after += len(plans[-1].slots)
    if not plans and repeats < (most := max(s.repeat for p in session.plans for s in p.steps)):
        raise SemdecError(f"--repeats is the total to reach, and the session has {most} already")
    return plans


def _further(plans: Sequence[Plan], repeats: int) -> Iterator[Step]:
    done: dict[object, list[Step]] = {}
    for step in (step for plan in plans for step in plan.steps):
        first = step.prompts[0]
        subject = first.stimulus.sentence if plans[0].fresh else first.stimulus
        key = (
            first.stimulus.level,
            subject,
            tuple(prompt.wording_id for prompt in step.prompts),
            first.stimulus.calculation.signs,
        )
        done.setdefault(key, []).append(step)
    lacking = sum(max(0, repeats - len(steps)) * len(steps[0].prompts) for steps in done.values())
    within_limit(lacking * len(plans[0].models))
    for repeat in range(2, min(repeats, MAX_TRIALS) + 1):
        for steps in (steps for steps in done.values() if len(steps) < repeat):
            prompts = steps[0].prompts
            if plans[0].fresh:
                prompts = _drawn_again(prompts, plans[0].seed, repeat)
            yield Step(repeat, prompts)


def _drawn_again(prompts: Sequence[Prompt], seed: int, repeat: int) -> tuple[Prompt, ...]:
    """The user's own controls keep their words, and ours are made anew."""
    if len({prompt.wording_id for prompt in prompts}) > 1:  # wordings side by side
        return tuple(_drawn_again([prompt], seed, repeat)[0] for prompt in prompts)
    stimuli = [prompt.stimulus for prompt in prompts]
    ours = with_controls(stimuli[0])[1:]
    group = drawn_for(tuple(each for each in stimuli if each not in ours), seed, repeat)
    return step_prompts(group, wording_of(prompts[0]), [each.condition for each in stimuli])


def _plans(session: Session) -> list[Plan]:
    if any(plan.phase for plan in session.plans):
        name = session.study.name
        raise SemdecError(
            f"a {name}'s plan follows from its answers: run what `{name} --save` wrote"
        )
    if not any(plan.steps for plan in session.plans):
        raise SemdecError(f"the session holds no plan to follow: it is of the kind {session.kind}")
    return session.plans
