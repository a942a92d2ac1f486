from dataclasses import replace

import pytest

from semdec_tui import paths
from semdec_tui.replay.order import contrast
from semdec_tui.tui.stage import tour
from tests.factories import make_session, make_trial, save_session

pytestmark = pytest.mark.anyio


@pytest.fixture
def hurried(monkeypatch):
    assert sum(tour.SECONDS.values()) < 55
    monkeypatch.setattr(tour, "SECONDS", dict.fromkeys(tour.SECONDS, 0.5))


def beside(trial, other):
    return replace(trial, slot=replace(trial.slot, round=other.slot.round))


def test_the_pair_is_sure_and_of_one_round_where_it_can_be():
    right, doubtful, fooled = make_trial(), make_trial("RtS", unsure=True), make_trial("RtS")
    trials = [right, beside(doubtful, right), fooled]
    assert contrast(make_session(trials)) == [fooled, right]
    neighbour = beside(make_trial(response="a much longer answer"), fooled)
    assert contrast(make_session([*trials, neighbour])) == [fooled, neighbour]
    assert contrast(make_session([right])) == [right]


async def test_a_first_launch_is_told_everything_with_no_key(
    launch, recording, server, monkeypatch, hurried
):
    monkeypatch.setattr(paths, "shipped_recordings", lambda: [recording])
    sent = len(server.requests)
    async with launch(size=(80, 24)) as user:
        await user.click_on("Play a recording")
        await user.sees("▶ RECORDING", "a selection from its 20 answers")
        await user.sees("is given this table")
        await user.sees("✓ Right (CRtC)", "✗ Fooled (RtS)")
        await user.sees("Right 10 · of 10", "Fooled 10 · of 10")
        await user.sees("Try your own sentence")
        await user.press("enter")
        await user.sees("● LIVE", "New sentence")
    assert len(server.requests) == sent


async def test_two_rounds_are_told_where_none_has_both(launch, tmp_path, monkeypatch, hurried):
    trials = [make_trial(response="It is 40896"), make_trial("RtS", response="Paris, I think")]
    path = save_session(tmp_path / "s.toml", trials)
    monkeypatch.setattr(paths, "shipped_recordings", lambda: [path])
    async with launch(size=(80, 24)) as user:
        await user.click_on("Play a recording")
        await user.sees("Paris, I think", "✗ Fooled")
        await user.sees("It is 40896", "✓ Right")
        await user.sees("Right 1 · Fooled 1 · of 2")
        await user.sees("What next?")
        await user.press("escape")
        await user.sees("Sentences", "▶ RECORDING")
