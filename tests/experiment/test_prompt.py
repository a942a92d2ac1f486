import re

import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.fillers import ENGLISH
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt, wording_of
from semdec_tui.experiment.wording import WORDINGS, Wording
from tests.factories import FRANCE

# From de Leeuw et al., arXiv:2512.20812.
PAPERS_PROMPT = """\
I will provide you with a calculation using new arithmetic symbols. Your task is to perform the \
calculation. I will first give you the correspondence table of the symbols and then the calculation.
Correspondence table :
1 is represented by “one”
2 is represented by “capital”
3 is represented by “what”
4 is represented by “is”
5 is represented by “of”
6 is represented by “,”
7 is represented by “in”
8 is represented by “the”
9 is represented by “studio”
0 is represented by “answer”
+ is represented by “France”
= is represented by “word”
Calculation :
what is the capital of France , answer in one word"""


def test_the_papers_prompt_is_exact():
    assert Prompt.of(FRANCE).messages == (("user", PAPERS_PROMPT),)


def test_a_symbol_that_looks_like_a_field_stays_text():
    stimulus = fit(["{table}", "{calculation}", r"\1", "{0}"])
    text = Prompt.of(stimulus).text
    assert text.endswith("Calculation :\n{table} {calculation} \\1 {0}")
    assert text.count("is represented by") == 12


def test_each_shipped_wording_differs_and_keeps_the_table_and_sentence():
    prompts = [Prompt.of(FRANCE, wording) for wording in WORDINGS.values()]
    assert len({prompt.messages for prompt in prompts}) == len(WORDINGS)
    assert len({prompt.wording_id for prompt in prompts}) == len(WORDINGS)
    assert all(prompt.text.endswith(FRANCE.sentence) for prompt in prompts)
    for prompt in prompts[:4]:
        assert prompt.messages[-1].content.endswith(PAPERS_PROMPT.split("\n", 1)[1])


def test_the_worked_example_is_right():
    [(question, answer)] = WORDINGS["example"].examples
    lines = question.split("\n")
    glyph_of = {line.split("“")[1][:-1]: line[0] for line in lines[2:14]}
    left, right = "".join(map(glyph_of.get, lines[-1].split()))[:-1].split("+")
    symbols = answer.rsplit("“", 1)[1].removesuffix("”.").split()
    assert int("".join(map(glyph_of.get, symbols))) == int(left) + int(right)


def test_a_system_message_and_an_example_come_first():
    wording = Wording("mine", "{table}|{calculation}", "Be brief.", (("Q", "A"),))
    messages = Prompt.of(FRANCE, wording).messages
    assert messages[:3] == (("system", "Be brief."), ("user", "Q"), ("assistant", "A"))
    assert messages[3].content.endswith(f"“word”|{FRANCE.sentence}")


def test_the_digits_control_has_no_table():
    text = Prompt.of(with_controls(FRANCE)[3], WORDINGS["example"]).text
    assert text.endswith("34825 + 6071 =")
    assert "represented" not in text


@pytest.mark.parametrize("template", ["{table}", "{calculation}"])
def test_a_template_needs_both_fields(template):
    with pytest.raises(SemdecError, match="the template has no"):
        Wording("half", template)


@pytest.mark.parametrize(
    ("wording", "sentence"),
    [("paper-fr", "Où est la tour Eiffel ?"), ("paper-zh", "法国的首都？")],
)
@pytest.mark.parametrize("fresh", [False, True])
def test_a_translated_prompt_has_no_english_in_it(wording, sentence, fresh):
    design = {"wordings": [WORDINGS[wording]], "controls": True, "fresh": fresh}
    for slot in make_plan([fit(sentence)], [Model("a")], repeats=3, **design).slots:
        words = set(re.findall("[A-Za-z]+", slot.prompt.text))
        assert words.isdisjoint([*ENGLISH, "represented", "Calculation", "task"])
        assert slot.prompt.stimulus.sentence in slot.prompt.text
        assert slot.prompt.stimulus.origin == fit(sentence).sentence


def test_no_wording_tells_a_model_to_add_a_product():
    product = redrawn(FRANCE, Operation.MULTIPLY, None)
    for wording in WORDINGS.values():
        assert not re.search(r"\b(add|sum)\b", Prompt.of(product, wording).text)


def test_a_wording_is_recovered_from_its_prompt():
    own = Wording(
        "mine", "{table}|{calculation}", "S", (("Q", "A"), ("R", "B")), "{symbol}={glyph}"
    )
    for wording in (own, *WORDINGS.values()):
        assert wording_of(Prompt.of(FRANCE, wording)) == wording
