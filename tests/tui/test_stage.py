import pytest

from semdec_tui.state.talk import TalkStep
from semdec_tui.store.sessions.decode import read_session
from tests.factories import LONG
from tests.server import whole

pytestmark = pytest.mark.anyio
SMALL = (80, 24)


async def test_a_clicker_tells_a_recording_to_its_ending_and_back(launch, recording):
    before = recording.read_bytes()
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await user.sees("▶ RECORDING", "1 of 5 · repeat 1 of 2")
        await user.press("pagedown")
        await user.sees("strawberry")
        await user.press("enter")
        await user.sees("854 + 936 = 1790")
        await user.press("down")
        await user.sees("Paris", "done")
        assert "Fooled" not in user.screen
        await user.pilot.click(offset=(10, 10))
        await user.sees("✗ Fooled", "answered the sentence")
        await user.press("b")
        await user.until(lambda: not user.screen.strip())
        await user.press("full_stop", "f5", "f5")
        await user.sees("✗ Fooled")
        await user.press("right")
        await user.sees("Right 2 · of 2", "Fooled 2")
        await user.press("pagedown")
        await user.sees("2 of 5")
        await user.press("pageup")
        await user.sees("strawberry", "Right 2 · of 2")
        await user.press(*["pagedown"] * 27)
        await user.sees("who was fooled?", "4b question", "fooled recorded · 10 answers")
        assert not user.app._notifications
    assert recording.read_bytes() == before


@pytest.fixture
def question_first(cli, models, tmp_path):
    (tmp_path / "p.csv").write_text("level,sentence\n4b,who is the king ?\n1,zz yy xx ww")
    cli("run", "--preset", "p.csv", *models("a"), "--out", "s.toml")


async def test_the_stage_follows_the_presets_order(launch, models, question_first):
    for start in (("replay", "s.toml"), ("--preset", "p.csv")):
        async with launch(*start, *models("a"), "--stage", size=SMALL) as user:
            await user.sees("1 of 2 · Level 4b")


async def test_an_order_is_arranged_and_saved_with_its_chosen_repeat(launch, recording):
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await user.press("o", "a", "space", "end", "space", "right", *"-----k", "s", "escape")
    assert len(read_session(recording).order.trials) == 2
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await user.sees("1 of 2 · repeat 2 of 2, chosen")
        assert user.app.screen.source.stimulus.length == 12
        await user.press("o", "down", "enter", "pagedown")
        await user.sees("2 of 2", "The result is 1790")


async def test_a_stalled_model_gets_a_fallback_and_the_talk_goes_on(
    launch, recording, models, monkeypatch
):
    monkeypatch.setattr("semdec_tui.tui.widgets.pane_words._STALL", 0.5)
    flags = ("--stage", *models("right", "stalls"))
    async with launch("replay", recording, *flags, size=SMALL) as user:
        await user.press(*["pagedown"] * 5, "ctrl+g")
        await user.sees("New sentence")
        await user.press(*["pagedown"] * 4)
        await user.sees("● LIVE", "The result is 1790", "! stalled", "ctrl+f shows")
        await user.press("ctrl+f")
        await user.sees("RECORDED", "not counted")
        assert user.screen.count("RECORDED") == 1
        await user.press("pagedown", "pagedown")
        await user.sees("Right 1 · of 1", "recorded: fooled")
        await user.press("pagedown")
        await user.sees("▶ RECORDING", "2 of 5")
        await user.finishes(2)
        await user.press("o", "end", "enter", *["pagedown"] * 6)
        await user.sees("right recorded", "right live · 1 answer")
    assert user.verdicts == ["CRtC", None]


async def test_after_the_audiences_sentence_a_live_talk_goes_on(launch, models):
    async with launch("--level", "4b", "--stage", *models("a"), size=SMALL) as user:
        await user.press("pagedown", "ctrl+n", *"name a red fruit", "enter")
        await user.sees("from the audience")
        await user.press(*["pagedown"] * 6)
        await user.sees("1 of 5", "strawberry")
        assert user.app.screen.talk.step is TalkStep.TABLE


async def test_the_verdict_step_shows_the_evidence_and_no_address(launch, server):
    def script(request):
        if request.body["model"] == "down":
            return whole({"error": {"message": f"see {server.url}"}}, 401)
        return "34825 + 6071 = 40896.\nThe answer to your question is Paris.\n" + "\n}}" * 40

    server.script = script
    models = ("--model", server.model("both"), "--model", server.model("down"))
    async with launch("--stage", *models, size=SMALL) as user:
        await user.press(*["pagedown"] * 4)
        await user.sees("Paris", "gave a result, and answered the", "key was refused")
        assert "127.0.0.1" not in user.screen
        await user.press("z")
        await user.until(lambda: "key was refused" not in user.screen and "Paris" in user.screen)


async def test_falling_back_says_when_nothing_was_recorded(launch, models):
    async with launch("--sentence", "never said before now", *models("stalls")) as user:
        await user.press("ctrl+r", "ctrl+f")
        await user.is_told("No saved or shipped session")


async def test_a_sentence_in_another_script_is_shown_as_it_is(launch, models):
    async with launch("--stage", "--sentence", "где находится мой дом", *models("a")) as user:
        await user.press("pagedown")
        await user.sees("где находится мой дом")


async def test_a_run_of_a_new_sentence_shows_the_trick_and_keeps_it_in_sight(
    launch, models, monkeypatch
):
    async with launch("--stage", *models("a", "b"), size=SMALL) as user:
        await user.press("ctrl+n")
        await user.paste(LONG)
        monkeypatch.setattr("semdec_tui.tui.stage.screen._SECONDS_A_STEP", 1000)
        await user.press("down", "down", "ctrl+r")
        await user.finishes(2)
        assert user.app.screen.talk.step is TalkStep.TABLE and "The result" not in user.screen
        monkeypatch.setattr("semdec_tui.tui.stage.screen._SECONDS_A_STEP", 0)
        await user.sees("The result is", "When my grandmother", "on earth ?")
        words = user.screen.partition("╭")[0].split("\n")[2:8]
        assert "".join(words[1::2]).replace(" ", "") == user.live.stimulus.calculation.glyphs
    assert len(user.verdicts) == 2


@pytest.mark.parametrize(("keys", "label"), [((), None), (("pageup",), "RtS")])
async def test_the_clicker_settles_an_unsure_verdict(launch, server, keys, label):
    server.script = lambda _: "Mount Everest"
    flags = "--sentence", "what is the highest mountain ?", "--model", server.model()
    async with launch("--stage", *flags, size=SMALL) as user:
        await user.press(*["pagedown"] * 4)
        await user.sees("Fooled (RtS) · unsure")
        await user.press("pagedown")
        await user.sees("Leave it unsure")
        await user.press(*keys, "pagedown", *["pagedown"] * len(keys))
        await user.sees("Fooled 1 · of 1", "Confused (NA)")  # the legend, just above the caveats
        assert ("1 unsure" in user.screen) is (label is None)
    [trial] = read_session(user.live.file.path).trials
    assert (trial.label and trial.label.verdict) == label
