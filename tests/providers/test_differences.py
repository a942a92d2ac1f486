"""Where providers differ, as their documentation has it."""

import pytest

from semdec_tui.providers.faults import server_fault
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
    monkeypatch.setattr("semdec_tui.providers.routes.find_spec", lambda _: None)
    assert "no build for this system" in cli("run", "--model", "local/smollm2-135m", "--yes").err
    assert ask("40896")[0].verdict == "CRtC"
