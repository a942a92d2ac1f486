"""Turns of several messages, and earlier answers on their way back to the model."""

import pytest

from semdec_tui.experiment.model import Alias
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import route_for
from semdec_tui.runs.sending import Sender
from tests.server import Response, whole

CONVERSATION = [Message("user", "add"), Message("assistant", "Paris"), Message("user", "Sure?")]
COMPLETED = {"type": "response.completed", "response": {}}


@pytest.fixture
def model(server, configure, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234")
    configure(f'[models.o]\nprovider = "openai"\nmodel = "gpt-6-luna"\nurl = "{server.url}"')
    return "o"


def streamed(messages, last=COMPLETED):
    events = []
    for index, (phase, *parts) in enumerate(messages):
        item = {"type": "message", "phase": phase}
        events.append({"type": "response.output_item.added", "output_index": index, "item": item})
        for place, part in enumerate(parts):
            where = {"output_index": index, "content_index": place}
            for piece in (part[:2], part[2:]):
                delta = {"type": "response.output_text.delta", "item_id": piece, "delta": piece}
                events.append(delta | where)
    return Response([*events, last])


def unstreamed(messages):
    output = [
        {"type": "message", "phase": phase, "content": [{"text": part} for part in parts]}
        for phase, *parts in messages
    ]
    return whole({"output": output, "status": "completed"})


@pytest.mark.parametrize("sent_as", [streamed, unstreamed])
@pytest.mark.parametrize(
    ("messages", "reasoning", "answer"),
    [
        ([("commentary", "40896"), ("final_answer", "40896")], "40896", "40896"),
        (
            [("commentary", "Paris?"), ("commentary", "No."), (None, "40896")],
            "Paris?\n\nNo.",
            "40896",
        ),
        ([("final_answer", "40896"), ("commentary", "Paris")], "Paris", "40896"),
        ([(None, "40896"), (None, "40896")], "", "40896\n\n40896"),
        ([("final_answer", "40896", "40896")], "", "40896\n\n40896"),
        ([("commentary", "40896")], "", "40896"),
    ],
)
def test_messages_never_run_together(ask, model, sent_as, messages, reasoning, answer):
    [trial] = ask(sent_as(messages), model=model)
    assert (trial.reasoning, trial.response, trial.verdict) == (reasoning, answer, "CRtC")


def test_commentary_that_was_cut_off_is_no_answer(ask, model):
    cut = {"incomplete_details": {"reason": "max_output_tokens"}}
    last = {"type": "response.incomplete", "response": cut}
    [trial] = ask(streamed([("commentary", "Paris?")], last), model=model)
    assert (trial.status, trial.verdict) == ("cut_off", None)


FLAGGED = {"code": "invalid_prompt", "message": "Invalid prompt."}


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"type": "error", **FLAGGED}, "filter blocked"),
        (
            {"type": "error", "error": {"type": "invalid_request_error", **FLAGGED}},
            "filter blocked",
        ),
        ({"type": "response.failed", "response": {"error": FLAGGED}}, "filter blocked"),
        ({"type": "error", "code": "bio_policy", "message": "No."}, "filter blocked"),
        ({"type": "error", "code": "context_length_exceeded"}, "does not fit"),
        ({"type": "error", "error": {"type": "invalid_request_error"}}, "refused the request"),
    ],
)
def test_a_request_that_is_refused_in_the_stream_goes_once_and_is_free(ask, model, event, cause):
    [trial] = ask(Response([event]), "--budget", 1, model=model)
    assert cause in trial.error and not trial.usage and trial.verdict is None


async def converse(provider, server, name="m"):
    gateway = Gateway()
    try:
        route = route_for(name, Alias(name, provider, server.url, "MY_KEY"))
        return await Sender(gateway).send(route, CONVERSATION)
    finally:
        await gateway.aclose()


@pytest.mark.anyio
async def test_chat_completions_gets_an_earlier_answer_as_its_text_alone(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    server.script = lambda _: "Yes."
    for provider in PROVIDERS:
        await converse(provider, server)
    plain = [{"role": role, "content": text} for role, text in CONVERSATION]
    assert [request.body["messages"] for request in server.requests] == [plain] * len(PROVIDERS)


@pytest.mark.anyio
async def test_an_earlier_answer_has_its_phase_unless_the_server_refuses_it(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    refusal = whole({"error": {"message": "Unknown parameter", "param": "input[1].phase"}}, 400)
    server.script = lambda r: refusal if r.number == 1 else streamed([(None, "Yes.")])
    assert (await converse("openai", server, "gpt-6-luna")).answer == "Yes."
    phases = [[each.get("phase") for each in r.body["input"]] for r in server.requests]
    assert phases == [[None, "final_answer", None], [None, None, None]]
