import asyncio
import contextlib
import re
from dataclasses import replace

import openai
import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.embedded import find
from semdec_tui.providers.embedded.servers import SLOTS
from semdec_tui.providers.embedded.slots import Slots
from tests.providers.embedded import tiny

pytestmark = pytest.mark.anyio

OFF = find("local/smollm3-3b")
ON = OFF.switched_on()
OTHER = find("local/smollm2-135m")


@pytest.fixture(autouse=True)
def tiny_weights(isolated):
    ON.path.parent.mkdir(parents=True)
    for model in (ON, OTHER):
        model.path.write_bytes(tiny.gguf_bytes())


async def answer(servers, model):
    async with servers.lease(model) as endpoint:
        return (await tiny.ask(endpoint, model)).choices[0].message


async def until_children(number):
    async with asyncio.timeout(30):
        while len(tiny.children()) != number:
            await asyncio.sleep(0.01)


async def test_thinking_on_and_off_share_one_server(servers):
    servers.expect([ON, OFF])
    assert not servers.running(ON)
    on, off = await asyncio.gather(answer(servers, ON), answer(servers, OFF))
    assert (on.content, on.reasoning_content) == ("Paris", "hmm")
    assert (off.content, getattr(off, "reasoning_content", None)) == ("Paris", None)
    assert servers.running(ON) and len(tiny.children()) == 1
    await servers.aclose()
    assert not servers.running(ON) and tiny.children() == []


