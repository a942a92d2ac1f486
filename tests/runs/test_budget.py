"""A budget is a promise. The server here keeps its own account of what it would bill."""

import json
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.stats.spending import Spending
from semdec_tui.store.sessions.decode import read_session
from tests.server import DROP, HANG, Response, chunk, whole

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
    assert len(server.requests) == 4
    assert outcome.err.rstrip().endswith("semdec-tui run --resume s.toml --budget 1")


@pytest.mark.parametrize("cheap", [1, 3, 12])
def test_cheap_first_answers_let_no_flood_through(run, server, cheap):
    def script(request):
        return Response([0.02, *billed(cost=0.001 if request.number <= cheap else 0.1).body])

    run(script, "--concurrency", 64, "--repeats", 4, model=server.model())
    assert 8 <= len(server.requests) - cheap <= 9


def test_a_first_sentence_that_is_over_the_budget_is_not_sent(run, server):
    outcome = run(billed(**TOKENS), "--controls", budget=0.05)
    assert (outcome.code, server.requests) == (2, []) and "may cost $0.13" in outcome.err


def test_a_resumed_plan_goes_by_its_own_usage(run, cli):
    run(billed(**TOKENS))
    plan = cli("run", "--resume", "s.toml", "--dry-run").out
    assert "about $5.25, an estimate from this session's usage" in plan


def test_two_operations_stop_at_the_same_sentence(run, server):
    flags = "--operation", "add", "--operation", "multiply", "--concurrency", 1
    run(billed(cost=0.1), *flags, model=server.model(), budget=0.7)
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
    assert "likely cost" in outcome.err and "--all --budget 0.3" in outcome.err
    server.script = lambda _: billed('{"quote": "15", "verdict": "RtC"}', cost=0.1)
    for name in ("k", "l"):
        cli(*judge, server.model(name))
    assert Spending.of([read_session(Path("s.toml"))]).dollars == pytest.approx(1.3)
