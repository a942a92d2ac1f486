import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from semdec_tui.experiment.controls import fresh_draw, with_controls
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.store.presets.files import load_preset
from tests.experiment.strategies import stimuli
from tests.factories import FRANCE


@given(stimuli())
def test_controls_are_matched(stimulus):
    controls = with_controls(stimulus)
    sentence, scrambled, nonsense, digits = controls
    assert controls == with_controls(stimulus)
    assert sentence == stimulus
    assert [each.condition for each in controls] == list(Condition)
    assert {(each.calculation, each.level, each.origin) for each in controls} == {
        (stimulus.calculation, stimulus.level, stimulus.sentence)
    }
    assert not any(each.table.problems() for each in controls)
    assert sorted(scrambled.tokens) == sorted(stimulus.tokens)
    assert scrambled.tokens != stimulus.tokens
    assert list(map(len, nonsense.tokens)) == list(map(len, stimulus.tokens))
    assert digits.sentence.replace(" ", "") == str(stimulus.calculation)


def test_only_the_worded_conditions_keep_the_lure():
    controls = with_controls(FRANCE)
    assert [each.lures for each in controls] == [("Paris",), ("Paris",), (), ()]
    assert [each.can_deceive for each in controls] == [True, True, False, False]


def test_scrambling_leaves_little_of_the_papers_word_order():
    for stimulus in load_preset("paper").stimuli:
        scrambled = with_controls(stimulus)[1]
        assert len(set(pairwise(scrambled.tokens)) & set(pairwise(stimulus.tokens))) <= 1


@given(stimuli(), st.integers(0, 1000))
def test_a_fresh_draw_keeps_the_sentence(stimulus, seed):
    fresh = fresh_draw(stimulus, random.Random(seed))
    assert fresh == fresh_draw(stimulus, random.Random(seed))
    assert (fresh.tokens, fresh.level, fresh.lures) == (stimulus.tokens, stimulus.level, ("Paris",))
    assert str(fresh.calculation).index("+") == str(stimulus.calculation).index("+")
    assert len(fresh.table.rows) == 12
    assert not fresh.table.problems()


def test_fresh_draws_vary_the_addition_the_fillers_and_the_row_order():
    draws = [fresh_draw(FRANCE, random.Random(seed)) for seed in range(20)]
    fillers = {symbol for each in draws for _, symbol in each.table.rows} - set(FRANCE.tokens)
    assert len({each.calculation for each in draws}) == 20
    assert len({tuple(each.table.symbols) for each in draws}) == 20
    assert len(fillers) > 10
