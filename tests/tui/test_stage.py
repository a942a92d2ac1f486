import pytest

from semdec_tui.state.talk import TalkStep

pytestmark = pytest.mark.anyio
SMALL = (80, 24)


async def test_a_clicker_tells_a_recording_forwards_and_back(launch, recording):
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        stage = user.app.screen
        await user.sees("▶ RECORDING")
        await user.press("pagedown")
        await user.sees("strawberry")
        await user.press("pagedown")
        await user.sees("854 + 936 = 1790")
        await user.press("pagedown")
        await user.sees("Paris", "done")
        assert "RtS" not in user.screen
        await user.press("pagedown")
        await user.sees("✗ RtS", "answered the sentence")
        await user.press("pagedown")
        await user.sees("n 2 · 2 CRtC", "2 RtS")
        await user.press("pagedown")
        assert (stage.talk.step, stage.source.stimulus.length) == (TalkStep.SENTENCE, 9)
        await user.press("pageup")
        await user.sees("strawberry", "n 2 · 2 CRtC")


async def test_live_a_stalled_model_gets_a_fallback_that_is_never_counted(
    launch, recording, models
):
    flags = ("--stage", *models("right", "stalls"))
    async with launch("replay", recording, *flags, size=SMALL) as user:
        await user.press("ctrl+g")
        await user.sees("Go live")
        await user.press(*["pagedown"] * 4)
        await user.sees("● LIVE", "Let me see", "The result is 1790")
        await user.press("ctrl+f")
        await user.sees("RECORDED", "not counted")
        assert user.screen.count("RECORDED") == 1
        await user.press("pagedown", "pagedown")
        assert [row.tally.n for row in user.app.screen.tally.rows] == [1, 0]
        await user.press("pagedown")
        await user.finishes(2)
    assert user.verdicts == ["CRtC", None]


async def test_falling_back_says_when_nothing_was_recorded(launch, models):
    async with launch("--sentence", "never said before now", *models("stalls")) as user:
        await user.press("ctrl+r", "ctrl+f")
        await user.is_told("No saved or shipped session")


async def test_a_sentence_in_another_script_is_shown_as_it_is(launch, models):
    async with launch("--stage", "--sentence", "где находится мой дом", *models("a")) as user:
        await user.press("pagedown")
        await user.sees("где находится мой дом")
