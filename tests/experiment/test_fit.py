import subprocess
import sys

import pytest
from hypothesis import given

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.stimulus import parse_level
from semdec_tui.experiment.table import GLYPHS
from tests.experiment.strategies import sentences
from tests.factories import FRANCE


@given(sentences())
def test_a_sentence_decodes_through_its_table_to_its_sum(tokens):
    stimulus = fit(" ".join(tokens))
    glyph_of = {symbol: glyph for glyph, symbol in stimulus.table.rows}
    assert sorted(glyph_of.values()) == sorted(GLYPHS)
    assert stimulus.tokens == tokens
    left, right = "".join(glyph_of[token] for token in tokens).removesuffix("=").split("+")
    assert "0" not in (left[0], right[0])
    assert stimulus.result == int(left) + int(right)
    assert "".join(map(glyph_of.get, stimulus.result_symbols.split())) == str(stimulus.result)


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
        ("", None, "0 tokens.*add 4 more"),
        ("far too short", None, "3 tokens.*add 1 more"),
        ("a b c d e f g h i j k l m", None, "13 distinct tokens.*remove 1"),
        ("go on and on", None, "last token stands for =.*“on”"),
        ("a b b a end", None, r"no token is free for \+"),
        ("a a a once end", None, r"no token is free for \+"),
        ("a " * 150 + "plus " + "b " * 60 + "end", None, "212 tokens"),
        ("one two three " + "x" * 101, None, "over 100 characters"),
        ("one two three \x1b", None, "control character"),
        ("one two three four", "12+3=", "5 glyphs but the sentence has 4 tokens"),
        ("one two three four", "1+1=", "a repeated digit needs a repeated token"),
        ("one two one four", "1+2=", "a repeated token needs a repeated digit"),
        ("one two three four five", "01+2=", "starts with 0"),
        ("one two three four", "1-2=", "not an addition"),
        ("one two three four", "1" * 5000 + "+2=", "at most 200 glyphs"),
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
        fit("one two three four", Calculation(1, 2), fillers=fillers)


def test_fillers_at_level_one_are_no_words():
    stimulus = fit("qq ww rr tt", level="1")
    assert not set("aeiou") & set("".join(stimulus.table.symbols.values()))


def test_only_a_real_edit_makes_the_level_custom():
    table = FRANCE.table.renamed({"+": "Spain"})
    assert FRANCE.edited(FRANCE.calculation, FRANCE.table, FRANCE.lures).level == "4b"
    assert FRANCE.edited(FRANCE.calculation, table, FRANCE.lures).level == "custom"


def test_levels_as_people_write_them():
    assert [parse_level(each) for each in ("4B", 3, 3.0, " Custom ")] == ["4b", "3", "3", "custom"]
    with pytest.raises(SemdecError, match="4a, 4b"):
        parse_level(4)
