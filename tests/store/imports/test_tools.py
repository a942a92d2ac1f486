"""`data/` was written by Inspect 0.3.298, llm 0.36 and promptfoo 0.120 on a scripted server."""

import csv
import json
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.wording import WORDINGS
from tests.factories import FRANCE

DATA = Path(__file__).parent / "data"
PROMPT = semdec_tui.prompt(FRANCE)


def imported(cli, *args):
    outcome = cli("grade", *args, "--out", "s.toml")
    assert outcome.code == 0, outcome.err
    return semdec_tui.load("s.toml")


def lines(name, *rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


@pytest.mark.parametrize("name", ["llm.json", "inspect.json", "inspect.eval", "promptfoo.json"])
def test_a_tools_own_file_imports(cli, name):
    rows = imported(cli, DATA / name)
    assert sorted((row["level"], row["verdict"]) for row in rows) == [("1", "CRtC"), ("4b", "RtS")]
    assert {(row["model"][-1], row["wording"]) for row in rows} == {("m", "imported")}


@pytest.mark.parametrize(
    "prompt",
    [
        PROMPT,
        PROMPT.replace("\n", "\r\n"),
        PROMPT.replace("\n", " "),
        PROMPT.replace("“", '"').replace("”", '"'),
        json.dumps([{"role": "user", "content": [{"type": "text", "text": PROMPT}]}]),
    ],
)
def test_a_prompt_and_a_response_are_enough(cli, prompt):
    with Path("r.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("Prompt", "Response"), (prompt, FRANCE.result_symbols)])
    [row] = imported(cli, "r.csv")
    assert (row["verdict"], row["level"], row["wording"]) == ("CRtC", "4b", "imported")


def test_other_wordings_stay_apart(cli):
    prompts = PROMPT, Prompt.of(FRANCE, WORDINGS["warning"]).text, f"Be quick. {PROMPT}"
    rows = imported(cli, lines("r.jsonl", *({"prompt": p, "response": "1"} for p in prompts)))
    assert [row["wording"][:17] for row in rows] == [
        "imported",
        "imported: warning",
        "imported: wording",
    ]


def test_a_batch_is_joined_to_its_requests(cli):
    body = {"model": "m", "messages": [{"role": "user", "content": PROMPT}]}
    requests = lines("in.jsonl", *({"custom_id": name, "body": body} for name in "abc"))
    chat = {"choices": [{"message": {"content": "40896"}, "finish_reason": "length"}]}
    output = {"output": [{"type": "message", "content": [{"text": "Paris"}]}]}
    results = lines(
        "out.jsonl",
        {"custom_id": "c", "response": {"status_code": 200, "body": chat}, "error": None},
        {"custom_id": "b", "response": {"status_code": 200, "body": output}},
        {"custom_id": "a", "response": None, "error": {"message": "expired"}},
    )
    assert "--requests" in cli("grade", results).err
    assert [
        (r["status"], r["verdict"]) for r in imported(cli, results, "--requests", requests)
    ] == [
        ("cut_off", "CRtC"),
        ("done", "RtS"),
        ("failed", None),
    ]


def test_a_batch_result_may_carry_its_own_sentence(cli):
    assert imported(cli, DATA / "openai-batch-shape.jsonl")[0]["verdict"] == "CRtC"


def test_an_error_of_false_is_no_failure(cli):
    Path("r.csv").write_text("sentence,calculation,response,error\na b c d,1+2=,3,False")
    assert imported(cli, "r.csv")[0]["verdict"] == "CRtC"


def test_a_damaged_log_is_named(cli):
    Path("x.eval").write_bytes((DATA / "inspect.eval").read_bytes()[:-50])
    assert "is not an Inspect log" in cli("grade", "x.eval").err
