import pytest

from semdec_tui import paths
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.decode import read_session
from tests.factories import LONG
from tests.server import answer, solver, whole

pytestmark = pytest.mark.anyio
FRANCE = ("--level", "4b", "--length", "11")


@pytest.mark.parametrize(
    ("size", "count"), [((80, 24), 3), ((80, 24), 6), ((100, 30), 6), ((200, 50), 1)]
)
async def test_a_run_shows_every_verdict_and_saves_itself(launch, models, size, count):
    names = ["fooled", *(f"m{number}" for number in range(1, count))]
    async with launch(*FRANCE, *models(*names), size=size) as user:
        await user.sees("● LIVE", "34825 + 6071 = 40896 = is answer the studio ,", "Quit")
        await user.press("ctrl+r")
        await user.finishes(count)
        await user.until(
            lambda: all(f"{name} " in user.screen.partition("Tally")[2] for name in names)
        )
        await user.until(lambda: user.screen.partition("Tally")[0].count("✓ Right") == count - 1)
        await user.until(lambda: "✗ Fooled" in user.screen.partition("Tally")[0])
        assert [row.tally.n for row in user.app.screen.tally.rows] == [1] * count
    assert len(read_session(user.live.file.path).trials) == count


async def test_a_typed_sentence_is_explained_and_then_run(launch, models, server):
    async with launch(*models("a")) as user:
        await user.press("ctrl+n", *"hi", "enter")
        await user.sees("! ", "New sentence")
        await user.type(" to [/b] you")
        await user.press("ctrl+r")
        await user.finishes(1)
        await user.sees("Your sentence", "✓ Right")
    assert server.requests[0].prompt.endswith("hi to [ / b ] you")


async def test_the_editor_blocks_a_duplicate_and_undoes_and_saves(launch, models, server):
    async with launch(*FRANCE, *models("a")) as user:
        user.app.screen.editor.fields["+"].focus()
        await user.type("of")
        await user.sees("share “of”")
        await user.press("ctrl+r")
        await user.is_told("cannot run yet")
        assert not server.requests
        await user.press("ctrl+z")
        await user.sees("Level 4b", "France")
        await user.press("ctrl+shift+a", *"Peru", "ctrl+r")
        await user.finishes(1)
        await user.press("f6")
        await user.sees("+ is represented by “Peru”")
        await user.press("escape", "ctrl+s", "enter")
        await user.is_told("Saved in")
    [stimulus] = load_preset("mine").stimuli
    assert stimulus == user.live.file.session.trials[0].stimulus
    assert (stimulus.level, stimulus.tokens[5]) == ("custom", "Peru")


async def test_an_edit_that_is_left_stays_in_the_picker(launch, models):
    async with launch(*models("a")) as user:
        user.app.screen.editor.fields["+"].focus()
        await user.type("zebra")
        user.app.screen.picker.focus()
        await user.press("down", "end")
        await user.sees("Your sentence", "zebra")


@pytest.mark.parametrize("key", ["escape", "ctrl+c", "ctrl+q"])
async def test_stopping_closes_the_request_and_gives_no_verdict(launch, models, server, key):
    async with launch(*models("stalls")) as user:
        await user.press("ctrl+r")
        await user.sees("Let me see", "writing")
        await user.press(key)
        await user.until(server.requests[0].closed.is_set)
    [trial] = read_session(user.live.file.path).trials
    assert (trial.status, trial.verdict, trial.response) == ("cancelled", None, "Let me see")


async def test_a_retry_counts_down(launch, models, server):
    server.script = lambda r: solver(r) if r.number > 1 else whole({}, 429, Retry_After="2")
    async with launch(*models("a")) as user:
        await user.press("ctrl+r")
        await user.sees("retry in 1 s", "rate limited")
        await user.sees("✓ Right", "attempt 2")


async def test_markup_and_escapes_stay_text(launch, models, server):
    text = "[/bold] [@click=app.quit]x[/] \x1b[2J\x9b 3*4"
    server.script = lambda r: text if r.number == 1 else whole({"error": text}, 404)
    async with launch(*models("[red]m")) as user:
        await user.press("ctrl+r")
        await user.sees("[/bold] [@click=app.quit]x[/] ␛[2J� 3*4", "─ [red]m ─")
        await user.press("ctrl+r")
        await user.sees("! failed", "[/bold]", "1 with no verdict")
        assert "\x1b" not in user.screen
    assert user.live.file.session.trials[0].response == text


