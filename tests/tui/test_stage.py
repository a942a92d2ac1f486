import pytest
import zxingcpp
from rich.console import Console

from docs.pictures.screen_image import screen_image
from semdec_tui.replay.steps import StepKind
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.terminal.lines import plain, width_of
from semdec_tui.tui.stage import qr, tallies
from semdec_tui.tui.themes import theme_name
from semdec_tui.tui.widgets.drawn import as_text
from tests.factories import LONG, make_trial, save_session
from tests.server import HANG, Response, chunk, solver, true_sum, whole

pytestmark = pytest.mark.anyio
SMALL = (80, 24)
NEXT, BACK = "pagedown", "pageup"


def step(user):
    return user.app.screen.talk.step.kind


async def go_to(user, kind):
    for _ in range(50):
        if step(user) is kind:
            return
        await user.press(NEXT)
    raise AssertionError(user.screen)


async def ask_the_audience(user, sentence):
    await user.press("ctrl+g")
    await user.sees("New sentence")
    await user.paste(sentence)
    await user.press(NEXT)
    await user.sees("● LIVE", "from the audience")
    await go_to(user, StepKind.ANSWERS)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("semdec_tui.state.panes._STALL_SECONDS", 0.3)


@pytest.fixture
def two_levels(cli, models, tmp_path):
    (tmp_path / "p.csv").write_text("level,sentence\n4b,who is the king ?\n1,zz yy xx ww")
    cli("run", "--preset", "p.csv", *models("a", "b"), "--out", "s.toml")


async def test_a_clicker_tells_a_recording_from_its_title_to_its_close(launch, recording):
    before = recording.read_bytes()
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await user.sees("▶ RECORDING", "arXiv")
        await user.press(NEXT, NEXT)
        await user.sees("1 of 5", "The model is told: “I will provide you", "strawberry")
        assert "repeat" not in user.screen and "Level" not in user.screen
        await user.press("c", "enter")
        await user.sees("854 + 936 = 1790", "Read through the table")
        await user.press("down")
        await user.sees("Paris", "The result is 1790")
        await user.pilot.click(offset=(10, 10))
        await user.sees("Fooled: it answered the sentence")
        await user.press("c")
        await user.until(lambda: "Fooled" not in user.screen)  # it is said once, in large letters
        await user.press("b")
        await user.until(lambda: not user.screen.strip())
        await user.press("full_stop", "q", "f5", "right")
        await user.sees("right  Right 2 of 2", "fooled  Fooled 2 of 2")
        await user.press(NEXT, "f6")
        await user.sees("The exact prompt", "odyssey")
        await user.press("escape", NEXT)
        await user.sees("2 of 5", "odyssey")
        assert "is told" not in user.screen
        await go_to(user, StepKind.MODELS)
        await user.sees("who was fooled?", "right  Right 10 of 10", "fooled  Fooled 10 of 10")
    assert recording.read_bytes() == before


async def test_a_clickers_start_button_changes_nothing(launch, models, impatient):
    async with launch("--stage", *models("stalls"), size=SMALL) as user:
        await go_to(user, StepKind.ANSWERS)
        await user.sees("stalled")
        await user.press(NEXT)
        await user.sees("has not answered")
        await user.press("f5", "escape", "shift+f5", "escape")
        await user.sees("has not answered", "stalled")
        assert user.live.running and step(user) is StepKind.ANSWERS


@pytest.mark.parametrize("light", [False, True])
@pytest.mark.parametrize("link", ["https://example.org/talk", "https://example.org/" + "é" * 57])
def test_the_qr_code_decodes(link, light):
    console = Console(force_terminal=True, color_system="truecolor", width=80, no_color=False)
    with console.capture() as screen:
        for line in [[], *qr.link(link, not light, 78, 23)]:
            text = as_text(line, theme_name(True, light))
            text.truncate(80, pad=True)
            text.stylize_before("on #ffffff" if light else "on #000000")
            console.print(text)
    [code] = zxingcpp.read_barcodes(screen_image(screen.get(), 80, 24), try_invert=False)
    assert code.text == link


async def test_the_levels_and_the_link_have_slides_of_their_own(launch, models, two_levels):
    flags = "--stage", "--link", "https://example.org/[b]talk"
    async with launch("replay", "s.toml", *flags, size=SMALL) as user:
        await user.press(NEXT, NEXT)
        await user.sees("1 of 2", "who is the king")  # in the preset's order
        await go_to(user, StepKind.LEVELS)
        await user.sees("gibberish", "question", "Right 1")
        await user.press(NEXT, NEXT)
        await user.sees("https://example.org/[b]talk", "▀")


