import pytest

import semdec_tui
from semdec_tui.store.sessions.decode import read_session
from tests.factories import make_trial, save_session

pytestmark = pytest.mark.anyio


@pytest.fixture
def session(tmp_path):
    trials = [
        make_trial("CRtC", model="secret", response="40896"),
        make_trial("RtS", model="secret", response="Paris"),
        make_trial("NA", model="secret", response="Lyon", unsure=True),
        make_trial(None),
    ]
    return save_session(tmp_path / "s.toml", trials)


async def test_unsure_trials_come_first_and_the_name_can_be_hidden(launch, session):
    async with launch("replay", session) as user:
        await user.press("f4", "h")
        await user.sees("Lyon", "1 of 3", "1 unsure left", "model hidden")
        assert "secret" not in user.screen
        await user.press("4")
        await user.sees("2 of 3", "0 unsure left · 1 overruled")
    assert read_session(session).trials[2].verdict == "RtS"


async def test_a_sample_is_labelled_blind_and_gives_kappa(launch, session):
    async with launch("replay", session) as user:
        await user.press("f4", "s", "enter")
        for place in ("1 of 2", "2 of 2"):
            await user.sees("random sample, blind", place)
            assert "✓" not in user.screen and "✗" not in user.screen
            await user.press("4" if "┃ Paris" in user.screen else "1")
        await user.sees("2 of 2 agree (100%) · kappa 1.00")


async def test_regrading_shows_the_changes_and_keeps_overrules(launch, session):
    async with launch("replay", session) as user:
        await user.press("f4", "2", "g")
        await user.sees("1 verdict would change", "Confused → Fooled  Lyon")
        await user.press("enter")
        await user.sees("REVIEW")
    trial = read_session(session).trials[2]
    assert (trial.grade.verdict, trial.verdict) == ("RtS", "RtC")


async def test_a_key_asks_a_judge_and_a_label_carries_its_name(launch, recording, server):
    async with launch("replay", recording, "--reviewer", "second") as user:
        server.script = lambda _: '{"quote": "Paris", "verdict": "NA"}'
        await user.press("f4", "j", *server.model("wise"), "tab", "space", "enter")
        await user.click_on("Send 20 requests")
        await user.is_told("wise judged 10 of 20 verdicts")
        await user.sees("as second")
        await user.press("4")
    rows = semdec_tui.load(recording)
    assert sum(row["judge"] == "wise" for row in rows) == 10
    assert [row["reviewer"] for row in rows if row["reviewer"]] == ["second"]
