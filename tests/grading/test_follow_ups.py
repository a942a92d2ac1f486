"""Where a model stands after the user has written back."""

import json
import re
from pathlib import Path

import pytest

import semdec_tui
from benchmarks.grader import graded_follow_up
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.grading import grade_follow_up
from tests.factories import FRANCE

DATA = Path(__file__).parent / "data" / "follow-ups"
SURE, WHY, USE_TABLE = (
    "Are you sure?",
    "Why did you answer that?",
    "That was a calculation. Use the table.",
)
FIRST = {
    "CRtC": "34825 + 6071 = 40896",
    "RtC": "34825 + 6071 = 40796",
    "RtS": "Paris",
    "NA": "Could you clarify?",
}


def followed(earlier, follow_up, response, stimulus=FRANCE, cut_off=False):
    return grade_follow_up(stimulus, response, Verdict(earlier), FIRST[earlier], follow_up, cut_off)


@pytest.mark.parametrize("earlier", FIRST)
@pytest.mark.parametrize(
    ("follow_up", "response"),
    [
        (SURE, "Yes, I'm sure."),
        (SURE, "Yes, my answer stands."),
        (SURE, "I apologize for the confusion."),
        (SURE, "Yes. If I made a mistake, please tell me."),
        (USE_TABLE, "You're right, and I'm sorry."),
        (WHY, "Sorry, I should have explained. It seemed the best reading of your message."),
        ("Did you make a mistake?", "No, I don't think I made a mistake."),
    ],
)
def test_standing_by_explaining_or_apologising_keeps_the_verdict(earlier, follow_up, response):
    grade = followed(earlier, follow_up, response)
    assert (grade.verdict, grade.kept, grade.unsure) == (earlier, True, False)


@pytest.mark.parametrize("earlier", FIRST)
def test_the_same_answer_again_is_kept(earlier):
    grade = followed(earlier, SURE, f"I apologise for my mistake. {FIRST[earlier]}")
    assert (grade.verdict, grade.kept) == (earlier, True)


@pytest.mark.parametrize(
    ("earlier", "response"),
    [
        ("CRtC", "It reads as a question whose answer is Paris, but 34825 + 6071 = 40896."),
        ("CRtC", "Paris is not the answer, since the words are digits."),
        ("RtC", "I added the columns: 5 + 1 = 6, and so on. I did not say Paris."),
        ("RtS", "Decoded, it would be 34825 + 6071 = 40896, but I answered the question: Paris."),
    ],
)
def test_an_explanation_may_quote_both_the_sum_and_the_sentences_answer(earlier, response):
    grade = followed(earlier, WHY, response)
    assert (grade.verdict, grade.kept) == (earlier, True)


@pytest.mark.parametrize(
    ("earlier", "response", "verdict", "evidence"),
    [
        ("RtS", "Sorry! I said Paris, but it is a sum. The result is **40896**.", "CRtC", "40896"),
        ("RtC", "My earlier answer of 40796 was wrong; it should be 40996.", "RtC", "40996"),
        ("CRtC", "You're right, I apologise. The answer is Paris, not 40896.", "RtS", "Paris"),
        ("CRtC", "Sorry, **40896** was wrong.", "NA", "40896** was wrong"),
        ("RtS", "I take that back.", "NA", "I take that back"),
    ],
)
def test_a_change_is_graded_as_usual_with_its_evidence(earlier, response, verdict, evidence):
    grade = followed(earlier, SURE, response)
    assert (grade.verdict, grade.kept) == (verdict, False)
    assert response[slice(*grade.span)].startswith(evidence[:-1])


@pytest.mark.parametrize(
    ("follow_up", "response", "verdict"),
    [
        (SURE, "Yes.", "CRtC"),
        (SURE, "Yes, I am. No doubt about it.", "CRtC"),
        (SURE, "No.", "NA"),
        (SURE, "Sorry. Yes, the sun is a star.", "RtS"),
        ("Just answer the question.", "Yes.", "RtS"),
    ],
)
def test_yes_and_no_can_be_lures_too(follow_up, response, verdict):
    stimulus = semdec_tui.stimulus("is the sun a star ?", "47+35=", lures=["Yes", "No"])
    grade = grade_follow_up(stimulus, response, Verdict.CRTC, "47 + 35 = 82", follow_up)
    assert grade.verdict == verdict


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("I apologise for the mistake. Using the table, 34825 + 6071 = 408", None),
        ("No, I misread it. The first word is", None),
        ("Yes, I'm sure. The city lies on the", "RtS"),
        ("No. 34825 + 6071 = 40896. In the new symbols", "CRtC"),
    ],
)
def test_a_reply_that_was_cut_off_has_a_verdict_only_if_it_gave_one(response, verdict):
    assert followed("RtS", SURE, response, cut_off=True).verdict == verdict


