from dataclasses import replace

import pytest

from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.providers.embedded import find
from semdec_tui.store.remembered import last_models
from tests.providers.embedded import tiny
from tests.providers.embedded.hub import hub
from tests.server import solver, whole

__all__ = ["hub"]
pytestmark = pytest.mark.anyio

KEY = "sk-ant-api03-Zq7Lm2Xv9Rt4Bn8Kp3Wd"
CLAUDES = ["claude-old", "claude-new", "text-embedding-9"]


def serving(names, key=None):
    def script(request):
        if key and request.headers["authorization"] != f"Bearer {key}":
            return whole({"error": {"message": f"no: {request.headers['authorization']}"}}, 401)
        if request.body:
            return solver(request)
        return whole({"data": [{"id": name, "created": n} for n, name in enumerate(names)]})

    return script


@pytest.fixture
def anthropic(server, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "anthropic", replace(PROVIDERS["anthropic"], url=server.url))
    server.script = serving(CLAUDES, KEY)
    return server


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).decode()


async def test_a_key_alone_leads_to_a_verdict_and_lasts_one_launch(launch, anthropic, tmp_path):
    async with launch(size=(80, 24)) as user:
        await user.sees("726 MB download", "6.17 GB download")
        await user.press("down", "enter")
        await user.sees("Whose key is it?")
        await user.press("down", "enter")
        await user.sees("export ANTHROPIC_API_KEY=")
        await user.paste("sk-ant-mistyped")
        await user.press("enter")
        await user.sees("refused the key that you typed")
        await user.paste(f'export ANTHROPIC_API_KEY="{KEY}"\n')
        assert "sk-ant" not in user.screen
        await user.press("enter")
        await user.sees("At Anthropic")
        assert "embedding" not in user.screen
        await user.press("enter", "escape")
        await user.sees("New sentence")
        await user.paste("which animal says meow ?")
        await user.press("ctrl+r")
        await user.finishes(1)
        assert user.verdicts == ["CRtC"] and "meow" in anthropic.requests[-1].prompt
    assert last_models() == ["anthropic/claude-new"] and "sk-ant" not in on_disk(tmp_path)
    async with launch() as user:
        await user.press("ctrl+r")
        await user.sees("Anthropic needs a key")
        await user.press("escape")
        assert not user.verdicts


async def test_a_laptop_alone_leads_to_a_verdict(launch, hub):
    hub.repos["HuggingFaceTB/SmolLM2-360M-Instruct"] = {"m-Q8_0.gguf": tiny.gguf_bytes()}
    async with launch(size=(80, 24)) as user:
        await user.sees("Run a quick model")
        await user.press("down", "down", "enter")
        await user.sees("local/smollm2-360m (726 MB")
        await user.press("enter")
        await user.sees("New sentence")
        await user.paste("which city has the Louvre ?")
        await user.press("ctrl+r")
        await user.finishes(1)
        [trial] = user.live.session.trials
        assert trial.verdict and "Louvre" in trial.stimulus.sentence


