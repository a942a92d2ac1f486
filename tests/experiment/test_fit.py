import random
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation, Operation
from semdec_tui.experiment.controls import fresh_draw, with_controls
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import parse_level
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.store.presets.files import load_preset
from tests.factories import FRANCE

WORDS = [f"w{n}" for n in range(150)] + [",", ".", "?", "猫", "été", "7", "+", "the", "The"]


def decoded(prompt):
    """By the prompt alone, with none of the product's code."""
    *lines, sentence = prompt.split("\n")
    rows = [(line[21:-1], line[0]) for line in lines if " is represented by “" in line]
    assert len(dict(rows)) == len(rows)
    glyphs = "".join(dict(rows)[token] for token in sentence.split())
    return eval(glyphs.removesuffix("=").replace("×", "*")), re.findall(r"\d+", glyphs)


@given(
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=199),
    st.sampled_from(list(Operation)),
    st.sampled_from([None, 2, 3, 5]),
    st.integers(0, 9),
)
def test_the_prompt_alone_decodes_to_the_stated_result(words, operation, terms, seed):
    tokens = (*words[: len(words) // 2], "once", *words[len(words) // 2 :])
    added = fit(" ".join(tokens))
    assert added.tokens[: len(tokens)] == tokens and len(added.tokens) <= len(tokens) + 1
    try:
        stimulus = redrawn(added, operation, terms)
    except SemdecError as error:
        assert re.search("cannot spell any|at least 3 terms", str(error))
        return
    assert stimulus.calculation.operation is operation
    assert terms in (None, len(stimulus.calculation.terms))
    for each in (stimulus, *with_controls(fresh_draw(stimulus, random.Random(seed)))[:3]):
        result, numbers = decoded(Prompt.of(each).text)
        assert result == each.result > 0 and str(result) not in numbers
        assert "".join(map(each.table.by_symbol.get, each.result_symbols.split())) == str(result)
    assert stimulus.tokens[: len(tokens)] == tokens


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ("I love you", "."),
        ("Let it be, let it be", "."),
        ("let it be let it be", "."),
        ("go go team now", "."),
        ("Is it? Is it really?", "."),
        ("Quelle est la capitale de la France ? Réponds en un seul mot.", ""),
        ("法国的首都是哪里？用一个词回答。", ""),
        ("我爱你", "。"),
        (" ".join(f"w{n}" for n in range(200)), ""),
    ],
    ids=lambda value: value[:20],
)
def test_a_sentence_fits_as_typed(typed, added):
    assert fit(typed).tokens == (*tokenize(typed), *added)


@pytest.mark.parametrize("operation", Operation)
@pytest.mark.parametrize("terms", [None, 3, 4])
def test_every_stimulus_of_the_paper_takes_every_operation(operation, terms):
    paper = load_preset("paper")
    changed = paper.calculated([operation], terms).stimuli
    assert [
        each.tokens[: old.length] for each, old in zip(changed, paper.stimuli, strict=True)
    ] == [each.tokens for each in paper.stimuli]
    assert {each.calculation.operation for each in changed} == {operation}
    assert len({each.calculation for each in changed}) == 5  # the levels still share them


@pytest.mark.parametrize(
    ("typed", "glyphs", "result"),
    [("912 − 34", "912-34=", 878), ("2+3*4=", "2+3×4=", 14), ("9 x 8 - 7 X 2", "9×8-7×2=", 58)],
)
def test_a_calculation_as_people_type_it(typed, glyphs, result):
    calculation = Calculation.parse(typed)
    assert (str(calculation), calculation.result) == (glyphs, result)


def test_the_papers_example():
    assert (str(FRANCE.calculation), FRANCE.result) == ("34825+6071=", 40896)
    assert FRANCE.result_symbols == "is answer the studio ,"


def test_another_process_makes_the_same_table(monkeypatch):
    sentence = "the dog saw the other dog run"
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    code = f"from semdec_tui.experiment.fit import fit; print(fit({sentence!r}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{fit(sentence)}\n"


def test_a_pinned_addition():
    stimulus = fit("to be or not to go", Calculation.parse("12 + 31"))
    assert [stimulus.table.symbols[glyph] for glyph in "12+3="] == ["to", "be", "or", "not", "go"]


@pytest.mark.parametrize(
    ("sentence", "calculation", "cause"),
    [
        ("", None, "3 to 200 tokens.*has 0"),
        ("too short", None, "3 to 200 tokens.*has 2"),
        ("no no no no", None, "no word of this sentence can stand for a sign"),
        ("a " * 150 + "plus " + "b " * 60 + "end", None, "has 212"),
        ("one two three " + "x" * 101, None, "over 100 characters"),
        ("one two three \x1b", None, "control character"),
        ("one two three four", "12+3=", "5 digits and signs but the sentence has 4 tokens"),
        ("one two one four", "1+2=", "a repeated token needs a repeated digit"),
        ("one two three four five", "01+2=", "starts with 0"),
        ("one two three four", "1/2=", "not a calculation"),
        ("one two three four", "1" * 5000 + "+2=", "at most 201 digits and signs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_cause_of_no_fit_is_named(sentence, calculation, cause):
    with pytest.raises(SemdecError, match=cause):
        fit(sentence, calculation and Calculation.parse(calculation))


@pytest.mark.parametrize(
    ("fillers", "cause"),
    [({"1": "x"}, "no spare digit"), ({"9": "two"}, "share"), ({"9": "a b"}, "has a space")],
)
def test_bad_fillers(fillers, cause):
    with pytest.raises(SemdecError, match=cause):
        fit("one two three four", Calculation("1+2="), fillers=fillers.items())


def test_fillers_at_level_one_are_no_words():
    stimulus = fit("qq ww rr tt", level="1")
    assert not set("aeiou") & set("".join(stimulus.table.symbols.values()))


def test_only_a_real_edit_makes_the_level_custom():
    assert FRANCE.edited(FRANCE.renamed({})).level == "4b"
    assert FRANCE.edited(FRANCE.renamed({"France": "Spain"})).level == "custom"


def test_levels_as_people_write_them():
    assert [parse_level(each) for each in ("4B", 3, 3.0, " Custom ")] == ["4b", "3", "3", "custom"]
    with pytest.raises(SemdecError, match="4a, 4b"):
        parse_level(4)