@pytest.mark.parametrize("link", ["", "two words", "a\x1b[31m", "x" * 3000])
def test_a_link_that_is_no_address_is_refused(cli, link):
    outcome = cli("--stage", "--link", link)
    assert outcome.code == 2 and "--link" in outcome.err


async def test_an_order_is_arranged_and_saved_with_its_chosen_repeat(launch, recording):
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await user.press("o", "a", "space", "end", "space", "right", *"-----k", "s", "escape")
    assert len(read_session(recording).order.trials) == 2
    async with launch("replay", recording, "--stage", size=SMALL) as user:
        await go_to(user, StepKind.VERDICTS)
        await user.sees("1 of 2 · picked from 2 repeats")
        assert user.app.screen.source.stimulus.length == 12
        await user.press("o", "down", "enter", NEXT)
        await user.sees("2 of 2", "The result is 1790")


async def test_the_clicker_falls_back_on_a_recording(launch, recording, models, impatient):
    async with launch(
        "replay", recording, "--stage", *models("right", "stalls"), size=SMALL
    ) as user:
        await go_to(user, StepKind.TALLY)
        await user.press("ctrl+g")
        await user.sees("New sentence")
        await user.press(*[NEXT] * 4)
        await user.sees("● LIVE", "The result is 1790", "stalled")
        await user.press(NEXT)
        await user.sees("▸Show a recorded answer")
        await user.press(NEXT)
        await user.sees("RECORDED", "not counted")
        await go_to(user, StepKind.TALLY)
        await user.sees("right  Right 1 of 1", "stalls  no answer", "recorded  fooled  Fooled 2")
        await user.press(NEXT)
        await user.sees("▶ RECORDING", "2 of 5")
        await user.finishes(2)
    assert user.verdicts == ["CRtC", None]


async def test_next_alone_gets_past_a_stall_and_the_close_marks_the_audience(
    launch, recording, models, impatient
):
    async with launch(
        "replay", recording, "--stage", *models("right", "stalls"), size=SMALL
    ) as user:
        await user.press("o", "end", "enter")
        await go_to(user, StepKind.MODELS)
        await ask_the_audience(user, LONG)
        await user.sees("stalled", "The result is")
        assert max(user.live.stimulus.calculation.terms) < 1000
        await user.press(NEXT)
        await user.sees("▸Go on with no answer", "Ask again")
        assert "recorded" not in user.screen
        await go_to(user, StepKind.TALLY)
        await user.sees("stalls  no answer")
        await user.press(NEXT)
        await user.sees("right  Right 10 of 10   audience  Right 1", "audience  stalls  no answer")


async def test_the_clicker_asks_a_stalled_model_again(launch, server, impatient):
    script = [Response([chunk(content="Let me see"), HANG])]
    server.script = lambda request: script.pop() if script else solver(request)
    flags = "--sentence", "never said before now", "--model", server.model()
    async with launch("--stage", *flags, size=SMALL) as user:
        await go_to(user, StepKind.ANSWERS)
        await user.sees("stalled")
        await user.press(NEXT, BACK)
        await user.sees("▸Ask again")
        await user.press(NEXT)
        await user.sees("The result is")
        await user.until(lambda: user.verdicts == ["CRtC"])


async def test_the_clicker_talks_back_and_a_replay_tells_it_as_a_step(launch, server):
    def script(request):
        first, *later = request.body["messages"]
        return f"Sorry. The result is {true_sum(first['content'])}." if later else "Paris"

    server.script = script
    async with launch("--stage", "--model", server.model(), size=SMALL) as user:
        await go_to(user, StepKind.ANSWERS)
        await user.finishes(1)
        await user.press(NEXT, NEXT, BACK, BACK, BACK)
        await user.sees("▸“That was a calculation. Use the table.”")
        await user.press(NEXT)
        await user.sees("We reply: “That was", "Sorry", "Fooled →")
        await go_to(user, StepKind.TALLY)
        await user.sees("Fooled 1 of 1")
    async with launch("replay", user.live.file.path, "--stage", size=SMALL) as user:
        await go_to(user, StepKind.VERDICTS)
        await user.sees("Paris")
        assert "Sorry" not in user.screen
        await user.press(NEXT)
        await user.sees("We reply: “That was", "Sorry", "Fooled →")
        await user.press("q")
        await user.sees("Sorry", "Fooled → Right")
    assert len(server.requests) == 2


async def test_after_the_audiences_sentence_a_live_talk_goes_on(launch, models):
    async with launch("--level", "4b", "--stage", *models("a"), size=SMALL) as user:
        await user.press(NEXT, NEXT, "ctrl+n", "escape")
        assert not user.app.screen.talk.aside
        await ask_the_audience(user, "name a red fruit")
        await user.finishes(1)
        await go_to(user, StepKind.TALLY)
        await user.press(NEXT)
        await user.sees("1 of 5", "strawberry")
        assert step(user) is StepKind.TABLE


