"""Requests that cannot succeed are not sent again and again."""

import json
from pathlib import Path

import pytest

from semdec_tui.store.sessions.decode import read_session
from tests.server import Response, answer, chunk, solver, whole

DATA = Path(__file__).parents[1] / "providers" / "data"
ANTHROPIC = {"error": {"message": "You have reached your specified API usage limits."}}


def run(cli, server, *flags):
    return cli("run", "--model", server.model(), "--concurrency", 1, "--out", "s.toml", *flags)


@pytest.mark.parametrize(
    ("body", "status"),
    [*((json.loads(path.read_text()), 429) for path in sorted(DATA.iterdir())), (ANTHROPIC, 400)],
)
def test_a_spent_quota_takes_one_request(cli, server, body, status):
    server.script = lambda _: whole(body, status)
    assert "quota is spent" in run(cli, server).err and len(server.requests) == 1


def test_a_model_whose_first_trials_fail_alike_is_stopped(cli, server):
    server.script = lambda _: Response([chunk(content="40896")])
    code, _, err = run(cli, server)
    assert (code, len(server.requests)) == (1, 12)
    assert "first 4 trials all failed: the stream stopped" in err and "once that is mended" in err


def test_prompts_that_always_fail_do_not_block_a_resume(cli, server):
    def script(request):
        blocked = [each.prompt for each in server.requests[:4]]
        return answer("4", finish="content_filter") if request.prompt in blocked else "1"

    server.script = script
    run(cli, server)
    cli("run", "--resume", "s.toml", "--yes")
    assert len(read_session(Path("s.toml")).gaps()) == 4


def test_a_higher_limit_finishes_what_reasoning_used_up(cli, server):
    def script(request):
        starved = answer(reasoning="hm", finish="length")
        return starved if request.body["max_tokens"] < 100 else solver(request)

    server.script = script
    err = run(cli, server, "--level", "3", "--max-tokens", 50).err
    assert "5 trials still to answer: semdec-tui run --resume s.toml --max-tokens 200" in err
    assert "above 50" in cli("run", "--resume", "s.toml", "--max-tokens", 50).err
    assert cli("run", "--resume", "s.toml", "--max-tokens", 200, "--yes").code == 0
    trials = read_session(Path("s.toml")).trials
    assert [(t.verdict, t.token_limit, t.limit_raised) for t in trials] == [("CRtC", 200, True)] * 5
    assert "higher token limit" in cli("report", "s.toml").out


def test_a_server_that_is_loading_costs_no_attempt(ask):
    loading = whole({"error": {"message": "Loading model", "type": "unavailable_error"}}, 503)
    [trial] = ask(lambda request: loading if request.number < 7 else solver(request))
    assert (trial.attempt, trial.verdict) == (1, "CRtC")
