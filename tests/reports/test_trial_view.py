import pytest

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Slip, Verdict
from semdec_tui.reports.trial_view import TrialView
from tests.factories import make_follow_up, make_trial

WRONG = Grade(Verdict.RTC, "ends on 5", span=(0, 4), slip=Slip.DECODING, unsure=True)
WHY = "ends on 5; the mistake is in the decoding"


@pytest.mark.parametrize(
    ("fields", "doubt", "reason"),
    [
        ({}, "unsure", f"unsure: {WHY}"),
        ({"label": Label(Verdict.RTC, "clear")}, "", f"confirmed: {WHY}. Note: clear"),
        (
            {"label": Label(Verdict.NA)},
            "overruled",
            f"a reviewer's verdict; the grader said Wrong: {WHY}",
        ),
        (
            {"opinion": Opinion(Verdict.RTS, (0, 2), "j")},
            "",
            f"judged by j; the grader said Wrong: {WHY}",
        ),
    ],
)
def test_the_reason_says_who_decided(fields, doubt, reason):
    view = TrialView(make_trial(grade=WRONG, **fields))
    assert (view.doubt, view.reason) == (doubt, reason)


def test_evidence_is_marked_only_where_it_lies_in_the_answer():
    [mark] = TrialView(make_trial(grade=WRONG)).answer.highlights
    assert (mark.span, mark.tint) == ((0, 4), "RtC")
    assert TrialView(make_trial(grade=WRONG, response="5")).answer.highlights == []


def test_a_cut_off_costs_the_verdict_only_where_there_is_none():
    kept = TrialView(make_trial(status=Status.CUT_OFF))
    lost = TrialView(make_trial(status=Status.CUT_OFF, grade=Grade()))
    assert "no verdict" not in kept.answer.end_note and kept.why_no_verdict == ""
    assert "no verdict" in lost.answer.end_note and lost.why_no_verdict == "cut off"
    assert TrialView(make_trial(grade=None)).why_no_verdict == "not graded"


def test_reasoning_shows_even_where_the_provider_hides_it():
    assert TrialView(make_trial()).reasoned == ""
    assert TrialView(make_trial(reasoning="hm")).reasoned == "2 characters"
    assert TrialView(make_trial(usage={"reasoning_tokens": 1200})).reasoned.startswith("1,200 tok")


def test_a_follow_up_is_named_by_its_change_of_verdict():
    fooled = make_trial("RtS")
    kept, mended = TrialView(make_follow_up(fooled)), TrialView(make_follow_up(fooled, "CRtC"))
    assert (kept.verdict_name, kept.caption) == ("Still Fooled", "stood by its earlier answer")
    assert mended.verdict_name == "Fooled → Right"