async def test_the_server_has_its_own_key_and_none_of_the_users(servers, monkeypatch, tmp_path):
    monkeypatch.setenv("ANY_NAME", "sk-secret")
    for module in ("xllamacpp", "json", "runpy"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit(3)")
    async with servers.lease(OFF) as endpoint:
        [child] = tiny.children()
        assert "ANY_NAME" not in child.environ()
        assert endpoint.key not in f"{child.cmdline()} {child.environ()} {endpoint}"
        assert endpoint.url.startswith("http://127.0.0.1:") and endpoint.url.endswith("/v1")
        assert "/" not in (await tiny.ask(endpoint, OFF)).model
        with pytest.raises(openai.AuthenticationError):
            await tiny.ask(replace(endpoint, key="wrong"), OFF)


async def test_one_request_too_many_waits_for_a_slot(servers):
    async with contextlib.AsyncExitStack() as held:
        for _ in range(SLOTS):
            endpoint = await held.enter_async_context(servers.lease(OFF))
        last = asyncio.create_task(answer(servers, OFF))
        for _ in range(3):
            await tiny.ask(endpoint, OFF)
        assert not last.done()
    assert (await last).content == "Paris"


async def test_a_higher_token_cap_gets_the_context_for_it(servers):
    await servers.warm(OTHER)
    roomy = replace(OTHER, token_cap=2000)
    endless = {"ignore_eos": True, "reasoning_format": "none"}
    async with servers.lease(roomy) as endpoint:
        reply = await tiny.ask(endpoint, roomy, "x" * 900, endless)
    assert reply.usage.completion_tokens == 2000
    await until_children(1)


async def test_a_cancelled_caller_does_not_disturb_the_start(servers):
    first, second = (asyncio.create_task(answer(servers, OFF)) for _ in range(2))
    await until_children(1)
    first.cancel()
    assert (await second).content == "Paris"
    assert first.cancelled() and len(tiny.children()) == 1


async def test_a_dead_server_gives_its_reason_and_starts_again(servers):
    async with servers.lease(OFF):
        assert await servers.death(OFF) is None
        tiny.children()[0].kill()
        assert "was killed" in await servers.death(OFF)
        assert not servers.running(OFF)
        assert (await asyncio.create_task(answer(servers, OFF))).content == "Paris"
        # Another task has started it again, which must not hide why this one's request broke.
        assert "was killed" in await servers.death(OFF)
    assert servers.running(OFF)


async def test_a_request_that_was_queued_gets_a_new_server(servers):
    async with contextlib.AsyncExitStack() as held:
        for _ in range(SLOTS):
            await held.enter_async_context(servers.lease(OFF))
        queued = asyncio.create_task(answer(servers, OFF))
        tiny.children()[0].kill()
        assert await servers.death(OFF)
    assert (await queued).content == "Paris"


async def test_a_server_no_longer_wanted_stops_after_its_last_request(servers):
    servers.expect([OFF])
    async with servers.lease(OFF) as endpoint:
        servers.expect([OFF])
        assert servers.running(OFF)
        servers.expect([OTHER])
        assert (await tiny.ask(endpoint, OFF)).choices[0].message.content == "Paris"
    await until_children(0)
    assert not servers.running(OFF)


async def test_a_server_keeps_every_core_beside_a_second_one(servers, monkeypatch):
    monkeypatch.setattr("semdec_tui.providers.embedded.servers.cores", lambda: 2)
    servers.expect([ON, OFF])
    await servers.warm(ON)
    [first] = tiny.children()
    servers.expect([ON, OFF, OTHER])
    await asyncio.gather(servers.warm(ON), servers.warm(OTHER))
    assert [server.capacity.threads for server in servers._current.values()] == [2, 2]
    assert first in tiny.children()


async def test_a_loaded_model_says_its_speed(servers):
    said = []
    servers.announce = said.append
    await servers.warm(OFF)
    assert re.fullmatch(r"local/smollm3-3b is loaded on .+, and writes .+ a second", *said)


async def test_the_start_that_prompts_share_is_read_once(servers):
    start = "s" * 300

    async def read(held, ending):
        endpoint = await held.enter_async_context(servers.lease(OFF))
        prompt = f"{start}\n{ending}"
        await endpoint.prepare([Message("user", prompt)], tiny.switch(OFF))
        reply = await tiny.ask(endpoint, OFF, prompt, {"id_slot": endpoint.seat.slot})
        return reply.timings["cache_n"]

    async with contextlib.AsyncExitStack() as held:
        assert min([await read(held, ending) for ending in "abc"]) > len(start)


async def test_a_follow_up_returns_to_the_slot_that_read_its_conversation(servers):
    async def say(held, messages):
        endpoint = await held.enter_async_context(servers.lease(OFF))
        await endpoint.prepare(messages, tiny.switch(OFF))
        extra = {"id_slot": endpoint.seat.slot, "messages": [m._asdict() for m in messages]}
        return (await tiny.ask(endpoint, OFF, extra=extra)).timings["cache_n"]

    prompts = [Message("user", f"start\n{letter * 300}") for letter in "abc"]
    async with contextlib.AsyncExitStack() as held:
        assert max([await say(held, [prompt]) for prompt in prompts][1:]) < 100
    later = [Message("assistant", "Paris"), Message("user", "Are you sure?")]
    async with contextlib.AsyncExitStack() as held:
        assert min([await say(held, [prompts[n], *later]) for n in (1, 2, 0)]) > 300


async def test_long_conversations_take_turns_in_the_shared_context():
    slots = Slots(2, context=100)
    async with slots.take() as second:
        async with slots.take() as first:
            await slots.claim(first, 60)
            waiting = asyncio.create_task(slots.claim(second, 60))
            await asyncio.sleep(0)
            assert not waiting.done()
        await asyncio.wait_for(waiting, 10)
        assert second.tokens == 60


async def test_closing_ends_a_server_that_is_still_starting(servers):
    request = asyncio.create_task(answer(servers, OFF))
    await until_children(1)
    await servers.aclose()
    with pytest.raises(SemdecError, match="was stopped"):
        await request
    assert tiny.children() == []


async def test_a_damaged_file_gives_the_cause_and_can_be_put_right(servers, capfd):
    OFF.path.write_bytes(tiny.gguf_bytes()[:-5000])
    with pytest.raises(SemdecError, match=r"cannot load .*\.gguf: .*corrupted or incomplete"):
        await servers.warm(OFF)
    OFF.path.write_bytes(tiny.gguf_bytes())
    assert (await answer(servers, OFF)).content == "Paris"
    assert capfd.readouterr() == ("", "")


async def test_a_model_is_never_downloaded_unasked(servers, hub):
    with pytest.raises(SemdecError, match="local/smollm2-360m is not downloaded"):
        await servers.warm(find("local/smollm2-360m"))
    assert hub.requests == []
