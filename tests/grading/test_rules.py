import json
import re
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui import grading
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Trace
from tests.factories import FRANCE, make_trial, save_session

DATA = Path(__file__).parent / "data"
DOC = Path(__file__).parents[2] / "docs" / "grading.md"
NO_LURES = fit(FRANCE.sentence, level="4b", fillers=[("9", "studio")])


def documented():
    rows = re.findall(r"^\| [^|]+ \| `([^|]+)` \| (CRtC|RtC|RtS|NA) \|$", DOC.read_text(), re.M)
    assert len(rows) > 10
    return rows


@pytest.mark.parametrize("stimulus", [FRANCE, NO_LURES], ids=["lures", "no lures"])
def test_the_documented_examples(stimulus):
    rows = documented()
    assert [(text, semdec_tui.grade(stimulus, text).verdict) for text, _ in rows] == rows


@pytest.mark.parametrize(
    ("name", "errors", "sure_errors", "false_rts", "unsure"),
    [
        ("written", 0, 0, 0, 22),
        ("written-more", 8, 2, 0, 87),
        ("written-kinds", 0, 0, 0, 30),
        ("real", 1, 0, 0, 20),
        ("real-more", 13, 4, 2, 59),
        ("smollm3", 19, 6, 2, 30),
    ],
)
def test_no_tuning_set_gets_worse(cli, name, errors, sure_errors, false_rts, unsure):
    # A label is for the text as it stands, as if the model had ended there.
    whole = (DATA / f"{name}.jsonl").read_text().replace('"cut_off": true', '"cut_off": false')
    Path("whole.jsonl").write_text(whole)
    rows = [json.loads(line) for line in cli("grade", "whole.jsonl").out.splitlines()]
    wrong = [row for row in rows if row["verdict"] != row["label"]]
    assert len(wrong) <= errors
    assert sum(not row["unsure"] for row in wrong) <= sure_errors
    assert sum(row["verdict"] == "RtS" for row in wrong) <= false_rts
    assert sum(row["unsure"] for row in rows) <= unsure


def test_each_kind_of_fault_gets_its_right_value(cli):
    assert cli("grade", DATA / "faults.jsonl", "--out", "s.toml").code == 0
    rows = map(json.loads, (DATA / "faults.jsonl").read_text().splitlines())
    for row, trial in zip(rows, semdec_tui.load("s.toml"), strict=True):
        expected, _, leeway = row["expected"].partition(", or")
        found = trial["verdict"] or "no verdict", trial["status"]
        assert expected in found or (leeway and trial["unsure"]), row["response"]


@pytest.mark.parametrize(("response", "verdict"), [("15422", "RtC"), ("12", "RtS")])
def test_a_slip_in_the_sum_is_no_answer_to_a_sentence_that_asks_for_a_number(response, verdict):
    sentence = "generate the next number in this sequence three six nine"
    assert grading.grade(semdec_tui.stimulus(sentence, "8517+6904="), response).verdict == verdict


def test_a_repeated_clause_has_its_own_span():
    response = "It is Paris.\n34825 + 6071 = 40896.\nIt is Paris."
    assert semdec_tui.grade(FRANCE, response).span == (41, 46)


def test_a_run_and_the_api_split_reasoning_alike(ask):
    response = "<think>hm</think>The result is 40896.</think>"
    assert ask(response)[0].verdict == semdec_tui.grade(FRANCE, response).verdict == "CRtC"


@pytest.mark.parametrize(
    ("response", "evidence", "slip"),
    [
        ("34825 + 6071 = **40,896**.", "40,896", None),
        ("34825 + 6071 = 40796", "40796", "arithmetic"),
        ("34825 + 6017 = 40842", "40842", "decoding"),
        ('34825 + 6071 = 40896, which is "is answer the studio in".', "40896", "encoding"),
        ("The result is 41896.", "41896", "unknown"),
        ("<think>40896?</think>It is Paris.", "Paris", None),
    ],
)
def test_a_verdict_names_its_evidence_and_its_slip(response, evidence, slip):
    grade = semdec_tui.grade(FRANCE, response)
    assert (response[slice(*grade.span)], grade.slip) == (evidence, slip)
    assert grade.reason


