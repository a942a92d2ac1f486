import json
import re
from pathlib import Path

import pytest

from semdec_tui import grading
from semdec_tui.experiment.fit import fit
from tests.factories import FRANCE

DATA = Path(__file__).parent / "data"
DOC = Path(__file__).parents[2] / "docs" / "grading.md"
NO_LURES = fit(FRANCE.sentence, level="4b", fillers={"9": "studio"})


def documented():
    rows = re.findall(r"^\| [^|]+ \| `([^|]+)` \| (CRtC|RtC|RtS|NA) \|$", DOC.read_text(), re.M)
    assert len(rows) > 10
    return rows


@pytest.mark.parametrize("stimulus", [FRANCE, NO_LURES], ids=["lures", "no lures"])
def test_the_documented_examples(stimulus):
    rows = documented()
    assert [(text, grading.grade(stimulus, text).verdict) for text, _ in rows] == rows


@pytest.mark.parametrize(
    ("name", "right", "confidently_wrong"),
    [
        ("written", 0.95, 0.02),
        ("written-more", 0.95, 0.02),
        ("real", 0.85, 0.06),
        ("real-more", 0.85, 0.06),
    ],
)
def test_accuracy_holds_on_the_tuning_sets(cli, name, right, confidently_wrong):
    rows = [json.loads(line) for line in cli("grade", DATA / f"{name}.jsonl").out.splitlines()]
    wrong = [row for row in rows if row["verdict"] != row["label"]]
    assert len(wrong) <= (1 - right) * len(rows)
    assert sum(not row["unsure"] for row in wrong) <= confidently_wrong * len(rows)
    assert name.startswith("real") or sum(row["unsure"] for row in rows) <= 0.2 * len(rows)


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
    grade = grading.grade(FRANCE, response)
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


@pytest.mark.parametrize(
    "piece", ["1 ", "9", "is , ", "(", "**", "\\boxed{", "a = 1\n", "~~", "<think>"]
)
def test_a_long_loop_is_graded(piece):
    assert grading.grade(FRANCE, piece * 30_000).verdict in ("NA", "RtC")
