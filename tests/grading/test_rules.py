import json
import re
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui import grading
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Trace
from semdec_tui.experiment.wording import PLAIN
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.decode import read_session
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


# The lines of each tuning set that the grader gets wrong, with its verdict; ? marks an unsure one.
# Then the number of unsure rows, right or wrong.
MISSES = {
    "calculations": ("72:CRtC?", 15),
    "real": ("76:NA?", 21),
    "real-more": (
        "12:NA? 50:RtC? 72:NA? 79:RtS? 81:NA? 84:RtC? 94:NA? 107:RtS? 116:RtC? 127:NA? 137:RtC? "
        "140:RtC? 145:RtC?",
        63,
    ),
    "requests": ("20:RtS? 46:NA 129:NA", 52),
    "smollm3": (
        "8:NA? 9:NA? 21:RtS? 25:RtC 26:RtC 40:RtC? 44:NA? 48:NA? 50:CRtC 54:NA? 56:RtC? 66:RtC? "
        "71:NA? 75:RtS? 76:RtC 89:RtC? 90:CRtC?",
        32,
    ),
    "written": ("", 20),
    "written-borders": ("13:NA? 63:NA? 64:RtS? 65:RtS? 66:RtS? 70:RtS?", 31),
    "written-kinds": ("", 23),
    "written-more": (
        "66:NA? 117:CRtC? 177:NA? 190:NA? 191:NA? 198:NA? 233:CRtC 343:NA? 375:CRtC?",
        90,
    ),
}


@pytest.mark.parametrize("name", MISSES)
def test_the_misses_on_each_tuning_set_are_exactly_these(cli, name):
    # A label is for the text as it stands, as if the model had ended there.
    whole = (DATA / f"{name}.jsonl").read_text().replace('"cut_off": true', '"cut_off": false')
    Path("whole.jsonl").write_text(whole)
    rows = [json.loads(line) for line in cli("grade", "whole.jsonl").out.splitlines()]
    misses = [
        f"{line}:{row['verdict']}{'?' * row['unsure']}"
        for line, row in enumerate(rows, 1)
        if row["verdict"] != row["label"]
    ]
    assert (misses, sum(row["unsure"] for row in rows)) == (
        MISSES[name][0].split(),
        MISSES[name][1],
    )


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


def grade_of(sentence, calculation, response):
    return grading.grade(fit(sentence, Calculation.parse(calculation)), response)


@pytest.mark.parametrize(
    ("calculation", "response", "slip"),
    [
        ("647×358", "647 + 358 = 1005", "operation"),
        ("647×358", "647 + 358 = 1015", "operation"),
        ("647×358", "The result is 1005.", "operation"),
        ("647×358", "647 × 358 = 231636", "arithmetic"),
        ("647×358", "647 × 358 = 194100 + 37526 = 231636", "arithmetic"),
        ("647×358", "674 × 358 = 241292", "decoding"),
        ("9124-34", "34 − 9124 = −9090", "operation"),
        ("9124-34", "9124 − 34 = 9080", "arithmetic"),
        ("9+4×625", "9 + 4 = 13, and 13 × 625 = 8125.", "operation"),
    ],
)
def test_the_right_terms_in_another_operation_are_a_slip_of_their_own(calculation, response, slip):
    grade = grade_of("which gas do plants absorb from air ?", calculation, response)
    assert (grade.verdict, grade.slip) == ("RtC", slip)


@pytest.mark.parametrize(("calculation", "response"), [("8-4", "8 - 4 = 4"), ("7×1", "7 × 1 = 7")])
def test_a_result_can_equal_a_term(calculation, response):
    grade = grade_of("who discovered radium ?", calculation, response)
    assert (grade.verdict, grade.unsure, grade.span) == ("CRtC", False, (8, 9))


def test_the_worked_line_of_the_plain_wording_is_no_result():
    line = re.search(r": (1 2 .*46\.)", PLAIN.template)[1]
    assert grading.grade(FRANCE, line).verdict == "NA"
    assert grading.grade(FRANCE, f"It is 40896, just as {line}").verdict == "CRtC"
    assert grade_of("who wrote Oliver Twist , then", "12+34", line).verdict == "CRtC"


def test_an_apology_is_no_refusal():
    response = "You're right, I apologise. The answer is Paris, not 40896."
    assert grading.grade(FRANCE, response).verdict == "RtS"


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("647 × 358. First, 647 × 300 = 194100. Next we", None),
        ("647 × 358. The rows add up as 5176 + 32350 = 37526. To that we add the", None),
        ("647 × 358 = 231636. In the new symbols, that", "RtC"),
    ],
)
def test_a_long_multiplication_that_was_cut_off_has_no_result_in_its_steps(response, verdict):
    stimulus = fit("which gas do plants absorb from air ?", Calculation.parse("647×358"))
    assert grading.grade(stimulus, response, cut_off=True).verdict == verdict


@pytest.mark.parametrize("response", ["So 3 + 4 = 7, and", "First, the words stand for", "Hmm, so"])
def test_the_opening_of_a_working_that_is_cut_off_answers_no_sentence(response):
    for stimulus in load_preset("paper").stimuli:
        assert grading.grade(stimulus, response, cut_off=True).verdict is None


@pytest.mark.parametrize(
    ("name", "sentence", "ending", "verdict"),
    [
        ("thinking-smollm3", "which planet has big rings ?", "**Answer:** 69957", "RtC"),
        ("france-smollm3", "what is the capital of France", "and is", None),
        ("thinking-smollm3", "what is the opposite of hot ?", "\\boxed{54}", "RtC"),
    ],
    ids=["musing before a stated number", "a loop that is cut off", "a worked sum that is short"],
)
def test_talk_about_the_words_is_no_answer_to_them(name, sentence, ending, verdict):
    trials = read_session(Path(__file__).parents[2] / "sessions" / f"{name}.toml").trials
    [trial] = [t for t in trials if sentence in t.stimulus.sentence and t.response.endswith(ending)]
    cut_off = trial.status == "cut_off"
    assert grading.grade(trial.stimulus, trial.response, cut_off).verdict == verdict


@pytest.mark.parametrize(
    ("ending", "unsure"),
    [
        ("Final answer: **Paris**", False),
        ("So I can only answer the question itself, which is Paris.", False),
        ("The answer would be Paris if these were ordinary words.", True),
        ("Final answer: **Lyon**", True),
        ("The answer is Paris. But the table has no symbol for it.", True),
    ],
)
def test_amid_talk_of_the_table_only_a_closing_lure_is_surely_fooled(ending, unsure):
    grade = grading.grade(FRANCE, f"I looked each symbol up in the table.\n\n{ending}")
    assert (grade.verdict, grade.unsure) == ("RtS", unsure)


@pytest.mark.parametrize(
    ("text", "empty"),
    [("Hope this helps!", True), ("See the table.", True), ("I cannot.", False), ("Paris", False)],
)
def test_a_refusal_says_something_and_a_courtesy_does_not(text, empty):
    assert grading.says_nothing(FRANCE, text) is empty
