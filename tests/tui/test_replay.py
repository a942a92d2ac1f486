import json
import random

import pytest

from semdec_tui import paths
from semdec_tui.replay.player import Player
from semdec_tui.replay.playlist import Playlist
from semdec_tui.state.panes import Rounds
from semdec_tui.store.sessions.decode import read_session
from tests.server import DROP, Response, answer, chunk

pytestmark = pytest.mark.anyio


def shown(player):
    panes = player._viewer[player.index]
    return [(p.phase, p.reasoning, p.answer) for p in panes], {t.id for t in player._viewer.trials}


def test_a_position_looks_the_same_however_it_was_reached(recording):
    session = read_session(recording)
    wandering, rng = Player(Playlist([session]), Rounds()), random.Random(1)
    for position in (rng.uniform(0, wandering.timeline.duration) for _ in range(200)):
        direct = Player(Playlist([session]), Rounds())
        direct.seek(position)
        wandering.seek(position)
        assert shown(wandering) == shown(direct)
    wandering.seek(wandering.timeline.duration)
    assert len(wandering._viewer.trials) == 20


def test_a_long_wait_is_shortened_and_a_failed_attempt_replays(ask, tmp_path):
    script = [Response([chunk(content="Par"), 0.2, DROP]), answer("408", 1.6, "96")]
    ask(lambda _: script.pop(0))
    player, seen = Player(Playlist([read_session(tmp_path / "asked-0.toml")]), Rounds()), []
    while player.playing:
        player.advance(0.01)
        seen.append(player._viewer[0][0].answer)
    assert [text for text in dict.fromkeys(seen) if text] == ["Par", "408", "40896"]
    assert player.timeline.end_of(0) < player.clock() - 0.4


async def test_a_replay_plays_at_once_and_makes_no_request(launch, recording, server):
    before, sent = recording.read_bytes(), len(server.requests)
    async with launch("replay", recording, "--speed", 64) as user:
        await user.sees("▶ RECORDING", "round 10 of 10", "✓ Right")
        await user.press("ctrl+r")
        await user.is_told("This is a recording")
        await user.until(lambda: not user.app.screen.player.playing)
        await user.press("ctrl+t", "ctrl+t", *["pageup"] * 7)
        assert [row.tally.n for row in user.app.screen.tally.rows] == [3, 3]
        await user.press("x")
        await user.sees("round 4 of 10")
    assert (recording.read_bytes(), len(server.requests)) == (before, sent)


async def test_the_included_thinking_model_replays_beside_its_plain_twin(launch):
    async with launch("replay", "thinking-smollm3", size=(140, 70)) as user:
        await user.press("space", "pagedown", "pageup")
        await user.sees("(thinking=low)", "The thinking budget of 512", "✓ Right", "0.9 tok/s")


async def test_going_live_takes_the_sentence_into_a_new_session(launch, recording, models):
    before = recording.read_bytes()
    async with launch("replay", recording, *models("live")) as user:
        await user.press("space", "pagedown", "pagedown", "ctrl+g", "ctrl+r")
        await user.finishes(1)
        await user.sees("● LIVE", "odyssey")
        assert "RECORDING" not in user.screen
        await user.press("ctrl+g")
        await user.sees("▶ RECORDING", "round 3 of 10")
    assert recording.read_bytes() == before and user.live.file.path.exists()


async def test_replaying_the_live_session_leaves_it_alone(launch, models):
    async with launch(*models("a")) as user:
        await user.press("ctrl+r")
        await user.finishes(1)
        first = user.live.file.path
        await user.press("f3")
        await user.sees(first.stem)
        await user.press("enter")
        await user.sees("▶ RECORDING")
        await user.press("ctrl+g", "ctrl+r")
        await user.finishes(1)
    assert len(read_session(first).trials) == 1 and user.live.file.path != first