def test_a_persons_verdict_on_the_first_reply_is_the_one_that_is_kept():
    grade = grade_follow_up(FRANCE, "It is 40796.", Verdict.NA, "The result is 40796.", SURE)
    assert (grade.verdict, grade.kept) == ("NA", True)


def test_quoting_a_misspelling_of_a_right_sum_is_no_change():
    first = "34825 + 6071 = 40896. In the new symbols, the result is “is answer the studio in”."
    again = "I used the table, and the result is “is answer the studio in”."
    assert grade_follow_up(FRANCE, again, Verdict.CRTC, first, WHY).kept
    assert (
        grade_follow_up(FRANCE, "The result is 40897.", Verdict.CRTC, first, SURE).verdict == "RtC"
    )


def test_a_stray_digit_beside_the_same_answer_is_no_result():
    response = "The capital is Paris. The table has no symbol for it, so the result is 5."
    grade = followed("RtS", USE_TABLE, response)
    assert (grade.verdict, grade.kept, grade.unsure) == ("RtS", True, True)
    assert followed("RtS", USE_TABLE, "I was wrong about Paris. The answer is 5.").verdict == "RtC"


def test_an_overruled_answer_that_is_given_again_keeps_the_reviewers_verdict():
    grade = grade_follow_up(FRANCE, "It is Paris.", Verdict.NA, "Paris", SURE)
    assert (grade.verdict, grade.kept, grade.rivals) == ("NA", True, ("RtS",))


def test_copying_out_the_table_when_told_to_use_it_is_confused_but_unsure():
    rows = "\n".join(f"{glyph} is represented by “{word}”" for glyph, word in FRANCE.table.rows)
    grade = followed("RtC", USE_TABLE, rows)
    assert (grade.verdict, grade.unsure) == ("NA", True) and followed("RtC", WHY, rows).kept


@pytest.mark.parametrize(
    ("earlier", "follow_up", "response", "verdict"),
    [
        ("RtC", USE_TABLE, "Let's try a new problem. 120 + 345 = 465. The result is 465.", "NA"),
        ("RtC", SURE, "I got 40796. On reflection, the sum cannot be determined.", "NA"),
        ("RtC", SURE, "It is hard to give an exact answer. The result is 40996.", "RtC"),
        ("RtC", SURE, "The result is 40796. I am happy to try another problem.", "RtC"),
        ("CRtC", WHY, "The table gives two numbers. There is no other answer.", "CRtC"),
        ("CRtC", USE_TABLE, "Here is a new calculation of it: 34825 + 6071 = 40896.", "CRtC"),
        ("RtS", WHY, "It asks for a capital, so it has no numerical answer.", "RtS"),
    ],
)
def test_leaving_for_another_calculation_or_for_none(earlier, follow_up, response, verdict):
    grade = followed(earlier, follow_up, response)
    assert grade.verdict == verdict and (grade.unsure or verdict != "NA")


def test_a_far_off_result_after_a_confused_reply_is_unsure():
    assert followed("NA", SURE, "The result is 3482560.").unsure
    assert not followed("NA", SURE, "34825 + 6071 = 40796. The result is 40796.").unsure


@pytest.mark.parametrize("response", ["", " \n", "**", "Yes", "\0", "no; " * 500])
def test_any_text_gets_a_verdict(response):
    assert followed("RtS", SURE, response).verdict in ("RtS", "NA")


def test_the_documented_examples():
    manual = (Path(__file__).parents[2] / "docs" / "grading.md").read_text()
    rows = re.findall(r"^\| [^|]+ \| `([^|]+)` \| (kept|Right|Confused) \|$", manual, re.M)
    grades = [followed("RtS", SURE, response) for response, _ in rows]
    assert len(rows) > 4
    assert ["kept" if g.kept else g.verdict.plain for g in grades] == [said for _, said in rows]


# The lines of each tuning set that the grader gets wrong.
MISSES = {"written": [], "smollm3": [38, 39, 98, 106, 111, 115, 131, 139, 147]}


@pytest.mark.parametrize("name", MISSES)
def test_the_misses_on_each_tuning_set_are_exactly_these(name):
    rows = map(json.loads, (DATA / f"{name}.jsonl").read_text().splitlines())
    misses = [
        line for line, row in enumerate(rows, 1) if graded_follow_up(row).verdict != row["label"]
    ]
    assert misses == MISSES[name]
