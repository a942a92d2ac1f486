from pathlib import Path

import pytest

from semdec_tui import paths
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.playlist import Playlist
from semdec_tui.state.workspace import TOUR_RECORDINGS
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.tui.stage import tour

pytestmark = pytest.mark.anyio


def test_the_tours_round_has_a_sure_fooled_and_a_sure_right_that_looks_right():
    playlist = Playlist([read_session(paths.locate(Path(name))) for name in TOUR_RECORDINGS])
    trials = playlist.trials_in(playlist.round_of(tour.PICKED))
    assert len({trial.model.key for trial in trials}) == 4
    assert len({trial.slot.prompt.messages for trial in trials}) == 1
    assert any(trial.surely_fooled for trial in trials)
    right = [trial for trial in trials if trial.possible == {Verdict.CRTC}]
    assert right and all(str(t.stimulus.result) in t.response[-20:] for t in right)
    assert sum(tour.SECONDS.values()) < 60


async def test_a_first_launch_is_told_everything_with_no_key(launch, monkeypatch):
    monkeypatch.setattr(tour, "SECONDS", dict.fromkeys(tour.SECONDS, 1000.0))
    async with launch(size=(80, 24)) as user:
        await user.press("enter")
        await user.sees("▶ RECORDING", "picked to show the difference", "disguised addition")
        await user.press("pagedown")
        await user.sees("The model is told")
        await user.press(*["pagedown"] * 3)
        await user.sees("thinking-smollm3", "short-smollm2", "Right: it got", "Fooled:")
        await user.press("pagedown")
        await user.sees("recorded answers", *(f"{each.plain}:" for each in Verdict))
        monkeypatch.setattr(tour, "SECONDS", dict.fromkeys(tour.SECONDS, 0.1))
        await user.sees("Try your own sentence")
        await user.press("enter")
        await user.sees("● LIVE", "New sentence")
