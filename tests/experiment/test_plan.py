from collections import Counter

import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.store.presets.files import load_preset
from tests.factories import FRANCE

STIMULI = load_preset("paper").stimuli
MODELS = [Model(name, name) for name in "abcd"]


def test_the_papers_design_has_fifty_trials_a_cell():
    slots = make_plan(STIMULI, MODELS, repeats=10).slots
    cells = Counter((slot.model.name, slot.prompt.stimulus.level) for slot in slots)
    assert len({slot.id for slot in slots}) == 1000
    assert set(cells.values()) == {50}


@pytest.mark.parametrize("seed", range(5))
def test_a_run_that_stops_early_is_balanced(seed):
    levels = Counter(dict.fromkeys(["1", "2", "3", "4a", "4b"], 0))
    for slot in make_plan(STIMULI, MODELS[:1], repeats=2, seed=seed).slots:
        levels[slot.prompt.stimulus.level] += 1
        assert max(levels.values()) - min(levels.values()) <= 1


@pytest.mark.parametrize("fresh", [False, True])
def test_a_seed_fixes_the_steps_and_not_the_ids(fresh):
    first, again, other = (make_plan(STIMULI, MODELS, seed=n, fresh=fresh) for n in (0, 0, 1))
    assert first.steps == again.steps != other.steps
    assert not {slot.id for slot in first.slots} & {slot.id for slot in again.slots}


def test_a_plan_with_no_seed_records_the_one_it_drew():
    plan = make_plan(STIMULI, MODELS, fresh=True)
    assert make_plan(STIMULI, MODELS, fresh=True, seed=plan.seed).steps == plan.steps


def test_every_model_condition_and_wording_shares_a_repeats_draw():
    wordings = list(WORDINGS.values())
    plan = make_plan(
        [FRANCE], MODELS, repeats=5, wordings=wordings, controls=True, fresh=True, seed=3
    )
    draws = {(slot.repeat, slot.prompt.stimulus.calculation) for slot in plan.slots}
    assert len(plan.slots) == 4 * 5 * len(wordings) * 4
    assert len(draws) == len({calculation for _, calculation in draws}) == 5


def test_a_round_is_the_models_or_else_one_models_conditions():
    def first_round(**options):
        slots = make_plan([FRANCE], MODELS, repeats=2, **options).slots
        together = [slot for slot in slots if slot.round == slots[0].round]
        return [(slot.model.name, slot.prompt.stimulus.condition) for slot in together]

    assert first_round() == [(name, "sentence") for name in "abcd"]
    assert first_round(controls=True) == [("a", condition) for condition in Condition]


@pytest.mark.parametrize(("repeats", "cause"), [(0, "at least one"), (10**9, "limit is 200,000")])
def test_limits(repeats, cause):
    with pytest.raises(SemdecError, match=cause):
        make_plan(STIMULI, MODELS, repeats=repeats)
