"""Where providers differ, as their documentation has it."""

import pytest

from semdec_tui.providers.faults import server_fault
from semdec_tui.providers.prices import priced
from semdec_tui.runs.lineup import choose_one
from semdec_tui.store.config import Config
from tests.server import Response, chunk, whole


@pytest.fixture
def provider(configure, server, monkeypatch):
    def alias(name, more=""):
        monkeypatch.setenv("MY_KEY", "sk-mine-0123")
        lines = f'provider = "{name}"\nurl = "{server.url}"\nkey_variable = "MY_KEY"\n{more}'
        configure(f"[models.m]\n{lines}")
        return "m"

    return alias


def test_gemini_gives_its_wait_in_the_body():
    body = [{"error": {"message": "slow", "details": [{"retryDelay": "17s"}]}}]
    assert server_fault(body, 429).retry_after == 17


def test_gemini_takes_its_effort_beside_the_thoughts_and_counts_them_apart(ask, server, provider):
    usage = {"usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 112}}
    reply = Response([chunk("stop", content="1"), usage])
    [trial] = ask(reply, "--param", "reasoning_effort=low", model=provider("gemini"))
    config = {"include_thoughts": True, "thinking_level": "low"}
    assert trial.sent["extra_body"] == {"google": {"thinking_config": config}}
    assert "reasoning_effort" not in trial.sent
    assert trial.usage == {"prompt_tokens": 10, "completion_tokens": 102, "reasoning_tokens": 100}


def test_openrouter_gives_the_upstream_cause():
    error = {"message": "Provider returned error", "metadata": {"raw": "overloaded"}}
    assert server_fault({"error": error}, 502).describe([]).endswith("error: overloaded")


def test_anthropics_list_needs_its_version_and_has_pages(cli, server, provider):
    def script(request):
        assert request.headers["anthropic-version"]
        later = "after_id=a" in request.path
        return whole({"data": [{"id": "ab"[later]}], "has_more": not later, "last_id": "a"})

    server.script = script
    assert cli("models", "--list", provider("anthropic")).out.split() == ["a", "b"]


def test_a_refused_effort_stops_the_model(ask, provider):
    refusal = whole({"error": {"message": "Unsupported", "param": "reasoning.effort"}}, 400)
    [trial] = ask(refusal, "--thinking", "off", model=provider("openai", 'api = "responses"'))
    assert "refused your parameter “reasoning.effort”" in trial.error


@pytest.mark.parametrize(
    "path", ["", "/", "/openai", "/openai/v1/", "/openai/deployments/d/chat/completions?a=1"]
)
def test_any_azure_endpoint_gives_the_same_base(monkeypatch, path):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"http://127.0.0.1:1{path}")
    assert choose_one("azure/d", Config(), {}).url.rstrip("/") == "http://127.0.0.1:1/openai/v1"


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        (":5000", "http://127.0.0.1:5000/v1"),
        ("localhost:5000", "http://localhost:5000/v1"),
        ("https://localhost/llm/", "https://localhost/llm/v1"),
    ],
)
def test_ollama_host_is_obeyed(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert choose_one("ollama/m", Config(), {}).url == url


def test_only_secrets_are_redacted(ask, provider):
    headers = 'headers = { X-Title = "semantic deception", X-Auth = "letmeinplease" }'
    [trial] = ask("semantic deception letmeinplease sk-mine-0123", model=provider("groq", headers))
    assert trial.response == "semantic deception [redacted] [redacted]"


def test_without_xllamacpp_only_embedded_models_are_refused(ask, cli, monkeypatch):
    monkeypatch.setattr("semdec_tui.providers.embedded.catalog.find_spec", lambda _: None)
    assert "no build for this system" in cli("run", "--model", "local/smollm2-135m", "--yes").err
    assert ask("40896")[0].verdict == "CRtC"


def test_reasoning_that_is_sent_again_as_the_content_is_no_answer(ask):
    thought = "Maybe 40896, or is it a riddle"
    [trial] = ask(Response([chunk(reasoning=thought), chunk("length", content=thought)]))
    assert (trial.verdict, trial.response, trial.reasoning) == (None, "", thought)


def test_a_log_probability_of_zero_is_kept(ask):
    chunks = [chunk(content="4"), chunk(content="0"), chunk("stop")]
    for each, value in zip(chunks, (-0.5, 0, None), strict=True):
        each["choices"][0]["logprobs"] = value
    assert ask(Response(chunks))[0].logprobs == "[-0.5,0]"


def test_a_login_is_redacted_in_the_form_that_it_is_sent_in(ask, server):
    def echo(request):
        return whole({"error": f"refused {request.headers['authorization']}"}, 401)

    [trial] = ask(echo, model=server.model().replace("//", "//ann:p%40ss@"))
    assert trial.error.rstrip("=").endswith("Basic [redacted]")


def test_a_key_cannot_be_the_value_of_a_setting(cli, server, provider):
    outcome = cli("run", "--model", provider("groq"), "--param", "user=me sk-mine-0123")
    assert (outcome.code, server.requests) == (2, []) and "sk-mine" not in outcome.err


def test_the_words_that_end_a_thinking_budget_are_not_the_models(ask, provider):
    def script(request):
        thought = "So 3 and" + request.body["reasoning_budget_message"]
        pieces = [chunk(reasoning_content=thought[n : n + 7]) for n in range(0, len(thought), 7)]
        return Response([*pieces, chunk("stop", content="40896")])

    [trial] = ask(script, "--thinking", "low", model=provider("llamacpp"))
    assert (trial.reasoning.strip(), trial.budget_ended) == ("So 3 and", True)
    assert (trial.thinking_budget, trial.verdict) == (512, "CRtC")


@pytest.mark.parametrize(
    ("flags", "budget"),
    [
        (["local/smollm3-3b", "--thinking", "low"], 512),
        (["local/smollm3-3b", "--thinking", "high"], 8192),
        (["local/smollm3-3b", "--thinking", "on"], 3072),
        (["local/smollm3-3b-thinking", "--max-tokens", "600"], 300),
        (["local/smollm3-3b-thinking", "--thinking", "off"], None),
        (["local/smollm2-135m"], None),
    ],
)
def test_the_plan_shows_the_thinking_budget(cli, flags, budget):
    plan = cli("run", "--dry-run", "--model", *flags).out
    assert f"reasoning_budget_tokens={budget};" in plan if budget else "budget" not in plan


@pytest.mark.parametrize(
    ("name", "thinks"),
    [
        ("openai/o1", True),
        ("openai/gpt-6-luna (thinking=off)", False),
        ("openai/gpt-4o", False),
        ("openrouter/deepseek/deepseek-r1", True),
        ("deepseek/deepseek-flash", True),
        ("gemini/models/gemini-2.5-flash", True),
    ],
)
def test_the_forecast_knows_who_thinks_unasked(name, thinks):
    assert choose_one(name, Config()).thinks == thinks


def test_gemini_has_a_price_under_the_name_that_it_lists():
    route = choose_one("gemini/models/gemini-2.5-flash", Config())
    assert priced(route, {"prompt_tokens": 100, "completion_tokens": 100}) > 0
