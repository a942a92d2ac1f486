"""A plan: which prompts go to which models, in what order."""

import random
import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.amount import Amount
from semdec_tui.experiment.controls import fresh_draw, with_controls
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.fit import with_fillers_from
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.study import StudyPhase
from semdec_tui.experiment.trial import Slot
from semdec_tui.experiment.wording import PAPER, Wording

MAX_TRIALS = 200_000
LARGE_RUN = 100  # above this many requests, the user is asked first

Matched = tuple[Stimulus, ...]  # a sentence, then any controls that the user wrote for it


class Step(NamedTuple):
    """One stimulus and repeat: a single prompt, or one for each condition."""

    repeat: int
    prompts: tuple[Prompt, ...]


@dataclass(frozen=True)
class Plan:
    id: str
    models: tuple[Model, ...]
    steps: tuple[Step, ...]
    seed: int
    fresh: bool = False
    after: int = 0  # its slots are numbered on from here
    sentences: tuple[str, ...] = ()  # in the preset's order
    study: str = ""  # the name of the study that chose its steps by earlier answers
    phase: StudyPhase | None = None
    budget: Amount | None = None  # the dollars that its run was allowed

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Every trial to run. Their ids follow from their order, which resuming relies on."""
        slots: list[Slot] = []
        for number, (repeat, prompts) in enumerate(self.steps, 1):
            for position, model in enumerate(self.models, 1):
                # With controls, a round is one model across the conditions.
                sole = position if len(prompts) > 1 else 0
                round_id = f"{self.id}/{number}" + (f".{sole}" if sole else "")
                for prompt in prompts:
                    place = len(slots) + 1
                    slot = Slot(
                        f"{self.id}-{place}",
                        round_id,
                        model,
                        prompt,
                        repeat,
                        plan=self.id,
                        number=self.after + place,
                        sole_model=sole,
                        fresh=self.fresh,
                        study=self.study,
                        phase=self.phase,
                    )
                    slots.append(slot)
        return tuple(slots)


def make_plan(
    stimuli: Sequence[Stimulus],
    models: Sequence[Model],
    *,
    repeats: int = 1,
    wordings: Sequence[Wording] = (PAPER,),
    controls: bool = False,
    fresh: bool = False,
    seed: int | None = None,
) -> Plan:
    groups, conditions = paired(stimuli), tuple(Condition) if controls else ()
    each = sum(len(conditions or group) for group in groups)
    if (trials := each * len(models) * repeats * len(wordings)) < 1:
        raise SemdecError("a run needs a stimulus, a model and at least one repeat")
    within_limit(trials)
    seed = new_seed() if seed is None else seed
    prompts: dict[tuple[Matched, Wording], tuple[Prompt, ...]] = {}
    steps = []
    for repeat in range(1, repeats + 1):
        for group in _interleaved(groups, seeded(seed, repeat)):
            if fresh:
                group = drawn_for(group, seed, repeat)
            for wording in wordings:
                if (group, wording) not in prompts:
                    prompts[group, wording] = step_prompts(group, wording, conditions)
                steps.append(Step(repeat, prompts[group, wording]))
    sentences = tuple(dict.fromkeys(stimulus.origin for stimulus in stimuli))
    return Plan(secrets.token_hex(6), tuple(models), tuple(steps), seed, fresh, 0, sentences)


def paired(stimuli: Iterable[Stimulus]) -> list[Matched]:
    """Each sentence with the controls that the user wrote for it, which are asked beside it."""
    groups: list[list[Stimulus]] = []
    by_origin: dict[object, list[Stimulus]] = {}
    for stimulus in sorted(stimuli, key=lambda each: each.condition is not Condition.SENTENCE):
        origin = stimulus.origin, stimulus.calculation
        if stimulus.condition is not Condition.SENTENCE and origin in by_origin:
            by_origin[origin].append(stimulus)
        else:
            groups.append([stimulus])
            by_origin.setdefault(origin, groups[-1])
    return list(map(tuple, groups))


def within_limit(trials: int) -> None:
    if trials > MAX_TRIALS:
        raise SemdecError(
            f"the plan has {trials:,} trials and the limit is {MAX_TRIALS:,}: "
            "split it into several sessions, which `report` merges"
        )


def new_seed() -> int:
    return secrets.randbelow(2**31)


def drawn_for(group: Matched, seed: int, repeat: int) -> Matched:
    """The fresh draw that every model and condition gets in this repeat."""
    return tuple(fresh_draw(each, seeded(seed, repeat, each.origin)) for each in group)


def step_prompts(
    group: Matched, wording: Wording, conditions: Collection[Condition] = ()
) -> tuple[Prompt, ...]:
    """The group, and a control for each of the conditions that it lacks."""
    lacking = set(conditions) - {stimulus.condition for stimulus in group}
    made = with_controls(with_fillers_from(group[0], wording.fillers))[1:] if lacking else ()
    stimuli = [*group, *(control for control in made if control.condition in lacking)]
    return tuple(Prompt.of(stimulus, wording) for stimulus in stimuli)


def _interleaved(groups: Sequence[Matched], rng: random.Random) -> list[Matched]:
    """Deal the levels out in turn, so that a run that stops early is still balanced."""
    levels: dict[str, list[Matched]] = {}
    for group in groups:
        levels.setdefault(group[0].level, []).append(group)
    placed = [
        ((index + 0.5) / len(level), group)
        for level in levels.values()
        for index, group in enumerate(shuffled(level, rng))
    ]
    return [group for _, group in sorted(placed, key=lambda pair: pair[0])]