async def test_a_first_launch_offers_a_set_key_and_a_running_ollama(launch, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setenv("GROQ_API_KEY", "gsk_mine")
    server.script = serving(["llama:1b"])
    async with launch(size=(80, 24)) as user:
        await user.sees("Use Groq", "It is running, with llama:1b.", "Choose other models")
        await user.click_on("Use Ollama")
        await user.sees("At Ollama")
        await user.press("enter", "ctrl+r")
        await user.finishes(1)
        assert "New sentence" not in user.screen
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer none"}
    assert sum(bool(request.body) for request in server.requests) == 1


async def test_a_replay_asks_no_server(launch, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    async with launch("replay", "thinking-smollm3") as user:
        await user.pilot.pause(0.2)
        await user.app.workers.wait_for_complete()
    assert not server.requests


async def test_a_url_that_answers_401_gets_a_typed_key_and_no_other_server_does(launch, server):
    server.script = lambda r: serving([], KEY if r.path.startswith("/v1") else None)(r)
    other = server.model("b").replace("/v1", "/open")
    async with launch("--model", server.model(), "--model", other) as user:
        await user.press("ctrl+r")
        await user.sees("This server needs a key")
        await user.paste(KEY)
        await user.press("enter")
        await user.until(lambda: user.verdicts == ["CRtC", "CRtC"])
        [first, _] = next(each for each in user.live.session.attempts.values() if len(each) > 1)
        assert "none was sent" in first.error
        await user.press("ctrl+r")
        await user.finishes(4)
    keyed = {r.body["model"] for r in server.requests if KEY in r.headers["authorization"]}
    assert keyed == {"a"}


async def test_a_key_in_the_filter_is_hidden_and_goes_where_the_user_says(launch, anthropic):
    async with launch("--model", "local/smollm2-360m") as user:
        await user.press("ctrl+l")
        await user.sees("To download")
        await user.paste("zebra")
        await user.sees("No model matches “zebra”")
        await user.press("ctrl+u")
        await user.paste("claude")
        await user.sees("Claude · ANTHROPIC_API_KEY is not set")
        await user.press("ctrl+u")
        await user.paste("0f3a9c1be47d52a6c8e90b1d7f4a2c65")
        await user.press("enter")
        await user.sees("Whose is it?", "Choose its provider")
        await user.press("ctrl+u")
        await user.paste(KEY)
        await user.sees("Whose is it?")
        assert "api03" not in user.screen and not anthropic.requests
        await user.press("enter")
        await user.sees("anthropic/claude-old")
        await user.paste("claude old")
        await user.press("enter")
        await user.sees("[x] anthropic/claude-old")


async def test_the_picker_asks_a_url_only_when_told_to_and_remembers(launch, server):
    server.script = serving(["y", "x"])
    async with launch() as user:
        await user.click_on("Choose other models")
        await user.sees("OPENAI_API_KEY is not set")
        await user.paste(server.url)
        assert not server.requests
        await user.press("enter")
        await user.sees(f"At {server.url}")
        await user.press("down", "space", "ctrl+r")
        await user.finishes(1)
    assert last_models() == [server.model("y")]


async def test_a_download_waits_for_agreement_and_can_be_cancelled(launch, hub):
    hub.repos["Qwen/Qwen3-1.7B-GGUF"] = {"q-Q8_0.gguf": tiny.gguf_bytes()}
    hub.flowing.clear()
    async with launch("--level", "4b", "--model", "local/qwen3-1.7b") as user:
        await user.press("ctrl+r")
        await user.sees("1.83 GB")
        assert not hub.requests
        await user.press("enter")
        await user.until(lambda: hub.fetched)
        assert "enter agrees" not in user.screen
        await user.press("escape")
        assert not find("local/qwen3-1.7b").ready
        hub.flowing.set()
        await user.press("ctrl+r")
        await user.sees("1.83 GB")
        await user.press("enter")
        await user.finishes(1)
        assert user.verdicts == ["RtS"]


async def test_a_refused_model_gives_way_to_smollm2(launch, hub):
    async with launch() as user:
        await user.click_on("Run an able model")
        await user.sees("local/smollm3-3b (6.17 GB", "5 GB of")
        await user.press("enter")
        await user.sees("Hugging Face refused", "Use SmolLM2 instead", "local/smollm2-360m")


async def test_the_dialog_edits_settings_and_seats_one_model_twice(launch, server):
    async with launch("--model", server.model(), "--param", "top_p=0.5") as user:
        await user.press("ctrl+l")
        await user.sees("all have top_p=0.5")
        await user.press("tab", *"temperature=hot", "enter")
        await user.sees("must be a number")
        await user.press(*["backspace"] * 3, "0", "enter", "up", "space", "ctrl+r")
        await user.finishes(2)
        await user.sees("─ a (temperature=0) ─", "─ a ─")
    assert {request.body.get("temperature") for request in server.requests} == {0, None}
    assert {request.body["top_p"] for request in server.requests} == {0.5}
    assert last_models() == [f"{server.model()} (temperature=0)", server.model()]
