import json

import pytest

import semdec_tui
from semdec_tui.experiment.model import ModelSpec
from semdec_tui.experiment.settings import read_settings
from semdec_tui.providers.thinking import CLOSING_MESSAGE
from tests.server import HANG, Response, answer, chunk

THINKS = {"type": "enabled"}


def budget(tokens):
    switch = {"chat_template_kwargs": {"enable_thinking": True}}
    return switch | {"reasoning_budget_tokens": tokens, "reasoning_budget_message": CLOSING_MESSAGE}


def google(**config):
    return {"extra_body": {"google": {"thinking_config": {"include_thoughts": True, **config}}}}


def body_of(server):
    body = server.requests[-1].body
    return {k: v for k, v in body.items() if k not in ("model", "messages", "stream_options")}


def test_values_keep_their_types_and_dotted_keys_nest(ask, server):
    params = ["temperature=.5", "logprobs=True", 'stop=["a", "b"]', "a.b=x=y", "a.c=2"]
    [trial] = ask("1", *(f"--param={param}" for param in params))
    sent = {"temperature": 0.5, "logprobs": True, "stop": ["a", "b"], "a": {"b": "x=y", "c": 2}}
    assert body_of(server) == {"stream": True, **sent} and trial.model.params == sent


@pytest.mark.parametrize(
    ("provider", "word", "sent"),
    [
        ("groq", "off", {"reasoning_effort": "none", "reasoning_format": "parsed"}),
        ("ollama", "low", {"reasoning_effort": "low"}),
        ("openai", "on", {"reasoning_effort": "medium"}),
        ("openrouter", "high", {"reasoning": {"effort": "high"}}),
        ("deepseek", "off", {"thinking": {"type": "disabled"}}),
        ("deepseek", "low", {"thinking": THINKS, "reasoning_effort": "low"}),
        ("anthropic", "on", {"thinking": THINKS | {"budget_tokens": 4096}}),
        ("vllm", "off", {"chat_template_kwargs": {"enable_thinking": False}}),
        (
            "vllm granite-3.2",
            "on",
            {"chat_template_kwargs": {"enable_thinking": True, "thinking": True}},
        ),
        ("llamacpp", "off", {"chat_template_kwargs": {"enable_thinking": False}}),
        ("llamacpp", "on", budget(3072)),
        ("llamacpp", "low", budget(512)),
        ("llamacpp", "medium", budget(2048)),
        ("llamacpp", "high", budget(8192)),
        ("together", "off", {"reasoning": {"enabled": False}}),
        ("together", "low", {"reasoning_effort": "low"}),
        (
            "groq qwen/qwen3-32b",
            "on",
            {"reasoning_effort": "default", "reasoning_format": "parsed"},
        ),
        ("mistral", "on", {"reasoning_effort": "high"}),
        ("anthropic claude-sonnet-5-5", "off", {"thinking": {"type": "between_tools"}}),
        ("anthropic claude-haiku-5-5", "off", {"thinking": {"type": "disabled"}}),
        ("anthropic claude-opus-5", "off", {"thinking": {"type": "disabled"}}),
        ("anthropic claude-opus-4-7", "off", {"thinking": {"type": "disabled"}}),
        ("anthropic claude-opus-4-20250514", "low", {"thinking": THINKS | {"budget_tokens": 1024}}),
        ("anthropic claude-sonnet-4-6", "high", {"thinking": THINKS | {"budget_tokens": 16384}}),
        ("anthropic claude-haiku-4-5", "off", {"thinking": {"type": "disabled"}}),
        ("gemini gemini-2.5-flash", "off", google(thinking_budget=0)),
        ("gemini gemini-2.5-pro", "low", google(thinking_budget=1024)),
        ("gemini gemini-3-pro", "low", google(thinking_level="low")),
        ("ollama gpt-oss:20b", "off", {"reasoning_effort": "none"}),
        ("ollama deepseek-r1", "off", {"reasoning_effort": "none"}),
        ("openai gpt-4o", "off", {}),
    ],
)
def test_thinking_is_spelled_for_each_provider(
    ask, server, configure, monkeypatch, provider, word, sent
):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    provider, _, name = provider.partition(" ")
    where = f'provider="{provider}"\nmodel="{name}"\nurl="{server.url}"'
    configure(f'[models.m]\n{where}\nkey_variable="MY_KEY"')
    [trial] = ask("1", "--thinking", word, model="m")
    assert body_of(server) == {"stream": True, **sent}
    assert trial.model.params == ({"thinking": word} if sent else {})