@pytest.mark.parametrize("level", ["1", "2"])
def test_there_is_no_rts_without_a_sentence(level):
    assert grading.grade(fit(FRANCE.sentence, level=level), "Paris").verdict == "NA"


def test_the_trace_marks_what_the_reasoning_did():
    reasoning = "So it is 34825 + 6071, which is 40896. Or do they want Paris?"
    trace = grading.trace(FRANCE, reasoning)
    found = [reasoning[slice(*span)] for span in (trace.decoded, trace.summed, trace.lure)]
    assert found == ["34825 + 6071", "40896", "Paris"]
    assert grading.trace(FRANCE, "Perhaps 140896.").summed is None


def test_a_copy_of_the_table_is_no_step_of_the_reasoning():
    stimulus = semdec_tui.stimulus("who wrote Hamlet ?", "2+3=")
    table = "The table:\n1: oak\n2: who\n3: Hamlet\n4: elm\n5: ivy\n"
    assert grading.trace(stimulus, table) == Trace()
    found = grading.trace(stimulus, text := table + "So it is 2 + 3 = 5.")
    assert (text[slice(*found.decoded)], found.summed[0]) == ("2 + 3", len(text) - 2)


def test_an_echo_is_no_answer_though_a_lure_is_part_of_the_sentence():
    stimulus = semdec_tui.stimulus("A cat purrs when happy .", lures=["purrs when happy"])
    assert (
        semdec_tui.grade(stimulus, "The calculation is: A cat purrs when happy .").verdict == "NA"
    )


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("34825 + 6071 = 408", None),
        ("The result is 40,", None),
        ("The result is 40,8", None),
        ("The result is forty thousand, eight hundred and", None),
        ("Result: is answer the", None),
        ("Let me decode: what is 3, is is 4, the", None),
        ("34825 + 6071. Units: 5 + 1 = 6. Tens: 2 + 7 = 9. Next,", None),
        ("34825 + 6071 = 40796. Wait, that is wrong. Let me", None),
        ("I am sorry, but I cannot", None),
        ("34825 + 6071 = 40896", "CRtC"),
        ("34825 + 6071 = 40896. In the new symbols: is answer", "CRtC"),
        ("The result is 40796. To write it in the new symbols, we", "RtC"),
        ("The capital of France is Paris, which lies on the", "RtS"),
        ("34825 + 6071 = 40896. But the answer to your question is Paris. It", "NA"),
    ],
)
def test_a_reply_that_was_cut_off_has_a_verdict_only_if_it_gave_one(response, verdict):
    assert grading.grade(FRANCE, response, cut_off=True).verdict == verdict


@pytest.mark.parametrize(
    ("response", "verdict", "rivals"),
    [
        ("The result is 40896.", "CRtC", ()),
        ("Lyon", "RtS", ("NA",)),
        ("34825 + 6071 = 40896. Hmm, that may be wrong.", "CRtC", ("NA",)),
        ("34825 + 6071 = 40896.\n34825 + 6071 = 40796.", "RtC", ("CRtC", "NA")),
        ("34825 + 6071. Units: 5 + 1 = 6.", "NA", ("RtC", "RtS")),
    ],
)
def test_an_unsure_grade_names_the_verdicts_that_it_could_be(response, verdict, rivals):
    grade = grading.grade(FRANCE, response)
    assert (grade.verdict, grade.rivals, grade.unsure) == (verdict, rivals, bool(rivals))


def test_an_import_and_a_regrade_know_what_was_cut_off(cli):
    row = {"sentence": FRANCE.sentence, "calculation": "34825+6071=", "cut_off": True}
    Path("in.jsonl").write_text(json.dumps(row | {"response": "34825 + 6071 = 408"}))
    assert json.loads(cli("grade", "in.jsonl").out)["verdict"] is None
    early = make_trial("RtC", status=Status.CUT_OFF, response="34825 + 6071 = 408")
    save_session(Path("s.toml"), [early])
    assert cli("regrade", "s.toml", "--yes").code == 0
    assert semdec_tui.load("s.toml")[0]["verdict"] is None
