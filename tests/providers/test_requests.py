"""What is sent, and to whom."""

from dataclasses import replace

import pytest

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.providers.catalog import PROVIDERS
from tests.factories import FRANCE
from tests.server import Response, Server, answer, solver, whole

KEY = "sk-secret-0123456789"
NEWER_LIMIT = {"openai", "azure", "groq"}


@pytest.fixture(autouse=True)
def on_loopback(server, monkeypatch):
    monkeypatch.delenv("OLLAMA_HOST")
    for name, provider in PROVIDERS.items():
        monkeypatch.setitem(PROVIDERS, name, replace(provider, url=server.url))


def test_the_prompt_goes_alone(ask, server):
    ask(solver)
    assert server.requests[0].body == {
        "model": "a",
        "messages": [{"role": "user", "content": Prompt.of(FRANCE).text}],
        "stream": True,
        "stream_options": {"include_usage": True},
    }


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_provider_gets_its_own_key_and_its_own_name_for_the_limit(
    ask, server, monkeypatch, name
):
    for provider in PROVIDERS.values():
        monkeypatch.setenv(provider.key_variable or "UNUSED", f"key-of-{provider.name}\n")
    [trial] = ask(solver, "--max-tokens", 77, model=f"{name}/vendor/m")
    request = server.requests[0]
    assert trial.verdict == "CRtC" and request.body["model"] == "vendor/m"
    assert (
        request.headers["authorization"]
        == f"Bearer {'none' if name == 'ollama' else f'key-of-{name}'}"
    )
    assert request.body["max_completion_tokens" if name in NEWER_LIMIT else "max_tokens"] == 77
    assert ("stream_options" in request.body) == (name != "mistral")
    assert "key-of" not in ask.saved


def test_openai_variables_and_proxies_reach_no_other_server(ask, server, monkeypatch):
    with Server() as elsewhere:
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, KEY)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}")
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY"):
            monkeypatch.setenv(name, elsewhere.url)
        assert ask(solver)[0].verdict == "CRtC"
    assert KEY not in str(server.requests[0].headers) and not elsewhere.requests


def test_a_key_follows_no_redirect(ask, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    with Server() as elsewhere:
        [trial] = ask(Response([], 307, {"Location": elsewhere.url}), model="groq/m")
    assert "redirected" in trial.error and not elsewhere.requests


@pytest.mark.parametrize(
    "response",
    [whole({"error": {"message": f"Bad key {KEY}"}}, 401), answer("Your key: ", KEY[:9], KEY[9:])],
    ids=["error", "answer"],
)
def test_a_key_that_a_server_repeats_is_neither_saved_nor_shown(ask, monkeypatch, response):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    ask(response, model="groq/m")
    assert "[redacted]" in ask.saved and KEY not in ask.saved + ask.outcome.err


def test_a_password_in_a_url_is_not_saved(ask, server):
    ask(solver, model=server.model().replace("//", f"//me:{KEY}@"))
    assert server.requests[0].headers["authorization"].startswith("Basic")
    assert KEY not in ask.saved + ask.outcome.err


@pytest.mark.parametrize(("key", "cause"), [("", "is not set"), ("sk-é123456", "no key has")])
def test_a_missing_or_broken_key_names_its_variable(cli, server, monkeypatch, key, cause):
    monkeypatch.setenv("GROQ_API_KEY", key)
    outcome = cli("run", "--model", "groq/m")
    assert outcome.code == 2 and "GROQ_API_KEY" in outcome.err and cause in outcome.err
    assert "é" not in outcome.err and not server.requests


def test_an_alias_sends_its_parameters_and_a_new_seed_for_each_repeat(
    ask, server, configure, monkeypatch
):
    monkeypatch.setenv("MISTRAL_API_KEY", KEY)
    configure(
        '[models.m]\nprovider = "mistral"\nmodel = "x"\nparams = { seed = 1 }\n'
        'extra_body = { thinking = { type = "disabled" } }'
    )
    ask(solver, "--repeats", 3, model="m")
    assert len({request.body["random_seed"] for request in server.requests}) == 3
    assert server.requests[0].body["thinking"] == {"type": "disabled"}


def test_models_lists_and_checks(cli, server):
    listing = {"data": [{"id": "old", "shutdown_date": "2027-01-14"}, {"id": "new"}]}
    server.script = lambda request: (
        whole(listing)
        if request.path.endswith("/models")
        else "Hello"
        if request.body["model"] == "new"
        else whole({"error": {"message": "gone"}}, 404)
    )
    assert "OPENAI_API_KEY is not set" in cli("models").out and not server.requests
    assert cli("models", "--list", "ollama").out.split("\n")[:2] == [
        "ollama/new",
        "ollama/old  shutdown date 2027-01-14",
    ]
    code, out, _ = cli("models", "--check", "--model", "ollama/new", "--model", "ollama/old")
    assert (
        code == 1 and "ok     ollama/new" in out and "FAILED ollama/old: the server has no" in out
    )
