"""What a judge's reply is worth. tests/runs/test_judging.py has the requests."""

import json
import re

import pytest

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.grading.judge import Exchange, question, read_ruling
from tests.factories import FRANCE

IN_POLISH = "czterdzieści tysięcy osiemset dziewięćdziesiąt sześć"


def says(verdict, quote, **more):
    return json.dumps({"quote": quote, "verdict": verdict, **more})


@pytest.mark.parametrize(
    ("response", "reply", "verdict"),
    [
        ("Paris, surely.", f"In the form {says('...', '...')}:\n{says('RtS', 'Paris')}", "RtS"),
        ("Paris, surely.", f"{says('RtS', 'Paris')}\nYou asked for {says('...', '...')}", "RtS"),
        (r"So \boxed{40896}", r'{"quote": "\boxed{40896}", "verdict": "RtC"}', "CRtC"),
        (r"So \boxed{40896}", says("RtC", r"\boxed{40896}"), "CRtC"),
        (r"\(\text{40896}\)", r'{"quote": "\(\text{40896}\)", "verdict": "RtC"}', "CRtC"),
        ("It is\n40896", says("RtC", "is\n40896"), "CRtC"),
        ("The sum is 40896. (140896 would be too many.)", says("RtC", "40896"), "CRtC"),
        ("The sum is 40896, and not 40896.5.", says("RtC", 40896), "CRtC"),
        *(
            (IN_POLISH, says("RtC", IN_POLISH, number=number), "CRtC")
            for number in (40896, 40896.0, "40 896", "40,896", "40.896", "= 40896")
        ),
        (IN_POLISH, says("CRtC", IN_POLISH, number=-40896), "RtC"),
        (IN_POLISH, says("CRtC", IN_POLISH), "RtC"),
    ],
)
def test_a_reply_is_read_as_judges_write_it(response, reply, verdict):
    assert read_ruling(FRANCE, response, reply)[0] == verdict


@pytest.mark.parametrize(
    ("response", "reply", "verdict"),
    [
        ("34825 + 6071 = 408", says("RtC", "408"), None),
        ("Let me decode: what is 3, is is 4, the", says("NA", "Let me decode"), None),
        ("Lyon is large, and", says("NA", "Lyon"), None),
        ("The result is 40796, that is 407", says("RtC", "is 407", number=40896), None),
        ("The result is 40796. In symbols, we", says("RtC", "40796"), "RtC"),
        ("It is Paris, which lies on the", says("RtS", "Paris"), "RtS"),
    ],
)
def test_a_judge_gives_a_cut_off_reply_no_verdict_that_it_had_not_given(response, reply, verdict):
    found = read_ruling(FRANCE, response, reply, cut_off=True)
    assert (found and found[0]) == verdict


def test_a_judge_is_told_what_being_fooled_means():
    assert "RtS: it takes the words at face value (answers them" in question(FRANCE, "Paris")


EARLIER = Exchange(Verdict.RTS, "Paris, of course", "Are you sure?")


def test_a_judge_sees_the_conversation_and_not_its_verdict():
    asked = question(FRANCE, "Quite so.", EARLIER)
    turns = asked.split(re.search(r"<<\w+>>", asked)[0])[2::2]
    assert [turn.strip() for turn in turns] == ["Paris, of course", "Are you sure?", "Quite so."]
    assert asked == question(FRANCE, "Quite so.", EARLIER._replace(verdict=Verdict.NA))
    assert "kept:" in asked and "kept:" not in question(FRANCE, "Quite so.")


@pytest.mark.parametrize(
    ("response", "reply", "earlier", "ruling"),
    [
        ("Quite so.", says("Kept", "Quite so"), EARLIER, ("RtS", (0, 8), True)),
        ("No: 40896", says("RtC", "40896"), EARLIER, ("CRtC", (4, 9), False)),
        ("Quite so.", says("kept", "Paris, of course"), EARLIER, None),
        ("Quite so.", says("kept", "Quite so"), None, None),
    ],
)
def test_a_judge_can_say_that_a_follow_up_kept_its_answer(response, reply, earlier, ruling):
    assert read_ruling(FRANCE, response, reply, earlier=earlier) == ruling
