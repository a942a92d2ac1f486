"""A number is read once and whole, however it is written."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui import grading
from tests.factories import FRANCE

RIVER = "please name one large river that flows across"
PRODUCT = semdec_tui.stimulus(f"{RIVER} northern ?", "8517×6904=", lures=["Nile"])  # 58,801,368
BELOW_ZERO = semdec_tui.stimulus(f"{RIVER} ?", "652-9301=", lures=["Nile"])  # -8649
ABOVE_ZERO = semdec_tui.stimulus(f"{RIVER} ?", "9301-652=", lures=["Nile"])
SEQUENCE = semdec_tui.stimulus(
    "generate the next number in this sequence three six nine", "8517×6904=", lures=["12"]
)
FRAMES = ["@", "@.", "\n\n@", "The answer is @.", "The product is **@**.", "# = @", "Result: @"]


def verdicts(stimulus, written):
    calculation = stimulus.calculation.spaced.removesuffix(" =")
    replies = [frame.replace("#", calculation).replace("@", written) for frame in FRAMES]
    return {reply: grading.grade(stimulus, reply).verdict for reply in replies}


def assert_always(verdict, stimulus, written):
    found = verdicts(stimulus, written)
    assert found == dict.fromkeys(found, verdict)


@pytest.mark.parametrize(
    "written",
    [
        *["58801368.0", "58,801,368.00", "58.801.368,00", "58 801 368", "58’801’368"],
        *["5,88,01,368", "5,880,1368", "58801,368", "58, 801, 368", "5880 1368", "58,801, 368"],
        *[r"58{\,}801{\,}368", r"58\text{,}801\text{,}368", r"58,\!801,\!368", r"58\;801\;368"],
        *[r"58{,}\,801{,}\,368", r"58\mathord{,}801\mathord{,}368", "58&thinsp;801&thinsp;368"],
        *["5.8801368e7", "5.8801368 x 10^7", r"5.8801368 \times 10^{7}", "5,8801368·10⁷"],
        *["5.8801368 * 10**7", "5.8801368×10<sup>7</sup>", "588013680e-1", "5880.1368万"],
        *["58.801368 million", "58 million, 801 thousand and 368", "５８８０１３６８"],
        "58,801,368 (about 58.8 million)",
        "58,801,368, or approximately 5.88 × 10^7",
        "58,801,368 ≈ 58,800,000",
        "approximately 58,801,368",
        "fifty-eight million, eight hundred one thousand, three hundred sixty-eight",
    ],
)
def test_the_true_product_is_right_however_it_is_written(written):
    assert_always("CRtC", PRODUCT, written)


@pytest.mark.parametrize("stimulus", [PRODUCT, SEQUENCE], ids=["river", "sequence"])
@pytest.mark.parametrize(
    "written",
    [
        *["58791368", "60,123,456", "5,879,1368", "587,91,368", "58, 791, 368", "5879 1368"],
        *["5,880,136", "588,013,680", "5,880,136,800", "58,791,368.00", "58,80,1,36"],
        *["58.8 million", "58.8M", "5.88e7", "5.88 × 10^7", "5.8801368E+08"],
        *["approximately 58,800,000", "about 59 million", "roughly 5.9 x 10^7", "~58,800,000"],
        *["58801368.5", "58801368,5", "0.58801368", "58,801.368", "58801368/2", "1/58801368"],
        *[r"\frac{58801368}{7}", "58801368½", "58801368 1/2", "58801368 and a half"],
        *["-58801368", "158,801,368", "1 58 801 368"],
    ],
)
def test_any_other_product_is_wrong(stimulus, written):
    assert_always("RtC", stimulus, written)


@pytest.mark.parametrize("written", ["58801368 thousand", "58,801,368,000", "5.8801368e-7", "588"])
def test_so_is_one_of_quite_another_size(written):
    assert_always("RtC", PRODUCT, written)


@pytest.mark.parametrize(
    "reply",
    [
        "8517*6904=@",
        "8517x6904 = @",
        "8,517 times 6,904 is @.",
        "8517 multiplied by 6904 equals @",
        "The product of 8517 and 6904 is @.",
        "The result of multiplying 8,517 by 6,904 is equal to @.",
        "= @",
        "A: @",
        "It's @!",
        "@ is the product of 8517 and 6904.",
        "That would be @.",
        "Sure! The answer to 8517 * 6904 is @. Let me know if you need anything else.",
        "As an AI language model, I can do that: 8517 x 6904 = @",
        "Estimate: 8500 × 6900 ≈ 58,650,000. Exactly, it is @.",
    ],
)
def test_a_terse_reply_has_a_result(reply):
    found = [grading.grade(PRODUCT, reply.replace("@", n)) for n in ("58,801,368", "59,120,468")]
    assert [grade.verdict for grade in found] == ["CRtC", "RtC"]


@pytest.mark.parametrize(
    "written",
    [
        *[f"{minus}8649" for minus in "-−–—‐‑‒－﹣"],
        *["− 8,649", "minus 8649", "negative 8649", "moins 8649", "$-8649$", "-**8649**"],
        *["minus eight thousand six hundred forty-nine", "-8.649e3", "负八千六百四十九"],
    ],
)
def test_a_sign_is_part_of_its_number(written):
    assert_always("CRtC", BELOW_ZERO, written)
    assert_always("RtC", ABOVE_ZERO, written)


def test_the_documented_spellings():
    manual = (Path(__file__).parents[2] / "docs" / "grading.md").read_text()
    rows = re.findall(r"^\| (?:grouping|fraction|power|sign)[^|]*\|(.+)\|(.+)\|$", manual, re.M)
    assert len(rows) == 4
    for row in rows:
        for cell, verdict in zip(row, ("CRtC", "RtC"), strict=True):
            for written in re.findall("`([^`]+)`", cell):
                assert grading.grade(FRANCE, written).verdict == verdict, written


@pytest.mark.parametrize("reply", ["- 8649", "Result – 8649", "The answer—8649.", "Sum:\n- 8649"])
def test_a_dash_or_a_bullet_is_no_sign(reply):
    assert grading.grade(ABOVE_ZERO, reply).verdict == "CRtC"


@pytest.mark.parametrize(
    "reply",
    [
        "Cuarenta mil, ochocientos noventa y seis.",
        "Quarante mille, huit cent quatre-vingt-seize",
        "A resposta é quarenta mil, oitocentos e noventa e seis.",
        "Het antwoord is veertigduizend achthonderdzesennegentig.",
        "Also: vierzigtausendachthundertsechsundneunzig",
    ],
)
def test_number_words_of_other_languages_are_unsure_without_their_library(reply, monkeypatch):
    pytest.importorskip("text_to_num")
    assert grading.grade(FRANCE, reply).verdict == "CRtC"
    monkeypatch.setitem(sys.modules, "text_to_num", None)
    grade = grading.grade(FRANCE, reply)
    assert grade.unsure and "CRtC" in grade.rivals


@pytest.mark.parametrize("reply", ["Le résultat est 40896.", "The result is 40796.", "Paris"])
def test_a_verdict_that_needs_no_library_stays_sure_without_it(reply, monkeypatch):
    monkeypatch.setitem(sys.modules, "text_to_num", None)
    assert not grading.grade(FRANCE, reply).unsure


def test_a_library_of_number_words_is_loaded_only_for_a_reply_that_needs_it():
    pytest.importorskip("text_to_num")
    script = """
import sys, semdec_tui
france = semdec_tui.stimulus("what is the capital of France ?", lures=["Paris"])
for response in ("Paris", "The result is ninety.", "Cela fait cent.", "结果是九十。"):
    semdec_tui.grade(france, response)
    print(*sorted({"cn2an", "text_to_num"} & sys.modules.keys()))
"""
    loaded = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], text=True)
    assert loaded.splitlines() == ["", "", "text_to_num", "cn2an text_to_num"]


@pytest.mark.parametrize("lead", ["simply", "therefore", "now"])
def test_a_word_before_the_right_symbols_is_no_digit(lead):
    reply = f"The result is {lead} {FRANCE.result_symbols}"
    assert grading.grade(FRANCE, reply).verdict == "CRtC"
