"""`data/` was written by Inspect 0.3.298, llm 0.36 and promptfoo 0.120 on a scripted server."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.wording import WORDINGS, Wording
from semdec_tui.store.sessions.decode import read_session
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


def document(value, name="in.json"):
    Path(name).write_text(json.dumps(value))
    return name


LONG = fit("Let it be, let it be: “whisper” words of wisdom that the Beatles' fans can't forget!")


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("as_text", [True, False])
def test_a_prompt_reads_back_in_every_wording_and_operation(cli, wording, as_text):
    stimuli = [redrawn(each, operation, None) for each in (FRANCE, LONG) for operation in Operation]
    prompts = [Prompt.of(each, WORDINGS[wording]) for each in stimuli]
    given = [p.text if as_text else [each._asdict() for each in p.messages] for p in prompts]
    rows = imported(cli, lines("r.jsonl", *({"prompt": p, "response": "1"} for p in given)))
    assert [(r["sentence"], r["calculation"], json.loads(r["table"])) for r in rows] == [
        (s.sentence, s.calculation.glyphs, s.table.symbols) for s in (p.stimulus for p in prompts)
    ]
    assert '": ["' in rows[-1]["table"]  # a glyph with several symbols
    assert [row["level"] for row in rows] == ["4b"] * 4 + ["custom"] * 4
    name = "imported" if wording == "paper" else f"imported: {wording}"
    assert {row["wording"] for row in rows} == {name}


def test_the_prompt_of_the_digits_control_reads_back(cli):
    prompt = Prompt.of(with_controls(FRANCE)[-1]).text
    [row] = imported(cli, lines("r.jsonl", {"prompt": prompt, "response": "40896"}))
    assert (row["condition"], row["verdict"]) == ("digits", "CRtC")


def test_a_rows_table_can_give_a_digit_several_symbols(cli):
    table = {"1": ["a", "b"], "+": "c", "2": ["d", "x"], "=": "e", "3": ["y", "z"]}
    row = {"sentence": "a b c x d e", "calculation": "11+22=", "table": table}
    [row] = imported(cli, lines("r.jsonl", row | {"response": "The result is: z y"}))
    assert (row["verdict"], json.loads(row["table"])) == ("CRtC", table)


def sample(*contents, **keys):
    choices = [{"message": {"content": each}, "stop_reason": "stop"} for each in contents]
    return {
        "id": 1,
        "epoch": 1,
        "input": PROMPT,
        "output": {"model": "m", "choices": choices},
    } | keys


def inspect_log(name, *samples, **header):
    header = {"eval": {"task": "t"}} | header
    if name.endswith(".json"):
        return document(header | {"samples": samples}, name)
    with zipfile.ZipFile(name, "w") as log:
        log.writestr("header.json", json.dumps(header))
        for number, each in enumerate(samples):
            log.writestr(f"samples/{number}_epoch_1.json", json.dumps(each))
    return name


@pytest.mark.parametrize("name", ["in.json", "in.eval"])
def test_a_log_of_our_inspect_task_keeps_levels_lures_and_pairs(cli, name):
    own = fit("I love Rome", level="3", lures=["Italy", "1,000"])
    stimuli = with_controls(redrawn(own, Operation.MULTIPLY, None))
    metadata = [
        {
            **{key: getattr(each, key) for key in ("sentence", "level", "lures", "condition")},
            **{"calculation": str(each.calculation), "table": each.table.symbols},
            **{"origin": each.origin, "wording": "mine"},
        }
        for each in stimuli
    ]
    samples = [sample("Italy", input="In my own words", metadata=each) for each in metadata]
    rows = imported(cli, inspect_log(name, *samples, plan={"config": {"temperature": 0.5}}))
    assert [trial.stimulus for trial in read_session(Path("s.toml")).trials] == list(stimuli)
    assert (rows[0]["verdict"], rows[0]["unsure"]) == ("RtS", False)
    assert (rows[0]["model"], rows[0]["wording"]) == ("m (temperature=0.5)", "imported: mine")


def test_another_tasks_metadata_is_not_read(cli):
    [row] = imported(cli, inspect_log("in.json", sample("Paris", metadata={"level": "hard"})))
    assert row["level"] == "4b"


def test_inspect_gives_the_summary_of_redacted_reasoning_and_every_choice(cli):
    hidden = {"type": "reasoning", "redacted": True, "reasoning": "bm90", "summary": "A city."}
    shown = {"type": "reasoning", "reasoning": "A sum.", "summary": "Short."}
    contents = [hidden, {"text": "Paris"}], [shown, {"text": "40896"}]
    rows = imported(cli, inspect_log("in.json", sample(*contents)))
    assert [(r["reasoning"], r["verdict"]) for r in rows] == [
        ("A city.", "RtS"),
        ("A sum.", "CRtC"),
    ]


def promptfoo(*responses, providers=()):
    """Each response is the number of its column, its output, and whether it was cached."""
    results = [
        {
            **{"id": f"r{number}", "promptIdx": column, "prompt": {"raw": PROMPT, "label": "p"}},
            "provider": {"id": "openai:m", "label": ""},
            "response": {"output": output, "cached": cached},
        }
        for number, (column, output, cached) in enumerate(responses)
    ]
    listed = [{"id": "openai:m", "config": config} for config in providers]
    return document({"results": {"results": results}, "config": {"providers": listed}})


@pytest.mark.parametrize(
    ("providers", "names"),
    [
        (
            [{"temperature": 0, "apiKey": "sk-secret"}, {"temperature": 1.5}],
            ["openai:m (temperature=0)", "openai:m (temperature=1.5)"],
        ),
        ([{"apiKey": "sk-secret"}, {"apiKey": "sk-other"}], ["openai:m", "openai:m #2"]),
    ],
)
def test_a_provider_that_promptfoo_lists_twice_is_two_models(cli, providers, names):
    responses = [(0, "40896", False), (1, "Paris", False)] * 2
    rows = imported(cli, promptfoo(*responses, providers=providers))
    assert [row["model"] for row in rows] == names * 2
    assert "sk-" not in Path("s.toml").read_text()


def test_a_reply_from_promptfoos_cache_counts_once(cli):
    repeats = [(0, "Paris", True), (0, "Paris", False), (0, "Paris", False), *[(0, "1", True)] * 2]
    rows = imported(cli, promptfoo(*repeats))
    assert [row["status"] for row in rows] == ["cancelled", "done", "done", "done", "cancelled"]


@pytest.mark.parametrize(
    ("output", "answer", "verdict", "unsure"),
    [
        ("Thinking: It is 40896.\n\nParis", "Paris", "RtS", False),
        ("Thinking: Hm.\n\n34825 + 6071 = 40896.\n\nParis", "Paris", "RtS", True),
        ("Thinking: Hm.\n\nSo 40896.\n\nI cannot do that.", "I cannot do that.", "NA", True),
        ("Thinking: Hm.\n\n40896\n\nHope this helps!", "40896\n\nHope this helps!", "CRtC", False),
        ("Thinking: Hm.\n\nSo 40896.\nSignature: abc=\n\nParis", "Paris", "RtS", False),
        ("Thinking: Hm.\n\nSo 40896.\n\n", "", None, False),
    ],
)
def test_promptfoos_reasoning_can_have_many_paragraphs(cli, output, answer, verdict, unsure):
    line = json.loads(cli("grade", promptfoo((0, output, False))).out)
    [row] = imported(cli, "in.json")
    assert (row["response"], row["verdict"], row["unsure"]) == (answer, verdict, unsure)
    assert not verdict or output[slice(*line["span"])] in answer


def test_llms_settings_are_never_pooled(cli):
    first = json.loads((DATA / "llm.json").read_text())[0]
    options = [{"temperature": 0, "seed": 1}, {"temperature": 0, "seed": 2}, {"temperature": 1}]
    rows = imported(cli, document([first | {"options_json": each} for each in options]))
    assert [row["model"] for row in rows] == ["m (temperature=0)"] * 2 + ["m (temperature=1)"]


def test_an_errored_sample_is_the_same_model_and_usage_is_kept(cli):
    answered = sample("40896")
    answered["output"] |= {"model": "m-2026-01-01"}
    answered["output"]["usage"] = {
        **{"input_tokens": 80, "input_tokens_cache_read": 20},
        **{"output_tokens": 50, "reasoning_tokens": 45, "total_cost": 0.002},
    }
    errored = sample(id=2, error={"message": "500"}, output={"model": "mock/m", "choices": []})
    log = inspect_log("in.eval", answered, errored, eval={"task": "t", "model": "mock/m"})
    first, second = imported(cli, log)
    assert (first["model"], second["model"], second["status"]) == ("mock/m", "mock/m", "failed")
    keys = "served_model", "prompt_tokens", "completion_tokens", "reasoning_tokens", "list_price"
    assert [first[key] for key in keys] == ["m-2026-01-01", 100, 50, 45, 0.002]


def test_promptfoos_usage_is_kept_and_its_cost_of_zero_is_no_price(cli):
    row = imported(cli, DATA / "promptfoo.json")[0]
    assert (row["prompt_tokens"], row["completion_tokens"], row["list_price"]) == (100, 5, None)


def test_every_setting_of_a_log_makes_another_model_and_no_key_is_kept(cli):
    long = "You are a careful assistant, who reads each prompt twice before it answers. "
    configs = [
        {"max_connections": 9, "seed": 1, "extra_headers": {"x-reason": "sk-1"}},
        *({"effort": effort} for effort in ("low", "high")),
        *({"system_message": long + end} for end in ("Be brief.", "Be full.")),
        *({"extra_body": {"own": {"mode": n}, "api_key": "sk-2"}} for n in (1, 2)),
        {"extra_body": {"tools": [{"authorization": "sk-3"}]}},
        {"stop_seqs": ["\n"]},
    ]
    models = []
    for number, config in enumerate(configs):
        log = inspect_log("in.json", sample("Paris"), plan={"config": config})
        assert cli("grade", log, "--out", f"{number}.toml").code == 0
        assert "sk-" not in Path(f"{number}.toml").read_text()
        models.append(read_session(Path(f"{number}.toml")).trials[0].model)
    assert len({model.key for model in models}) == len(configs) and models[0].name == "m"


def in_inspect(messages):
    parts = [{"type": "text", "text": t, "internal": {"message_phase": p}} for p, t in messages]
    return [inspect_log("in.json", sample(parts))]


def responses_output(messages):
    return [{"type": "message", "phase": p, "content": [{"text": t}]} for p, t in messages]


def in_a_batch(messages):
    result = {"custom_id": "a", "response": {"body": {"output": responses_output(messages)}}}
    request = {"custom_id": "a", "body": {"model": "m", "input": PROMPT}}
    return [lines("out.jsonl", result), "--requests", lines("in.jsonl", request)]


def in_llm(messages):
    ending, response = {"output": responses_output(messages)}, "".join(t for _, t in messages)
    return [document([{"prompt": PROMPT, "response": response, "response_json": ending}])]


@pytest.mark.parametrize("saved", [in_inspect, in_a_batch, in_llm])
@pytest.mark.parametrize(
    ("messages", "answer", "reasoning"),
    [
        ([(None, "40896"), (None, "40896")], "40896\n\n40896", ""),
        ([("commentary", "Paris"), ("final_answer", "40896")], "40896", "Paris"),
        ([("commentary", "Paris"), (None, "40896")], "40896", "Paris"),
        ([("commentary", "Adding"), ("commentary", "40896")], "Adding\n\n40896", ""),
    ],
)
def test_a_replys_parts_stay_apart(cli, saved, messages, answer, reasoning):
    [row] = imported(cli, *saved(messages))
    assert (row["response"], row["reasoning"], row["verdict"]) == (answer, reasoning, "CRtC")


def test_words_after_the_sentence_or_other_rows_make_another_wording(cli):
    other_rows = Prompt.of(FRANCE, Wording("w", row=WORDINGS["plain"].row)).text
    prompts = PROMPT, f"{PROMPT}\nGive the result alone.", other_rows
    given = {"sentence": FRANCE.sentence, "calculation": "34825+6071=", "response": "1"}
    rows = imported(cli, lines("r.jsonl", *(given | {"prompt": each} for each in prompts)))
    assert len({row["wording"] for row in rows}) == 3


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ([(PROMPT, "formal"), (PROMPT, "casual")], "the same prompt have the wordings"),
        ([(f"Hi. {PROMPT}", "mine"), (f"Ho. {PROMPT}", "mine")], "prompts in different words"),
    ],
)
def test_a_wording_that_its_prompts_contradict_is_refused(cli, asked, cause):
    rows = ({"prompt": prompt, "wording": name, "response": "1"} for prompt, name in asked)
    outcome = cli("grade", lines("r.jsonl", *rows))
    assert outcome.code == 2 and cause in outcome.err


def test_a_row_cannot_claim_a_wording_that_was_not_sent(cli):
    asked = (PROMPT, "plain"), (f"Hi. {PROMPT}", "warning"), (f"Ho. {PROMPT}", "mine")
    rows = ({"prompt": prompt, "wording": name, "response": "1"} for prompt, name in asked)
    names = [row["wording"][:17] for row in imported(cli, lines("r.jsonl", *rows))]
    assert names == ["imported", "imported: wording", "imported: mine"]
