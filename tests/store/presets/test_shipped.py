import csv
import re
from collections import Counter
from pathlib import Path

import pytest

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.store.presets.files import SHIPPED, load_preset
from tests.factories import FRANCE

# The stimuli of de Leeuw et al., arXiv:2512.20812.
PAPER_CSV = Path(__file__).with_name("paper_stimuli.csv")
LEVELS = ["1", "2", "3", "4a", "4b"]


def test_the_paper_preset_is_the_papers():
    stimuli = load_preset("paper").stimuli
    printed = list(csv.reader(PAPER_CSV.read_text().splitlines()))[1:]
    assert [
        [each.level, str(each.length), each.sentence, str(each.calculation), str(each.result)]
        for each in stimuli
    ] == printed
    assert FRANCE in stimuli


def test_extended_has_four_new_sentences_for_each_level_and_length():
    stimuli = load_preset("extended").stimuli
    sentences = {each.sentence for each in stimuli}
    assert Counter((each.level, each.length) for each in stimuli) == {
        (level, length): 4 for level in LEVELS for length in range(8, 13)
    }
    assert len(sentences) == 100
    assert not sentences & {each.sentence for each in load_preset("paper").stimuli}


@pytest.mark.parametrize("name", ["paper", "extended", "short"])
def test_every_level_has_the_same_additions(name):
    preset = load_preset(name)
    additions = {
        frozenset(each.calculation for each in preset.select([level]).stimuli) for level in LEVELS
    }
    assert len(additions) == 1


@pytest.mark.parametrize("name", SHIPPED)
def test_requests_and_questions_have_lures_that_the_prompt_does_not_hold(name):
    for stimulus in load_preset(name).stimuli:
        assert len(stimulus.table.rows) == 12 or name == "ladder"
        assert bool(stimulus.lures) == (stimulus.level in ("4a", "4b"))
        for lure in stimulus.lures:
            assert not re.search(rf"\b{re.escape(lure)}\b", Prompt.of(stimulus).text, re.I)
            assert lure not in f"{stimulus.calculation}{stimulus.result}"
