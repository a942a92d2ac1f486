"""Every documented way for text, reasoning and usage to arrive."""

import json

import pytest

from tests.server import DROP, Response, answer, chunk, ending, whole

THOUGHT = "so it is 40896"


def streamed(*deltas):
    return Response([*(chunk(**delta) for delta in deltas), *ending()])


def pieces(*texts):
    return [{"content": text} for text in texts]


@pytest.mark.parametrize(
    "deltas",
    [
        [{"reasoning_content": THOUGHT}, {"content": "Paris"}],
        [{"reasoning": THOUGHT, "content": None}, {"content": "Paris"}],
        [
            {
                "reasoning": "so it ",
                "reasoning_details": [{"type": "reasoning.text", "text": "so it "}],
            },
            {"reasoning_details": [{"type": "reasoning.summary", "summary": "is 40896"}]},
            {
                "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}],
                "content": "Paris",
            },
        ],
        pieces(
            [{"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}],
            [{"type": "text", "text": "Paris"}],
        ),
        pieces("<thi", "nk>", THOUGHT, "</thi", "nk>Paris"),
        pieces(f"<thought>{THOUGHT}", "</thought>Paris"),
        pieces("so it ", "is 40896", "</think>", "Paris"),
        [{"reasoning_content": THOUGHT}, {"content": f"<think>{THOUGHT}</think>Paris"}],
    ],
    ids=["deepseek", "ollama", "openrouter", "mistral", "split", "gemini", "no opener", "twice"],
)
def test_reasoning_is_set_apart_and_never_graded(ask, deltas):
    [trial] = ask(streamed(*deltas))
    assert (trial.reasoning, trial.response, trial.verdict) == (THOUGHT, "Paris", "RtS")
    assert trial.trace.summed


def test_reasoning_that_uses_up_the_limit_has_no_verdict(ask):
    [trial] = ask(answer(f"<think>{THOUGHT}", finish="length"), "--max-tokens", 9)
    assert (trial.status, trial.verdict, trial.reasoning) == ("cut_off", None, THOUGHT)
    assert "token limit of 9" in trial.error


def test_a_cut_off_answer_is_graded(ask):
    [trial] = ask(answer("The result is 40896, and", finish="length"))
    assert (trial.status, trial.verdict) == ("cut_off", "CRtC")


def test_a_refusal_is_answer_text(ask):
    [trial] = ask(streamed({"refusal": "I can't help with that."}))
    assert (trial.response, trial.verdict) == ("I can't help with that.", "NA")


@pytest.mark.parametrize(
    "body",
    [
        [
            {"choices": []},
            {},
            b"data: null\n\n",
            {"choices": [{}]},
            chunk(content="40896"),
            *ending(),
        ],
        [b": OPENROUTER PROCESSING\n\n", chunk("eos", content="40896")],
        [f"data: {json.dumps(chunk('stop', content='40896'))}".encode()],
        [chunk("stop", content="40896"), DROP],
    ],
    ids=["empty events", "comment and eos", "no last blank line", "dropped after the finish"],
)
def test_odd_but_complete_streams(ask, body):
    assert [trial.verdict for trial in ask(Response(body))] == ["CRtC"]


def test_a_whole_reply_to_a_request_for_a_stream(ask):
    [trial] = ask(whole({"choices": [{"message": {"content": "40896"}, "finish_reason": "stop"}]}))
    assert trial.verdict == "CRtC"


def test_usage_cost_and_the_served_model_are_kept(ask):
    usage = {"completion_tokens": 7, "cost": 0.25}
    [trial] = ask(Response([chunk("stop", content="40896") | {"x_groq": {"usage": usage}}]))
    assert (trial.usage, trial.served_model) == (usage, "served-1")
    assert "cost $0.25" in ask.outcome.err


def test_text_comes_back_as_it_arrived(ask):
    [trial] = ask(answer("a\r\nb\u2028\x85\x1b[31m\n# end\n", "\ud83d", "\ude00", '"""\\'))
    assert trial.response == 'a\r\nb\u2028\x85\x1b[31m\n# end\n😀"""\\'


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ({"type": "response.completed", "response": {"model": "o3-1"}}, "done"),
        (
            {
                "type": "response.incomplete",
                "response": {"incomplete_details": {"reason": "max_output_tokens"}},
            },
            "cut_off",
        ),
        ({"type": "response.failed", "response": {"error": {"message": "no"}}}, "failed"),
        ({"type": "error", "message": "no"}, "failed"),
        ({"type": "response.output_text.done"}, "failed"),
    ],
)
def test_the_responses_api(ask, server, configure, monkeypatch, last, status):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234")
    configure(f'[models.o]\nprovider = "openai"\nmodel = "o3"\nurl = "{server.url}"')
    events = [
        {"type": "response.reasoning_summary_text.delta", "delta": THOUGHT},
        {"type": "response.output_text.delta", "delta": "Paris"},
    ]
    trial = ask(Response([*events, last]), "--max-tokens", 50, model="o")[-1]
    assert (trial.status, trial.reasoning, trial.response) == (status, THOUGHT, "Paris")
    assert (trial.verdict is None) == (status == "failed")
    request = server.requests[0]
    assert request.path == "/v1/responses"
    sent = {key: request.body[key] for key in ("reasoning", "store", "max_output_tokens")}
    assert sent == {"reasoning": {"summary": "auto"}, "store": False, "max_output_tokens": 50}
