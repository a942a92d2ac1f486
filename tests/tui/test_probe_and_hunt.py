import threading

import pytest

from tests.cli.test_hunt import FRANCE, fooled_by
from tests.scoring import Reader

pytestmark = pytest.mark.anyio


async def test_the_probe_follows_an_edit_and_says_when_it_is_out_of_date(launch, server):
    reader, flowing = Reader(misreads={"France": "7"}), threading.Event()
    server.script = lambda request: flowing.wait(60) and reader(request)
    flowing.set()
    async with launch("--model", server.model(), size=(80, 24)) as user:
        await user.press("p")
        await user.sees("misreads “France” as 7. It is likelier to", "90%", "not counted")
        flowing.clear()
        user.live.draft.edit("+", "Spain")
        await user.sees("out of date", "Spain")
        flowing.set()
        await user.sees("90%", "Spain")
        assert "as 7" not in user.screen and not user.verdicts
        assert len(user.live.file.session.probes) == 2
        await user.press("p")
        await user.until(lambda: "90%" not in user.screen)


async def test_a_server_that_cannot_be_probed_says_why(launch, models):
    async with launch(*models("a")) as user:
        await user.press("p")
        await user.sees("cannot be probed")


@pytest.fixture
def probed(cli, server, tmp_path):
    server.script = Reader(misreads={"France": "7"})
    flags = "--level", "4b", "--length", "11", "--model", server.model()
    cli("probe", *flags, "--out", tmp_path / "p.toml")
    return tmp_path / "p.toml"


async def test_probes_alone_replay_and_have_a_step_on_the_stage(launch, server, probed):
    sent = len(server.requests)
    async with launch("replay", probed, size=(80, 24)) as user:
        await user.sees("RECORDING", "“France” as 7", "no answer was sampled")
        await user.press("x", "f5", *["pagedown"] * 4)
        await user.sees("How surely a reads each word", "“Paris”", "not counted")
        await user.press("o", "escape", "pagedown", "pageup")
        await user.sees("How surely")
    assert len(server.requests) == sent


async def test_a_hunt_has_a_leaderboard(launch, server):
    server.script = fooled_by(FRANCE)
    async with launch("--model", server.model()) as user:
        await user.press("f7", "h")
        await user.sees("writer")
        await user.press("end", "ctrl+u", *"60", "enter")
        await user.click_on("Send 60 requests")
        await user.sees("A hunt on a", "Fooled on fresh calculations", f"1 {FRANCE}", "flatters")
        await user.finishes(60)