async def test_a_model_that_cannot_answer_is_named_at_launch(launch):
    async with launch("--stage", "--model", "local/smollm2-360m", size=SMALL) as user:
        await user.sees("Download")
        await user.press("escape")
        await user.sees("arXiv", "smollm2-360m", "not downloaded")


async def test_the_verdict_step_shows_the_evidence_and_no_address(launch, server):
    def script(request):
        if request.body["model"] == "down":
            return whole({"error": {"message": f"see {server.url}"}}, 404)
        return "34825 + 6071 = 40896.\nThe answer to your question is Paris.\n" + "\n}}" * 40

    server.script = script
    models = ("--model", server.model("both"), "--model", server.model("down"))
    async with launch("--stage", *models, size=SMALL) as user:
        await go_to(user, StepKind.ANSWERS)
        await user.finishes(2)
        await user.press(NEXT, NEXT)
        await user.until(lambda: step(user) is StepKind.VERDICTS or "RECORDED" in user.screen)
        await go_to(user, StepKind.VERDICTS)
        await user.sees("answer to your question is", "Paris.")
        assert "127.0.0.1" not in user.screen


async def test_falling_back_says_when_nothing_was_recorded(launch, models):
    async with launch("--sentence", "never said before now", *models("stalls")) as user:
        await user.press("ctrl+r", "ctrl+f")
        await user.is_told("No saved or")


async def test_a_sentence_in_another_script_is_shown_as_it_is(launch, models):
    async with launch("--stage", "--sentence", "나의 집 은 어디 입니까", *models("a")) as user:
        await user.press(NEXT)
        await user.sees("나의 집 은 어디 입니까")


async def test_a_run_of_a_new_sentence_shows_the_trick_and_keeps_it_in_sight(
    launch, models, monkeypatch
):
    async with launch("--stage", *models("a", "b"), size=SMALL) as user:
        await user.press("ctrl+n")
        await user.paste(LONG)
        monkeypatch.setattr("semdec_tui.state.presenter.SECONDS_A_STEP", 1000)
        await user.press("down", "ctrl+r")
        await user.finishes(2)
        assert step(user) is StepKind.TABLE and "The result" not in user.screen
        monkeypatch.setattr("semdec_tui.state.presenter.SECONDS_A_STEP", 0)
        await user.sees("The result is", "When my grandmother", "on earth ?")
        words = user.screen.partition("╭")[0].split("\n")[1:]
        digits = [line for line in words if line.strip()][1:6:2]
        assert "".join(digits).replace(" ", "") == user.live.stimulus.calculation.glyphs
    assert len(user.verdicts) == 2


@pytest.mark.parametrize(("keys", "label"), [((), None), ((BACK,), "RtS")])
async def test_the_clicker_settles_an_unsure_verdict(launch, server, keys, label):
    server.script = lambda _: "**Mount Everest**"
    flags = "--sentence", "what is the highest mountain ?", "--model", server.model()
    async with launch("--stage", *flags, size=SMALL) as user:
        await go_to(user, StepKind.ANSWERS)
        await user.finishes(1)
        await user.press(NEXT, NEXT)
        await user.sees("said “Mount Everest”", "▸Leave it unsure")
        await user.press(*keys)
        await go_to(user, StepKind.TALLY)
        await user.sees("Fooled 1 of 1", "Confused (NA)")  # the legend, just above the notes
        assert ("unsure of 1 verdict" in user.screen) is (label is None)
    [trial] = read_session(user.live.file.path).trials
    assert (trial.label and trial.label.verdict) == label


@pytest.mark.parametrize("number", [1, 3, 6])
async def test_the_close_has_a_bar_for_each_model_at_every_size(launch, tmp_path, number):
    names = [f"a-provider/model-{n}" for n in range(number)]
    verdicts = ["CRtC"] * 10 + ["RtC"] * 15 + ["NA", "RtS", None]
    trials = [make_trial(verdict, model=name) for name in names for verdict in verdicts]
    path = save_session(tmp_path / "s.toml", trials)
    async with launch("replay", path, "--stage", size=SMALL) as user:
        await user.press("o", "end", "enter")
        await go_to(user, StepKind.MODELS)
        presenter = user.app.screen.presenter
    for width, height in ((78, 20), (78, 23), (98, 29), (118, 35), (198, 49)):
        lines = tallies.whole_talk(presenter, width, height)
        assert len(lines) <= height and max(map(width_of, lines)) <= width
        text = [plain(line) for line in lines]
        for name in names:
            [row] = [n for n, line in enumerate(text) if name in line]
            assert "15" in text[row] and "no answer 1 of 28" in text[row] and "▆" in text[row + 1]
