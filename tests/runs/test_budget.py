"""A budget is a promise. The server here keeps its own account of what it would bill."""

import json
import shlex
import signal
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.stats.spending import Spending
from semdec_tui.store.sessions.decode import read_session
from tests.server import DROP, HANG, Response, chunk, wait_until, whole

TOKENS = {"prompt_tokens": 200, "completion_tokens": 4000}  # $0.25 at the price below


def billed(text="40896", **usage):
    return Response([chunk("stop", content=text) | {"usage": usage}])


@pytest.fixture
def run(cli, server, configure):
    configure(f'[models.m]\nurl = "{server.url}"\nprice = {{ input = 10, output = 62 }}')

    def run(script, *flags, model="m", budget=1):
        server.script = script if callable(script) else lambda _: script
        return cli("run", "--model", model, "--budget", budget, "--out", "s.toml", "--yes", *flags)

    return run


@pytest.mark.parametrize(
    "reply",
    [
        Response([chunk(content="4"), DROP]),
        Response([chunk(content="4"), HANG]),
        Response([chunk("stop", content="40896")]),
        billed(prompt_tokens=0, completion_tokens=0, cost=0),
    ],
    ids=["dropped", "timed out", "no usage", "all zero"],
)
def test_an_attempt_with_no_usage_counts_at_a_cautious_estimate(run, server, reply):
    outcome = run(reply, "--timeout", 0.3, "--concurrency", 8)
    assert 1 <= len(server.requests) <= 4 and "a cautious guess" in outcome.err
    assert all(row["cost"] is None for row in semdec_tui.load("s.toml"))


def test_a_refused_request_costs_nothing(run, server):
    busy = whole({"error": "overloaded"}, 503)
    run(lambda request: busy if request.number % 2 else billed(**TOKENS), "--concurrency", 1)
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("model", "usage"),
    [
        ("m", TOKENS | {"cost": 0}),
        (None, {"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}}),
        (None, {"cost": 0.25, "cost_details": {"upstream_inference_cost": 0.25}}),
    ],
)
def test_the_real_cost_counts(run, server, model, usage):
    outcome = run(billed(**usage), model=model or server.model())
    assert len(server.requests) == 4 and "The budget is spent." in outcome.err
    assert outcome.err.rstrip().endswith("semdec-tui run --resume s.toml --budget DOLLARS")


@pytest.mark.parametrize("cheap", [1, 3, 12])
def test_cheap_first_answers_let_no_flood_through(run, server, cheap):
    def script(request):
        return Response([0.02, *billed(cost=0.001 if request.number <= cheap else 0.1).body])

    run(script, "--concurrency", 64, "--repeats", 4, model=server.model())
    assert len(server.requests) - cheap == 9


def test_a_first_request_whose_worst_case_is_over_the_budget_is_not_sent(run, server):
    outcome = run(billed(**TOKENS), "--max-tokens", 4000, budget=0.2)
    assert (outcome.code, server.requests) == (2, []) and "may cost $0.26" in outcome.err


def test_a_stream_that_reports_one_token_and_drops_is_charged_for_its_text(run, server):
    early = chunk(content="4") | {"usage": {"prompt_tokens": 200, "completion_tokens": 1}}
    run(Response([early, chunk(content="word " * 3600), DROP]), budget=1.5)
    assert len(server.requests) == 1
    assert Spending.of([read_session(Path("s.toml"))]).most >= 4500 * 62 / 1e6


def test_a_cost_of_zero_from_a_bare_url_is_an_unknown_price(run, server):
    outcome = run(billed(**TOKENS, cost=0), "--repeats", 10, model=server.model())
    assert (outcome.code, len(server.requests)) == (2, 1) and "price of a is unknown" in outcome.err


def test_a_local_provider_that_was_named_is_free(run, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.removesuffix("/v1"))
    assert run(billed(**TOKENS), model="ollama/m").code == 0 and len(server.requests) == 25


def test_the_command_printed_after_ctrl_c_keeps_the_same_budget(run, spawn, cli, server):
    server.script = lambda r: (
        Response([chunk(content="4"), HANG]) if r.number == 2 else billed(**TOKENS)
    )
    flags = "--max-tokens", 4000, "--concurrency", 1, "--budget", 1.1, "--out", "s.toml"
    process = spawn("run", "--model", "m", *flags)
    wait_until(lambda: len(server.requests) == 2)
    process.send_signal(signal.SIGINT)
    command = process.communicate(timeout=60)[1].splitlines()[-1].partition("semdec-tui ")[2]
    cli(*shlex.split(command), "--yes")
    assert len(server.requests) == 4


def test_a_hunt_says_when_its_budget_is_spent(run, cli, server):
    server.script = lambda _: billed(**TOKENS)
    first = cli("hunt", "--model", "m", "--budget", 0.3, "--out", "s.toml", "--yes")
    again = cli("hunt", "--resume", "s.toml", "--yes")
    assert len(server.requests) == 1
    for outcome in (first, again):
        assert "The budget is spent." in outcome.err and "--budget DOLLARS" in outcome.err


def test_a_resumed_plan_goes_by_its_own_usage(run, cli):
    run(billed(**TOKENS))
    plan = cli("run", "--resume", "s.toml", "--dry-run").out
    assert "about $5.25, an estimate from this session's usage" in plan


def test_two_operations_stop_at_the_same_sentence(run, server):
    flags = "--operation", "add", "--operation", "multiply"
    run(billed(cost=0.1), *flags, model=server.model(), budget=0.6)
    assert sorted(row["operation"] for row in semdec_tui.load("s.toml")) == [
        *["add"] * 3,
        *["multiply"] * 3,
    ]


def test_cached_tokens_cost_less(ask, server, configure, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-0123456789")
    configure(f'[models.m]\nprovider="deepseek"\nmodel="deepseek-chat"\nurl="{server.url}"')
    [whole_price], [cached] = (
        ask(billed(**TOKENS, prompt_cache_hit_tokens=hits), model="m") for hits in (0, 192)
    )
    assert 0 < cached.cost < whole_price.cost


def test_a_judge_has_a_budget_and_every_reply_counts_as_spent(cli, server):
    row = {"sentence": "capital of France ?", "calculation": "7+8=", "response": "15"}
    Path("in.jsonl").write_text("".join(json.dumps(row | {"id": n}) + "\n" for n in range(5)))
    cli("grade", "in.jsonl", "--out", "s.toml")
    server.script = lambda _: billed("Hard to say.", cost=0.1)
    judge = "regrade", "s.toml", "--all", "--yes", "--judge"
    outcome = cli(*judge, server.model("j"), "--budget", 0.3)
    assert (outcome.code, len(server.requests)) == (1, 3)
    assert "likely cost" in outcome.err and "--all --budget DOLLARS" in outcome.err
    server.script = lambda _: billed('{"quote": "15", "verdict": "RtC"}', cost=0.1)
    for name in ("k", "l"):
        cli(*judge, server.model(name))
    assert Spending.of([read_session(Path("s.toml"))]).dollars == pytest.approx(1.3)