async def test_a_pane_follows_until_scrolled_and_rewraps_and_copies(launch, models, server):
    text = "\n".join(f"line {number} " + "word " * 20 for number in range(100))
    server.script = lambda _: answer(text, reasoning="private thoughts")
    async with launch(*models("a")) as user:
        await user.press("ctrl+r")
        await user.click_on("line 99")
        await user.press("home", "c")
        await user.sees("line 0", "▸ reasoning")
        assert user.app.clipboard == text and "private" not in user.screen
        await user.pilot.resize_terminal(80, 24)
        await user.click_on("▸ reasoning")
        await user.sees("private thoughts", "line 0")
        pane = user.app.screen.responses.shown[0]
        await user.pilot.mouse_down(pane, (4, 2))
        await user.pilot.hover(pane, (10, 2))
        await user.pilot.mouse_up(pane, (10, 2))
        assert user.app.screen.get_selected_text().strip() == "private"


async def test_many_repeats_of_a_level_with_scopes_and_history(launch, models):
    async with launch("--level", "4b", *models("a")) as user:
        await user.press("ctrl+o", "2")
        await user.click_on("level 4b (5)")
        await user.click_on("Send 10 requests")
        await user.finishes(10)
        tally = user.app.screen.tally
        await user.until(lambda: tally.rows[0].tally.n == 2)
        await user.press("ctrl+t")
        assert tally.rows[0].tally.n == 10
        await user.press(*["pageup"] * 10)
        await user.sees("round 1 of 10")
        await user.press("f7")
        await user.sees("10/10", "level 4b")


async def test_controls_show_one_model_across_four_conditions(launch, models):
    async with launch(*FRANCE, *models("a")) as user:
        await user.press("ctrl+k", "ctrl+r")
        await user.finishes(4)
        await user.sees("sentence · a", "scrambled · a", "nonsense · a", "digits · a")
        assert len(user.app.screen.tally.rows) == 4


async def test_one_key_overrules_and_both_verdicts_are_kept(launch, models):
    async with launch(*FRANCE, *models("fooled")) as user:
        await user.press("ctrl+r")
        await user.click_on("answers the sentence")
        await user.press("3", "n", *"odd", "enter")
        await user.sees("Confused (NA) · overruled", "1 overruled", "Note: odd")
    [trial] = read_session(user.live.file.path).trials
    assert (trial.grade.verdict, trial.verdict, trial.label.note) == ("RtS", "NA", "odd")


async def test_a_disk_that_refuses_lets_the_user_save_elsewhere(launch, models, tmp_path):
    (tmp_path / "taken").write_text("")
    async with launch(*models("a"), "--sessions-dir", tmp_path / "taken" / "in") as user:
        await user.press("ctrl+r")
        await user.sees("Save elsewhere", "Not saved")
        await user.finishes(1)
        user.app.screen.query_one("Field").value = str(tmp_path / "safe.toml")
        await user.press("enter")
        await user.is_told("goes on in")
    assert read_session(tmp_path / "safe.toml").trials[0].verdict == "CRtC"


async def test_help_and_the_palette_offer_the_keys(launch, models):
    async with launch(*models("a")) as user:
        await user.press("f1")
        await user.sees("answered the sentence", "ctrl+r  Run this sentence")
        await user.press("escape", "ctrl+p", *"exact prompt")
        await user.sees("Show the exact prompt")
        await user.press("enter")
        await user.sees("Correspondence table")
    assert not paths.sessions_dir().exists()


async def test_a_long_question_runs_as_a_multiplication(launch, models, server):
    async with launch(*models("a", "b"), size=(80, 24)) as user:
        await user.press("ctrl+n")
        await user.paste(LONG)
        await user.press("down", "down", "ctrl+r")
        await user.finishes(2)
        stimulus = user.live.stimulus
        await user.sees("When my grandmother", "on earth ?", " × ", str(stimulus.result))
    assert stimulus.tokens == tokenize(LONG) and stimulus.calculation.operation == "multiply"
    assert user.verdicts == ["CRtC", "CRtC"]


async def test_an_added_mark_is_shown_and_terms_are_chosen(launch, models):
    async with launch(*models("a")) as user:
        await user.press("ctrl+n")
        await user.paste("I love you")
        await user.sees("“.” was added at the end")
        await user.paste(" more than words can say")
        await user.press("tab", *"1,000", "tab", "tab", "3", "enter")
    stimulus = user.live.stimulus
    assert (len(stimulus.calculation.terms), stimulus.lures) == (3, ("1,000",))


async def test_a_pane_marks_a_spent_budget_and_a_cut_off(launch, server):
    forced = "Time is up."
    server.script = lambda _: answer(
        "First, 34825 + 6", reasoning=f"Let me see{forced}", finish="length"
    )
    flags = "--model", server.model(), "--param", f"reasoning_budget_message={forced}"
    async with launch(*FRANCE, *flags) as user:
        await user.press("ctrl+r")
        await user.sees("ended the reasoning here.", "! cut off", "so it has no verdict")
        await user.press("r")
        await user.sees("│ Let me see ", "The server, not the", "“Time is up.”")
    async with launch("replay", user.live.file.path) as user:
        await user.sees("ended the reasoning here.", "! cut off")