@pytest.mark.parametrize(
    ("where", "words", "cause"),
    [
        ("anthropic claude-opus-5-6", "off,high", "thinking=off: it takes only on"),
        ("anthropic claude-opus-5-5-20261001", "off,on", "thinking=off"),
        ("anthropic claude-sonnet-5-6", "off,on", "thinking=off"),
        ("anthropic claude-fable-5", "off,on", "thinking=off"),
        ("anthropic claude-mythos-preview", "off,on", "thinking=off"),
        ("anthropic claude-opus-7", "off,on", "thinking=off"),
        ("anthropic claude-haiku-5-5", "low,medium,high", "thinking=low: it takes only on, off"),
        ("anthropic claude-opus-4-7", "low,high", "thinking=low"),
        ("mistral magistral", "low,high", "thinking=low"),
        ("deepseek deepseek-flash", "medium,high", "thinking=medium"),
        ("lmstudio any", "off,on", "no such setting"),
        ("openai gpt-4o", "off,high", "does not think"),
        ("openai gpt-6-luna", "on,medium", "the same request"),
    ],
)
def test_an_arm_whose_setting_cannot_be_sent_is_refused(
    cli, server, configure, monkeypatch, where, words, cause
):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    provider, name = where.split()
    where = f'provider="{provider}"\nmodel="{name}"\nurl="{server.url}"'
    configure(f'[models.m]\n{where}\nkey_variable="MY_KEY"')
    code, _, err = cli("run", "--model", "m", "--vary", f"thinking={words}", "--yes")
    assert (code, server.requests) == (2, []) and cause in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--param", "temperature"], "KEY=VALUE"),
        (["--param", "temperature=0,7"], "must be a number"),
        (["--param", "x=NaN"], "finite"),
        (["--param", "x=null"], "must be text"),
        (["--param", "stop=[a"], "not valid JSON"),
        (["--param", "n=2"], "cannot be set"),
        (["--param", "a.api_key=sk-1"], "a key cannot be one"),
        (["--param", "seed=1", "--param", "seed=2"], "set twice"),
        (["--param", "a=1", "--param", "a.b=2"], "set twice"),
        (["--max-tokens", "5", "--param", "max_completion_tokens=6"], "set twice"),
        (["--thinking", "on", "--thinking", "off"], "was given two"),
        (["--thinking", "off", "--param", "reasoning_effort=high"], "both set"),
        (["--thinking", "maybe"], "invalid choice"),
    ],
)
def test_a_bad_setting_gets_one_line_and_no_request(cli, server, flags, cause):
    code, _, err = cli("run", "--model", server.model(), *flags)
    assert (code, server.requests, err.count("\n")) == (2, [], 1) and cause in err


def test_one_model_twice_has_two_names_and_resumes(cli, server):
    models = [f"--model={server.model()} (temperature={t})" for t in (0, 1)]
    server.script = lambda _: Response([], 401)
    cli("run", *models, "--level", "1", "--length", "8", "--out", "s.toml")
    server.script = lambda request: f"{request.body['temperature']}"
    assert cli("run", "--resume", "s.toml", "--yes").code == 0
    rows = map(json.loads, cli("export", "s.toml").out.splitlines())
    assert {row["model"]: row["response"] for row in rows} == {
        "a (temperature=0)": "0",
        "a (temperature=1)": "1",
    }


def test_a_name_reads_back_as_its_settings():
    settings = read_settings(['stop=["a, b", "c"]', 'user="7"', "a.b=true", "thinking=off"])
    assert ModelSpec.parse(ModelSpec("m", settings).label) == ModelSpec("m", settings)


@pytest.mark.anyio
async def test_the_api_takes_settings(server):
    stimulus = semdec_tui.stimulus("tell me a joke")
    await semdec_tui.run(server.model(), stimulus, params={"top_p": 0.5}, thinking="low")
    assert body_of(server) == {"stream": True, "top_p": 0.5, "reasoning_effort": "low"}


def test_by_default_only_silence_times_out(ask, monkeypatch):
    monkeypatch.setattr("semdec_tui.providers.client.SILENCE_SECONDS", 1.5)
    [slow] = ask(answer(*["word ", 0.1] * 25))
    assert slow.status == "done" and slow.seconds > 1.5
    replies = iter([Response([chunk(content="a"), HANG]), "1"])
    silent, _ = ask(lambda _: next(replies))
    assert "silent for 1.5 s" in silent.error
