"""Changing the prompt in the app."""

import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.wording import PAPER, WORDINGS
from semdec_tui.state.wordings import Wordings, to_compare
from semdec_tui.store.wordings import saved_wordings

pytestmark = pytest.mark.anyio


async def test_an_edit_is_explained_saved_and_sent(launch, models, server):
    async with launch(*models("a"), size=(80, 24)) as user:
        await user.press("f6", "tab", "tab", "delete")
        await user.sees("paper-edited", "! the row has no {glyph}")
        await user.press("ctrl+r")
        assert not server.requests
        await user.press("{", "tab", *"Hi [/b]")
        await user.sees("[system]", "not saved")
        await user.press("ctrl+s", *"paper", "enter")
        await user.sees("built-in")
        await user.press("2", "enter")
        await user.is_told("--wording paper2")
        await user.press("ctrl+r")
        await user.finishes(1)
        await user.sees("wording: paper2")
    assert server.requests[0].body["messages"][0] == {"role": "system", "content": "Hi [/b]"}
    assert saved_wordings()["paper2"].id == user.live.session.trials[0].slot.prompt.wording_id


async def test_ticked_wordings_stand_side_by_side_on_one_model(launch, models):
    async with launch(*models("a", "b")) as user:
        await user.press("f6", "space", "down", "space", "down", "space")
        await user.sees("puts the 3 ticked wordings side by side")
        await user.press("enter")
        await user.sees("paper · a", "warning · a", "decode-first · a")
        await user.press("ctrl+r")
        await user.finishes(6)
        rounds = [[(p.slot.model.name, p.slot.prompt.wording) for p in r] for r in user.live.rounds]
        assert rounds == [[(m, w) for w in ("paper", "warning", "decode-first")] for m in "ab"]
        await user.until(lambda: [row.tally.n for row in user.app.screen.tally.rows] == [1] * 6)


def test_an_edit_never_takes_the_name_or_the_place_of_its_original():
    wordings = Wordings()
    wordings.offer(WORDINGS, [])
    paper = wordings.find(PAPER)
    edits = [wordings.edit(paper, {"system": text}) for text in ("One.", "Two.")]
    assert [each.name for each in to_compare([paper, *edits])] == [
        "paper",
        "paper-edited",
        "paper-edited-2",
    ]
    mine = wordings.save(edits[0], "mine")
    with pytest.raises(SemdecError, match="already"):
        wordings.save(edits[1], "mine")
    wordings.save(wordings.edit(mine, {"system": "Three."}), "mine")
    assert saved_wordings()["mine"].system == "Three." and paper.wording == PAPER
    with pytest.raises(SemdecError, match="up to 6"):
        to_compare(wordings.drafts)
