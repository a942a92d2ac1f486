"""A fault costs one trial at most, and is never a verdict."""

import itertools
import json

import pytest

from semdec_tui.store.sessions.decode import read_session
from tests.server import DROP, HANG, Response, answer, chunk, solver, whole

SO_FAR = chunk(content="40896")


def error(status, message="no", headers=None, **fields):
    return whole({"error": {"message": message, **fields}}, status, **headers or {})


def page(status):
    return Response([b"<html><title>Login</title></html>"], status, {"Content-Type": "text/html"})


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ([], "stopped before the reply was finished"),
        ([b"data: [DONE]\n\n"], "stopped before the reply was finished"),
        ([DROP], "connection was lost"),
        ([{"error": {"message": "overloaded"}}], "overloaded"),
        ([{"error": "overloaded"}], "overloaded"),
        ([{"choices": [{"error": {"message": "overloaded"}}]}], "overloaded"),
        ([{"x_groq": {"error": "over capacity"}}], "over capacity"),
        ([b"data: {oops\n\n"], "bad JSON"),
        ([b"data: \xff\xfe\n\n"], "UTF-8"),
        ([chunk("error")], "finish reason: error"),
        ([chunk("insufficient_system_resource")], "insufficient_system_resource"),
        ([HANG], "timed out"),
    ],
)
def test_a_broken_stream_fails_three_times_and_keeps_its_text(ask, rest, cause):
    attempts = ask(Response([SO_FAR, *rest]), "--timeout", 0.6 if rest == [HANG] else 30)
    assert [(t.status, t.verdict, t.response) for t in attempts] == [("failed", None, "40896")] * 3
    assert cause in attempts[-1].error
    assert ask.outcome.code == 1


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response([]), "empty reply"),
        (answer(" "), "reply was empty"),
        (page(200), "web page"),
        (page(502), "titled “Login”"),
        (error(200, "moved on"), "moved on"),
        (whole([{"error": {"message": "bad seed value"}}], 400), "bad seed value"),
        (answer("40", finish="content_filter"), "filter"),
        (error(403, "flagged by moderation"), "filter"),
    ],
)
def test_no_reply_is_no_verdict(ask, response, cause):
    trial = ask(response)[-1]
    assert (trial.status, trial.verdict) == ("failed", None)
    assert cause in trial.error


def test_keep_alive_comments_do_not_extend_the_timeout(ask):
    trial = ask(lambda _: Response(itertools.cycle([b": keep-alive\n\n", 0.05])), "--timeout", 0.3)
    assert "timed out" in trial[-1].error


@pytest.mark.parametrize(
    ("piece", "cause"),
    [(chunk(content="x" * 50_000), "limit of 2,000,000"), (b"x" * 500_000, "over 16 MB")],
    ids=["events", "one line"],
)
def test_an_endless_stream_is_ended(ask, piece, cause):
    [trial] = ask(lambda _: Response(itertools.repeat(piece)))
    assert trial.verdict is None and cause in trial.error
    assert len(ask.saved) < 2_100_000


def test_a_retry_starts_from_empty_text_after_the_wait_that_was_asked_for(ask, server):
    script = [Response([chunk(content="Par"), DROP]), error(429, headers={"Retry_After": "0.4"})]
    attempts = ask(lambda request: script.pop(0) if script else solver(request))
    assert [(t.attempt, t.response, t.verdict) for t in attempts] == [
        (1, "Par", None),
        (2, "", None),
        (3, "The result is 40896.", "CRtC"),
    ]
    assert server.requests[2].at - server.requests[1].at >= 0.4
    assert ask.outcome.code == 0


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error(401), "none was sent"),
        (error(402), "quota is spent"),
        (error(429, type="insufficient_quota"), "quota is spent"),
        (error(429, code="project_spend_limit_exceeded"), "quota is spent"),
        (error(404, "No endpoints found"), "no such model"),
    ],
)
def test_a_hopeless_model_stops_at_once_and_the_others_go_on(cli, server, response, cause):
    server.script = lambda request: response if request.body["model"] == "bad" else solver(request)
    models = ("--model", server.model("bad"), "--model", server.model("good"))
    outcome = cli("run", "--level", "3", *models, "--concurrency", 1, "--out", "s.toml")
    assert sorted(request.body["model"] for request in server.requests) == ["bad"] + ["good"] * 5
    assert outcome.code == 1 and cause in outcome.err


def test_a_rate_limit_holds_back_only_its_own_provider(cli, server, tmp_path):
    with type(server)() as limited:
        limited.script = lambda r: (
            solver(r) if r.number > 1 else error(429, headers={"Retry_After": "2"})
        )
        models = ("--model", limited.model("slow"), "--model", server.model("free"))
        cli("run", "--level", "3", *models, "--concurrency", 1, "--out", "s.toml")
    trials = read_session(tmp_path / "s.toml").trials
    assert [trial.verdict for trial in trials] == ["CRtC"] * 10
    assert server.requests[-1].at < limited.requests[1].at


def test_a_parameter_of_ours_that_is_refused_is_left_out(ask):
    def script(request):
        if request.body.get("stream"):
            return error(400, "Unsupported value", param="stream", code="unsupported_value")
        return whole({"choices": [{"message": {"content": "40896"}, "finish_reason": "stop"}]})

    refused, answered = ask(script)
    assert refused.sent["stream"] and "does not take “stream”" in refused.error
    assert (answered.sent, answered.verdict) == ({"model": "a"}, "CRtC")


def test_a_parameter_of_the_users_is_never_dropped(ask, server, configure):
    configure(f'[models.m]\nmodel = "a"\nurl = "{server.url}"\nparams = {{ temperature = 0.2 }}')
    [trial] = ask(error(400, param="temperature"), model="m")
    assert "refused your parameter “temperature”" in trial.error
    assert len(server.requests) == 1 and json.dumps(trial.sent).count("0.2") == 1
