import pytest

from semdec_tui.providers.embedded import find
from semdec_tui.store.remembered import last_models
from tests.providers.embedded import tiny
from tests.providers.embedded.hub import hub
from tests.server import solver, whole

__all__ = ["hub"]
pytestmark = pytest.mark.anyio


async def test_the_picker_asks_a_server_only_when_told_to_and_remembers(launch, server):
    server.script = lambda r: solver(r) if r.body else whole({"data": [{"id": "x"}, {"id": "y"}]})
    async with launch() as user:
        await user.click_on("Choose other models")
        await user.sees("OPENAI_API_KEY is not set")
        await user.type(server.url)
        assert not server.requests
        await user.press("enter")
        await user.sees("Offered by the server")
        await user.press("down", "space", "ctrl+r")
        await user.finishes(1)
    assert last_models() == [server.model("y")]
    async with launch() as user:
        await user.sees("─ y ─")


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
        await user.click_on("Run SmolLM3-3B")
        await user.sees("6.17 GB", "5 GB of")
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
