import pytest

from semdec_tui import paths
from semdec_tui.replay.order import scenes_in_order
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.timeline import HOLD, Timeline
from semdec_tui.store.sessions.decode import read_session


@pytest.mark.parametrize("path", paths.shipped_recordings(), ids=lambda path: path.stem)
def test_a_recording_opens_on_its_point_and_plays_no_slower_than_it_ran(path):
    session = read_session(path)
    timeline = Timeline(playlist := Playlist([session]))
    first = timeline.rounds[scenes_in_order(playlist)[0].shown]
    verdicts = {session.trial(slot.id).verdict for slot in first}
    point = "RtS" if "RtS" in {trial.verdict for trial in session.trials} else "CRtC"
    if session.study.name == "ladder":  # its point is the climb, whatever the first answers were
        assert first[0].prompt.stimulus.length == min(t.stimulus.length for t in session.trials)
    else:
        assert point in verdicts
    ran = max(trial.started + trial.seconds for trial in session.trials)
    assert timeline.duration <= max(ran, 60.01)


def test_a_batch_that_is_sped_up_still_rests_on_each_verdict():
    timeline = Timeline(Playlist([read_session(paths.shipped_recordings()[0])]))
    assert timeline.pace > 2
    assert timeline.starts[1] - timeline.end_of(0) == pytest.approx(HOLD, abs=0.01)
