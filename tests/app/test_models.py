import pytest

from semdec_tui.providers.embedded import find
from semdec_tui.store.last_models import last_models
from tests.embedded import tiny
from tests.embedded.hub import hub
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
        await user.click_on("Run Qwen3-1.7B")
        await user.sees("1.83 GB")
        await user.press("enter")
        await user.sees("Hugging Face refused", "Use SmolLM2 instead", "local/smollm2-360m")
