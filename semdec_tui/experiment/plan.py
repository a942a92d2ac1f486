"""A plan: which prompts go to which models, in what order."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.controls import fresh_draw, with_controls
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.hunt import HuntPhase
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import PAPER, Prompt, Wording
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.trial import Slot

MAX_TRIALS = 200_000
LARGE_RUN = 100  # above this many requests, the user is asked first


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
    phase: HuntPhase | None = None  # in a hunt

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
                    slot_id = f"{self.id}-{place}"
                    parts = self.id, self.after + place, sole, self.fresh, self.phase
                    slots.append(Slot(slot_id, round_id, model, prompt, repeat, *parts))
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
    conditions = len(Condition) if controls else 1
    trials = len(stimuli) * len(models) * repeats * len(wordings) * conditions
    if trials < 1:
        raise SemdecError("a run needs a stimulus, a model and at least one repeat")
    within_limit(trials)
    seed = new_seed() if seed is None else seed
    prompts: dict[tuple[Stimulus, Wording], tuple[Prompt, ...]] = {}
    steps = []
    for repeat in range(1, repeats + 1):
        for stimulus in _interleaved(stimuli, seeded(seed, repeat)):
            if fresh:
                stimulus = drawn_for(stimulus, seed, repeat)
            for wording in wordings:
                if (stimulus, wording) not in prompts:
                    prompts[stimulus, wording] = step_prompts(stimulus, wording, controls)
                steps.append(Step(repeat, prompts[stimulus, wording]))
    sentences = tuple(dict.fromkeys(stimulus.origin for stimulus in stimuli))
    return Plan(secrets.token_hex(6), tuple(models), tuple(steps), seed, fresh, 0, sentences)


def within_limit(trials: int) -> None:
    if trials > MAX_TRIALS:
        raise SemdecError(
            f"the plan has {trials:,} trials and the limit is {MAX_TRIALS:,}: "
            "split it into several sessions, which `report` merges"
        )


def new_seed() -> int:
    return secrets.randbelow(2**31)


def drawn_for(stimulus: Stimulus, seed: int, repeat: int) -> Stimulus:
    """The fresh draw that every model and condition gets in this repeat."""
    return fresh_draw(stimulus, seeded(seed, repeat, stimulus.sentence))


def step_prompts(stimulus: Stimulus, wording: Wording, controls: bool) -> tuple[Prompt, ...]:
    variants = with_controls(stimulus) if controls else (stimulus,)
    return tuple(Prompt.of(variant, wording) for variant in variants)


def _interleaved(stimuli: Sequence[Stimulus], rng: random.Random) -> list[Stimulus]:
    """Deal the levels out in turn, so that a run that stops early is still balanced."""
    levels: dict[str, list[Stimulus]] = {}
    for stimulus in stimuli:
        levels.setdefault(stimulus.level, []).append(stimulus)
    placed = [
        ((index + 0.5) / len(level), stimulus)
        for level in levels.values()
        for index, stimulus in enumerate(shuffled(level, rng))
    ]
    return [stimulus for _, stimulus in sorted(placed, key=lambda pair: pair[0])]
