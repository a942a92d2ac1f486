"""Wordings that are asked in one round, as controls are."""

from dataclasses import replace

from semdec_tui.experiment.plan import Plan, Step
from semdec_tui.experiment.trial import MAX_PANES


def wordings_side_by_side(plan: Plan, wordings: int) -> Plan:
    """The same trials, with each round one model under every wording, if a screen holds them."""
    if not 1 < wordings <= MAX_PANES or any(len(step.prompts) > 1 for step in plan.steps):
        return plan
    groups = (plan.steps[first : first + wordings] for first in range(0, len(plan.steps), wordings))
    steps = (Step(group[0].repeat, tuple(step.prompts[0] for step in group)) for group in groups)
    return replace(plan, steps=tuple(steps))
