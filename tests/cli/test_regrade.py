from dataclasses import replace
from pathlib import Path

import pytest

from semdec_tui import grading, paths
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.runs.regrade import changes
from semdec_tui.store.sessions.decode import read_session
from tests.factories import FRANCE, make_follow_up, make_trial, save_session

RIGHT = "34825 + 6071 = 40896"


@pytest.fixture
def saved():
    trials = [
        make_trial("NA", response=RIGHT),
        make_trial("NA", response="Paris", label=Label(Verdict.RTC, "my call")),
        make_trial("CRtC", response=RIGHT),
        make_trial(response=RIGHT, grade=grading.grade(FRANCE, RIGHT), reasoning=RIGHT),
        make_trial(response=RIGHT, grade=grading.grade(FRANCE, RIGHT)),
        make_trial(None, response=RIGHT),
    ]
    return save_session(Path("old.toml"), trials)


def test_changes_are_the_graded_trials_that_differ(saved):
    found = changes(read_session(saved).trials)
    assert [change.verdict_changed for change in found] == [True, True, False, False]
    assert found[3].trace.summed


def test_a_follow_up_that_kept_a_verdict_is_no_change_once_that_was_overruled():
    first = make_trial("RtS", response="Paris")
    kept = make_follow_up(first, response="Yes, I am sure.")
    [change] = changes([replace(kept, earlier=replace(first, label=Label(Verdict.NA)))])
    assert change.grade.kept and not change.verdict_changed


def test_regrading_appends_shows_the_changes_and_keeps_overrules(cli, saved):
    before = saved.read_bytes()
    code, out, err = cli("regrade", saved)
    first, second = out.splitlines()
    trials = read_session(saved).trials
    assert code == 0
    assert trials[0].id in first and "NA → CRtC" in first
    assert "NA → RtS (a reviewer's RtC still counts)" in second
    assert "2 of 5 verdicts changed, and 2 more" in err
    assert [trial.verdict for trial in trials] == ["CRtC", "RtC", "CRtC", "CRtC", "CRtC", None]
    assert trials[1].label.note == "my call"
    assert saved.read_bytes().startswith(before)


def test_a_second_regrade_changes_nothing(cli, saved):
    cli("regrade", saved)
    once = saved.read_bytes()
    assert cli("regrade", saved).out == ""
    assert saved.read_bytes() == once


def test_a_dry_run_saves_nothing(cli, saved):
    before = saved.read_bytes()
    assert "NA → CRtC" in cli("regrade", saved, "--dry-run").out
    assert saved.read_bytes() == before


@pytest.mark.parametrize("name", ["old", "old.toml"])
def test_a_shipped_recording_is_never_written(cli, saved, monkeypatch, name):
    monkeypatch.setattr(paths, "shipped_recordings", lambda: [saved.resolve()])
    before = saved.read_bytes()
    code, _, err = cli("regrade", name)
    assert (code, saved.read_bytes()) == (2, before)
    assert "included recording" in err
    assert cli("regrade", name, "--dry-run").code == 0
