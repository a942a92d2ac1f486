from semdec_tui.experiment.fit import fit
from semdec_tui.state.draft import CALCULATION, Draft
from tests.factories import FRANCE, LONG


def test_one_of_a_digits_symbols_is_retyped_and_the_others_stay():
    base = fit(LONG)
    draft, glyph = Draft(base), base.table.by_symbol["mountain"]
    assert draft.stimulus is base and len(base.table.by_glyph[glyph]) > 1
    draft.edit(glyph, draft.fields[glyph].replace("mountain", "tower"))
    assert draft.stimulus.sentence == base.sentence.replace("mountain", "tower")
    assert not draft.problems and draft.stimulus.calculation == base.calculation
    draft.undo()
    assert draft.stimulus is base


def test_a_new_sign_takes_the_word_of_the_old_one():
    draft = Draft(FRANCE)
    for typed in ("348256071=", "34825*6071="):
        draft.edit(CALCULATION, typed)
    assert (draft.stimulus.sentence, draft.stimulus.result) == (FRANCE.sentence, 34825 * 6071)
    assert not draft.problems and "+" not in draft.stimulus.table.by_glyph


def test_a_second_sign_needs_a_word():
    draft = Draft(FRANCE)
    draft.edit(CALCULATION, "348+25-71=")
    assert draft.problems == {"-": "- has no symbol"}
