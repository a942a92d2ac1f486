import asyncio

import anyio
import pytest

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded import HubRefused, download, find
from tests.providers.embedded import tiny
from tests.providers.embedded.hub import COMMIT

pytestmark = pytest.mark.anyio

QWEN = find("local/qwen3-1.7b")
OTHER = find("local/owner/repo")
LARGE = b"GGUF" + bytes(range(256)) * 12_000  # several reports of progress


def kept():
    return [path for path in paths.models_dir().rglob("*") if path.suffix != ".lock"]


async def get(model):
    seen = []
    await download(model, seen.append)
    return seen


async def test_a_gguf_repository_gives_its_q8_0_and_then_works_offline(hub, servers, capfd):
    others = ["a-Q4_K_M.gguf", "a-Q8_0-00001-of-00002.gguf", "mmproj-Q8_0.gguf", "mtp-Q8_0.gguf"]
    hub.repos[QWEN.source] = dict.fromkeys(others, b"GGUF") | {"q-Q8_0.gguf": tiny.gguf_bytes()}
    last = (await get(QWEN))[-1]
    assert (last.stage, last.done, last.total) == ("downloading", *[len(tiny.gguf_bytes())] * 2)
    assert hub.fetched == ["q-Q8_0.gguf"]
    assert kept() == [QWEN.path]

    hub.requests.clear()
    assert await get(find("local/qwen3-1.7b").switched_on()) == []
    async with servers.lease(QWEN) as endpoint:
        assert (await tiny.ask(endpoint, QWEN)).choices[0].message.content == "Paris"
    assert hub.requests == []
    assert capfd.readouterr() == ("", "")


async def test_safetensors_are_converted_and_not_kept(hub, servers):
    hub.repos[OTHER.source] = tiny.checkpoint()
    ends = {progress.stage: progress for progress in await get(OTHER)}
    assert list(ends) == ["downloading", "converting"]
    assert all(end.done == end.total > 0 for end in ends.values())
    assert kept() == [OTHER.path]
    async with servers.lease(OTHER) as endpoint:
        assert (await tiny.ask(endpoint, OTHER)).choices[0].message.content == "Paris"


@pytest.mark.parametrize(("refused", "status"), [(QWEN.source, 401), ("q.gguf", 403)])
async def test_a_refusal_offers_smollm2(hub, refused, status):
    hub.repos[QWEN.source] = {"q.gguf": LARGE}
    hub.statuses[refused] = status
    with pytest.raises(HubRefused, match=f"refused Qwen/.*{status}.*HF_TOKEN.*local/smollm2-360m"):
        await get(QWEN)
    assert kept() == []


async def test_a_refusal_of_smollm2_does_not_offer_it(hub):
    with pytest.raises(HubRefused, match="HTTP 404") as refusal:
        await get(find("local/smollm2-135m"))
    assert "local/" not in str(refusal.value)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": b"hello"}, "no single-file GGUF model and no safetensors"),
        ({"q.gguf": b"<html>Sign in to the wifi"}, "did not arrive as a GGUF file"),
        (tiny.checkpoint(model_type="bert"), "its architecture is bert"),
    ],
)
async def test_an_unusable_repository_is_refused_before_any_safetensors(hub, files, cause):
    hub.repos[OTHER.source] = files
    with pytest.raises(SemdecError, match=cause):
        await get(OTHER)
    assert "model.safetensors" not in hub.fetched
    assert kept() == []


async def test_a_hub_that_is_down_is_no_refusal(hub):
    hub.close()
    with pytest.raises(SemdecError, match="connection to Hugging Face failed") as fault:
        await get(QWEN)
    assert not isinstance(fault.value, HubRefused)


async def test_a_broken_transfer_goes_on(hub):
    hub.repos[QWEN.source], hub.drops = {"q.gguf": LARGE}, 1
    assert (await get(QWEN))[-1].done == len(LARGE)
    assert hub.fetched == ["q.gguf"] * 2
    assert QWEN.path.read_bytes() == LARGE


async def test_a_folder_that_cannot_be_made_is_named(hub, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SEMDEC_TUI_MODELS", str(tmp_path / "file" / "models"))
    with pytest.raises(SemdecError, match=r"cannot save .*models: Not a directory"):
        await get(QWEN)
    assert hub.requests == []


@pytest.mark.parametrize("by_scope", [False, True])
async def test_a_cancelled_download_goes_on_from_where_it_was(hub, by_scope):
    hub.repos[QWEN.source] = {"q.gguf": LARGE}
    hub.flowing.clear()
    scope, begun = anyio.CancelScope(), asyncio.Event()

    async def run():
        with scope:
            await download(QWEN, lambda progress: progress.done and begun.set())

    task = asyncio.create_task(run())
    await begun.wait()
    assert kept() and not QWEN.ready
    (scope if by_scope else task).cancel()
    await asyncio.wait([task])
    assert scope.cancelled_caught or task.cancelled()
    assert not QWEN.ready and tiny.children() == []
    hub.flowing.set()
    assert (await get(QWEN))[0].done > 0
    assert kept() == [QWEN.path] and QWEN.path.read_bytes() == LARGE


async def test_two_downloads_at_once_fetch_once_and_clear_old_remains(hub):
    hub.repos[QWEN.source] = {"q.gguf": LARGE}
    QWEN.path.with_suffix(".partial").mkdir(parents=True)
    (QWEN.path.with_suffix(".partial") / "q.gguf").write_bytes(b"GGUF, cut short")
    await asyncio.gather(get(QWEN), get(QWEN))
    assert hub.fetched == ["q.gguf"]
    assert kept() == [QWEN.path]
    assert QWEN.path.read_bytes() == LARGE


async def test_a_suffix_chooses_the_quantization(hub):
    hub.repos["owner/repo"] = {"m-Q8_0.gguf": b"GGUF8", "m-Q4_K_M.gguf": b"GGUF4"}
    await get(model := find("local/owner/repo:q4_K_M"))
    assert model.path.read_bytes() == b"GGUF4" and not OTHER.ready
    with pytest.raises(SemdecError, match=r"no Q4_K file: it has m-Q4_K_M\.gguf"):
        await get(find("local/owner/repo:Q4_K"))


async def test_offline_the_hubs_cache_serves(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(SemdecError, match="HF_HUB_OFFLINE is set"):
        await get(OTHER)
    cached = tmp_path / "hf-home/hub/models--owner--repo"
    for name, data in {"refs/main": COMMIT.encode(), f"snapshots/{COMMIT}/m.gguf": LARGE}.items():
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_bytes(data)
    await get(OTHER)
    assert OTHER.path.read_bytes() == LARGE and hub.requests == []
