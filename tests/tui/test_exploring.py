"""Reading answers, and picking up where one left off."""

import pytest

from semdec_tui.store.sessions.decode import read_session
from semdec_tui.tui.dialogs.dialog import Confirm

pytestmark = pytest.mark.anyio


async def test_an_answer_is_typeset_zoomed_and_shown_raw(launch, models, server):
    flags, text = models("a", "b"), "### Step 2\n**3*4** gives \\( \\boxed{\\text{40896}} \\)"
    server.script = lambda _: text
    async with launch(*flags, size=(80, 24)) as user:
        await user.press("ctrl+r")
        await user.finishes(2)
        await user.press("z")
        await user.sees("3*4 gives 40896")
        assert "Tally" not in user.screen and "###" not in user.screen
        await user.press("m")
        await user.sees("### Step 2", "\\boxed{\\text{40896}}")
        await user.press("4")
        assert user.verdicts.count("RtS") == 1
        await user.press("u", "z", "z")
        await user.sees("Tally")
    assert [(t.response, t.verdict) for t in user.live.file.session.trials] == [(text, "CRtC")] * 2


async def test_a_finished_session_resumes_with_its_models_and_tally(launch, recording):
    async with launch("replay", "--sessions-dir", recording.parent) as user:
        await user.sees("right, fooled")
        await user.press("slash", *"odyssey fooled", "enter")
        await user.sees("1 session")
        await user.press("c")
        await user.until(lambda: isinstance(user.app.screen, Confirm))
        await user.press("enter")
        await user.sees("● LIVE", "20 trials", "✓2 ✗2 how do you")
        await user.press("ctrl+r")
        await user.finishes(22)
    assert len(read_session(recording).trials) == 22


async def test_a_session_is_deleted_only_after_asking(launch, recording):
    async with launch("replay", "--sessions-dir", recording.parent) as user:
        await user.sees("right, fooled")
        await user.press("d", "escape")
        assert recording.exists()
        await user.press("d", "enter")
        await user.until(lambda: not recording.exists())
    assert not recording.exists()


async def test_typed_sentences_and_the_theme_are_remembered(launch, models):
    async with launch(*models("a")) as user:
        await user.press("f9", "ctrl+n", *"to be or not to be")
        await user.sees("“.” was added")
        await user.press("enter")
    async with launch(*models("a")) as user:
        assert user.app.theme == "semdec-light" and "France" in user.live.stimulus.sentence
        await user.press("slash", *"or not", "enter")
        await user.until(lambda: user.live.stimulus.sentence == "to be or not to be .")
        assert "strawberry" not in user.screen
        await user.press("delete")
        await user.sees("none matches")
    async with launch(*models("a")) as user:
        assert not user.app.workspace.sentences.own


async def test_a_lure_that_an_edit_leaves_behind_is_flagged(launch, models):
    async with launch(*models("a"), size=(200, 50)) as user:
        await user.sees("pgup Earlier")
        user.app.screen.editor.fields["+"].value = "Spain"
        await user.sees("still its usual answer?")


async def test_arrows_move_about_the_table_and_undo_brings_the_answers_back(launch, models):
    async with launch(*models("fooled"), size=(80, 24)) as user:
        await user.press("ctrl+r")
        await user.finishes(1)
        await user.press("tab")
        await user.sees("↑↓←→ Move", "^z Undo")
        await user.press("down", *"ox", "down", *"yak", "right", *"elk", "left", "left")
        fields = user.live.draft.fields
        assert [fields[glyph] for glyph in "238"] == ["ox", "yak", "elk"]
        await user.sees("ctrl+r sends the prompt")
        await user.press("ctrl+z", "ctrl+z", "ctrl+z")
        await user.sees("Level 4b", "✗ Fooled (RtS)")
        assert user.app.screen.tally.rows[0].tally.rts == 1


async def test_a_finished_pane_opens_after_a_table_that_it_cannot_hold(launch, models, server):
    flags, rows = models("a"), "".join(f"| word{n} | {n} |\n" for n in range(20))
    server.script = lambda _: f"| Symbol | Digit |\n|---|---|\n{rows}\nThe result is 40896."
    async with launch(*flags, size=(80, 24)) as user:
        await user.press("ctrl+r")
        await user.sees("✓ Right", "↑ 22 more lines", "The result is 40896.")
        assert "word19" not in user.screen
        await user.click_on("The result is")
        await user.press("up")
        await user.sees("word19")
