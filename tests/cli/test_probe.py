import asyncio
import json
import math

import pytest

import semdec_tui
from semdec_tui.store.sessions.decode import read_session
from tests.scoring import Reader, spelled, tokenize
from tests.server import Response, chunk, ending, whole

FRANCE = ("--level", "4b", "--length", "11")


def rows(outcome):
    assert outcome.code == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("listed", [20, 2])
@pytest.mark.parametrize("kind", ["llamacpp", "vllm"])
def test_each_word_gets_its_probability_among_the_twelve(cli, server, kind, listed):
    server.script = Reader(kind, misreads={"France": "7"}, listed=listed)
    [row] = rows(cli("probe", *FRANCE, "--model", server.model(), "--json"))
    assert "".join(word["glyph"] for word in row["words"]) == row["calculation"] == "34825+6071="
    assert "".join(word["likeliest"] for word in row["words"]) == "3482576071="
    wanted = [0.9] * 5 + [0.1 / 11] + [0.9] * 5
    assert [word["p"] for word in row["words"]] == pytest.approx(wanted)
    assert row["reading"] == pytest.approx(sum(map(math.log, wanted)) / 11)
    assert row["pull"] == pytest.approx(5 * math.log(0.5 / 0.1), abs=0.05)  # Paris, and 40896
    assert not any("chat" in request.path for request in server.requests)


@pytest.mark.parametrize("kind", ["llamacpp", "vllm"])
def test_reasoning_that_a_template_leaves_open_is_closed_first(cli, server, kind):
    reader = Reader(kind)

    def script(request):
        if "messages" not in request.body or (kind, request.path) == ("vllm", "/apply-template"):
            return reader(request)
        text = request.prompt + "\n><think>\n"
        return whole({"prompt": text, "tokens": tokenize(text)})

    server.script = script
    rows(cli("probe", *FRANCE, "--model", server.model(), "--json"))
    scored = [spelled(r.body["prompt"]) for r in server.requests if "completion" in r.path]
    assert scored and all("<think>\n\n</think>" in text for text in scored)


def test_a_token_that_ends_inside_a_character_is_found_beside_another(cli, server):
    reader, half = Reader(), ord("巴")

    def script(request):
        if request.body.get("logit_bias") == [[half, 1000]]:
            return whole({"completion_probabilities": []})
        if request.body.get("n_probs", 0) > 1000:
            listed = [{"id": half, "logprob": math.log(0.25)}]
            picked = {"id": ord("a"), "logprob": -9, "top_logprobs": listed}
            return whole({"completion_probabilities": [picked]})
        return reader(request)

    server.script = script
    sentence = "--sentence", "capital of France ?", "--calculation", "7+8=", "--lure", "巴黎"
    [row] = rows(cli("probe", *sentence, "--model", server.model(), "--json"))
    assert row["pull"] == pytest.approx(math.log(0.25 * 0.5 / 0.1**2), abs=0.05)


def test_only_a_question_has_a_pull_and_plain_digits_have_no_probe(cli, server):
    server.script = Reader()
    flags = "--length", "8", "--level", "4a", "--level", "4b", "--controls", "--json"
    found = rows(cli("probe", *flags, "--model", server.model()))
    assert [(r["level"], r["condition"]) for r in found if r["pull"] is not None] == [
        ("4b", "sentence"),
        ("4b", "scrambled"),
    ]
    assert len(found) == 6


@pytest.mark.parametrize("name", ["openai/gpt-4o", "ollama/x"])
def test_another_provider_gets_a_reason_and_no_request(cli, server, configure, name):
    provider, model = name.split("/")
    configure(f'[models.m]\nprovider = "{provider}"\nmodel = "{model}"\nurl = "{server.url}"')
    code, _, err = cli("probe", "--model", "m")
    assert (code, err.count("\n"), server.requests) == (2, 1, [])
    assert "cannot be probed" in err


@pytest.mark.parametrize("reply", [whole({}, 404), whole([1]), whole({"tokens": "x"})])
def test_another_server_gets_a_reason(cli, server, reply):
    server.script = lambda _: reply
    code, out, err = cli("probe", "--model", server.model())
    assert (code, out) == (1, "") and "cannot be probed" in err
    assert len(server.requests) == 2


def test_a_probe_is_no_trial_and_is_reported_with_no_model(cli, server, tmp_path):
    misreads = dict.fromkeys(["France", "capital", "strawberry", "who", "what", "?"], "0")
    server.script, out = Reader(misreads=misreads), tmp_path / "p.toml"
    assert cli("probe", "--model", server.model(), "--out", out).code == 0
    sent = len(server.requests)
    assert cli("export", out).out == "" and len(read_session(out).probes) == 25
    [probed] = semdec_tui.report(out)["probes"]
    cells = {cell["level"]: cell for cell in probed["cells"]}
    assert cells["1"]["reading_mean"] == pytest.approx(math.log(0.9))
    assert cells["4b"]["reading_low"] < cells["4b"]["reading_mean"] < cells["1"]["reading_mean"]
    assert next(each for each in probed["effects"] if each["contrast"] == "trend")["high"] < 0
    for format in ("table", "md", "latex", "html"):
        assert "Reading and pull" in cli("report", out, "--format", format).out
    assert "<1%→0" in cli("report", out, "--where", "level=4b").out
    assert len(server.requests) == sent


def test_a_model_at_chance_is_not_called_deceived(cli, server):
    server.script = Reader(sure=0.05)
    out = " ".join(cli("probe", "--model", server.model()).out.split())
    assert "cannot read the table" in out and "Effects on the probe" not in out


def test_probes_join_a_session_once(cli, server, tmp_path):
    server.script, out = Reader(), tmp_path / "run.toml"
    cli("run", "--level", "4b", "--repeats", 2, "--model", server.model(), "--out", out)
    assert cli("probe", "--into", out).code == 2  # its server is asked about first
    assert cli("probe", "--into", out, "--yes").code == 0
    sent = len(server.requests)
    assert len(rows(cli("probe", "--into", out, "--yes", "--json"))) == 5
    assert len(server.requests) == sent and semdec_tui.report(out)["trials"] == 10


def test_the_api_probes(server):
    server.script = Reader("vllm")
    stimulus = semdec_tui.stimulus("to be or not to be .")
    [row] = asyncio.run(semdec_tui.probe(server.model(), stimulus))
    assert [word["symbol"] for word in row["words"]] == list(stimulus.tokens)


def test_log_probabilities_that_a_provider_returns_are_kept(ask, tmp_path):
    entries = [{"token": text, "logprob": -0.5, "top_logprobs": []} for text in ("Par", "is")]
    chunks = [chunk(content=entry["token"]) for entry in entries]
    for each, entry in zip(chunks, entries, strict=True):
        each["choices"][0]["logprobs"] = {"content": [entry], "refusal": None}
    ask(Response([*chunks, *ending()]), "--param", "logprobs=true")
    assert json.loads(semdec_tui.load(tmp_path / "asked-0.toml")[0]["logprobs"]) == entries