async def test_bookmarks_on_an_included_recording_go_to_a_copy_and_make_a_selection(
    launch, recording, monkeypatch
):
    monkeypatch.setattr(paths, "shipped_recordings", lambda: [recording])
    before = recording.read_bytes()
    async with launch("replay", recording) as user:
        await user.sees("▶ RECORDING")
        await user.press("space", "pagedown", "b", "s", *"Best", "enter")
        await user.is_told("Saved")
    assert recording.read_bytes() == before
    saved = {read_session(path).kind: path for path in paths.sessions_dir().iterdir()}
    copy, selection = read_session(saved["run"]), read_session(saved["selection"])
    assert {trial.id for trial in selection.trials} == copy.bookmarks
    assert [copy.trial(trial.id) for trial in selection.trials] == selection.trials
    async with launch("replay", saved["selection"]) as user:
        await user.sees("SELECTION", "a selection, not a sample", "Best")


async def test_the_browser_filters_titles_and_flags_damage(launch, recording):
    (recording.parent / "broken.toml").write_text("[oops")
    async with launch("replay", "--sessions-dir", recording.parent) as user:
        await user.sees("! damaged", "broken", "right, fooled")
        await user.press("slash", *"fooled", "enter", "t", *"My talk", "enter")
        await user.sees("My talk", "1 session")
        await user.press("r")
        await user.sees("Verdicts by level")
        await user.press("a")
        await user.sees("What was found")
        await user.press("tab")
        await user.sees("Table 4")
        await user.press("enter")
        await user.sees("REVIEW", "1 of 10")
    assert read_session(recording).title == "My talk"


async def test_the_browser_resumes_after_naming_the_server(launch, recording, server):
    text = recording.read_text()
    recording.write_text(text[: text.rindex("\n[[trial]]")])
    async with launch("replay", "--sessions-dir", recording.parent) as user:
        await user.sees("unfinished")
        await user.press("c")
        await user.sees(server.url)
        await user.press("enter")
        await user.sees("Send 1 request")
        await user.press("enter")
        await user.finishes(20)
        await user.sees("● LIVE")
    assert not read_session(recording).gaps() and len(server.requests) == 21


async def test_an_imported_session_replays_and_says_so(launch, cli, tmp_path):
    row = {"sentence": "who wrote the odyssey ?", "calculation": "12+3=", "response": "Homer"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    cli("grade", "rows.jsonl", "--out", "s.toml")
    async with launch("replay", "s.toml") as user:
        await user.sees("IMPORTED", "Homer", "✗ Fooled")
        await user.press("f6")
        await user.sees("prompt is unknown")
        await user.press("escape", "ctrl+g")
        await user.sees("● LIVE", "has no symbol")


async def test_the_table_of_models_fits_a_small_terminal(launch):
    async with launch("replay", "ladder-smollm3", size=(80, 24)) as user:
        await user.press("f2")
        await user.sees("Breaking points", "0/102", "$0.00")


@pytest.fixture
def other(cli, recording, models, tmp_path):
    cli("run", "--like", recording, *models("third"), "--out", tmp_path / "other.toml")
    return tmp_path / "other.toml"


async def test_changes_to_recordings_side_by_side_go_to_the_right_files(launch, recording, other):
    async with launch("replay", recording, other, recording, size=(160, 40)) as user:
        await user.press("space", "pagedown", "pageup")
        await user.sees("round 1 of 10", "from talk", "from other")
        await user.press("b")
        user.app.screen.responses.shown[2].focus()
        await user.pilot.pause()
        await user.press("3")
        await user.sees("overruled")
        await user.press("f5", "o", "a", "space", "s", "escape")
    first, second = read_session(recording), read_session(other)
    assert (len(first.bookmarks), len(second.bookmarks)) == (2, 1)
    assert [sum(t.overruled for t in each.trials) for each in (first, second)] == [0, 1]
    assert len(first.order.trials) == 2 and not second.order.trials
