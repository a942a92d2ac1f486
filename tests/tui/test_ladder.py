import pytest

import semdec_tui
from tests.cli.test_ladder import planted
from tests.server import HANG, Response

pytestmark = pytest.mark.anyio


async def test_the_curves_fill_in_as_answers_come(launch, server):
    script = planted(8, 16)
    server.script = lambda request: script(request) if request.number <= 30 else Response([HANG])
    async with launch("--model", server.model(), size=(80, 24)) as user:
        await user.press("f7", "l")
        await user.sees("operation", "wording")
        await user.press("enter")
        await user.click_on("Send 300 requests")
        await user.sees("30 of up to 300 requests", "So far", "● questions", "○ nonsense", "100%")
        await user.press("s")
        await user.until(lambda: not user.live.running)


async def test_the_stage_ends_on_the_ratio(launch, server):
    server.script = planted(8, 16)
    await semdec_tui.ladder(server.model(), requests=120, seed=1, out="s")
    async with launch("replay", "s", "--stage", size=(80, 24)) as user:
        await user.press("pagedown")
        await user.sees("1 of 11")
        talk = user.app.workspace.talk
        talk.jump(len(talk.items) - 1)
        for _ in range(8):
            if "a ratio of" not in user.screen:
                await user.press("pagedown")
                await user.pilot.pause()
        await user.sees("RECORDING", "right half the time up to", "a ratio of", "▲")
