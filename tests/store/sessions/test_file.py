import random
import tomllib
from dataclasses import replace
from pathlib import Path

import portalocker
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.controls import fresh_draw
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.runs.hunt_plans import is_confirming
from semdec_tui.store.sessions.decode import decode_session, read_session
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.store.sessions.index import summaries
from tests.factories import FRANCE, make_trial, save_session

VERSION_1 = Path(__file__).parent / "version-1.toml"
texts = st.lists(
    st.text() | st.sampled_from(["\r\n", "\n# end\n", '"""', "\\", "\n[[trial]]\n", "\x00\x1b\x9b"])
).map("".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts, texts, texts, st.sampled_from([None, *Verdict]))
def test_a_session_comes_back_exactly(tmp_path, response, reasoning, name, verdict):
    path = tmp_path / "s.toml"
    path.unlink(missing_ok=True)
    model = Model(f"m{name}", "m", params={"temperature": 0.5, "stop": [name]})
    plan = make_plan([FRANCE], [model], controls=True, fresh=True)
    label = verdict and Label(verdict, name)
    trials = [
        make_trial(verdict, slot=slot, response=response, reasoning=reasoning, label=label)
        for slot in plan.slots
    ]
    session = read_session(save_session(path, trials, plan, title=name))
    assert (session.trials, session.plans, session.title) == (trials, [plan], name)


def test_cut_at_any_byte_it_opens_with_every_trial_that_had_ended(tmp_path):
    path, ends = tmp_path / "s.toml", []
    with SessionFile.create(path) as file:
        for text in ("one\n# end\n", "twö 😀", "three\nlines\n"):
            file.add_trial(make_trial(response=text))
            ends.append(path.stat().st_size - 1)  # the last newline is not needed
    data, trials = path.read_bytes(), file.session.trials
    for cut in range(data.index(b"# end\n") + 6, len(data) + 1):
        session = decode_session(data[:cut], path)
        assert session.trials == trials[: sum(end <= cut for end in ends)]


def test_a_torn_tail_is_reported_and_cut_off_and_unknown_records_stay(tmp_path):
    path = save_session(tmp_path / "s.toml", [make_trial()])
    path.write_text(path.read_text() + '\n[[future]]\nx = 1\n# end\n\n[[title]]\ntext = "torn"\n')
    with SessionFile.open(path) as file:
        assert "torn last record" in file.session.notices[0] and not file.session.title
        file.add_trial(make_trial())
    document = tomllib.loads(path.read_text())
    assert document["future"] == [{"x": 1}] and "title" not in document
    assert len(document["trial"]) == 2


def test_two_writers_never_share_a_file(tmp_path):
    with SessionFile.create(tmp_path / "s.toml") as first:
        first.add_trial(make_trial())
        with pytest.raises(SaveError, match="in use by another"):
            SessionFile.open(first.path).set_title("mine")


def test_what_the_disk_refused_is_saved_elsewhere_whole(tmp_path):
    (tmp_path / "taken").write_text("a file where a folder should be")
    with SessionFile.create(tmp_path / "taken" / "s.toml") as file:
        with pytest.raises(SaveError, match="cannot save"):
            file.add_trial(make_trial())
        file.move_to(tmp_path / "safe.toml")
        file.add_trial(make_trial())
    assert read_session(tmp_path / "safe.toml").trials == file.session.trials


def test_a_session_with_no_trials_leaves_no_file(tmp_path):
    save_session(tmp_path / "s.toml", [], make_plan([FRANCE], [Model("a")]))
    assert not (tmp_path / "s.toml").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.replace(b"version = 4", b"version = 99", 1), "format version 99"),
        (lambda data: b"", "it is empty"),
        (lambda data: b"name = 1", "no session header"),
        (lambda data: data.decode().encode("utf-16"), "not UTF-8"),
        (lambda data: data.replace(b"repeat = 1", b'repeat = "x"'), "trial 1: “repeat” must be"),
        (lambda data: b"x = " + b"[" * 3000, "is not a session"),
    ],
)
def test_a_file_that_cannot_open_names_the_cause(tmp_path, change, cause):
    path = save_session(tmp_path / "s.toml", [make_trial()])
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(SemdecError, match=cause):
        read_session(path)


def test_an_editors_bom_and_line_ends_make_no_difference(tmp_path):
    path = save_session(tmp_path / "s.toml", trials := [make_trial(response="a\nb")])
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_session(path).trials == trials


def test_a_summary_follows_its_file(tmp_path):
    path = save_session(tmp_path / "s.toml", [trial := make_trial("RtS")])
    assert list(summaries([path])) == list(summaries([path]))
    with SessionFile.open(path) as file:
        file.add_trial(replace(make_trial("CRtC", slot=trial.slot), attempt=2))
    [summary] = summaries([path])
    assert (summary.tally.crtc, summary.tally.rts) == (1, 0)


def test_format_version_1_opens_whole():
    session = read_session(VERSION_1)
    first, second = session.trials[:2]
    assert (session.title, session.bookmarks, len(session.gaps())) == (
        "Every record",
        {first.id},
        2,
    )
    assert [attempt.status for attempt in session.attempts[first.id]] == ["failed", "done"]
    assert (first.grade.verdict, first.label) == ("RtS", Label(Verdict.NA, "a note", True))
    assert (first.reasoning, first.trace.summed, first.usage) == ("40896?", (0, 5), {"cost": 0.5})
    assert (second.stimulus.condition, second.grade.grader) == ("scrambled", 1)
    assert first.model.params == {"temperature": 0.7}


def test_format_version_2_opens_whole():
    session = read_session(VERSION_1.with_name("version-2.toml"))
    assert (session.title, session.study.requests, session.study.writer.name) == (
        "A scripted hunt",
        16,
        "w",
    )
    assert (
        is_confirming(session)
        and not session.gaps()
        and "who wrote the play Hamlet ?" in session.study.by_sentence
    )
    assert len(session.trials) == 15 and all(trial.grade.grader == 2 for trial in session.trials)
    assert {trial.slot.phase for trial in session.trials} == {"search", "confirm"}
    assert [t.opinion.judge for t in session.trials if t.opinion] == ["j"] * 8


def test_several_symbols_for_a_digit_come_back_in_their_order(tmp_path):
    long = redrawn(fit(" ".join(f"word{n}" for n in range(40))), Operation.MIXED, 4)
    trials = [make_trial(stimulus=fresh_draw(long, random.Random(1)))]
    [read] = read_session(save_session(tmp_path / "s.toml", trials)).trials
    assert [read] == trials and read.slot.prompt.id == trials[0].slot.prompt.id


def test_a_grade_stays_with_its_own_attempt(tmp_path):
    first = make_trial(status=Status.CUT_OFF)
    with SessionFile.create(tmp_path / "s.toml") as file:
        file.add_trial(replace(first, grade=None))
        file.set_grade(first.id, first.grade, None)
        file.add_trial(replace(first, attempt=2, response="", grade=None))
    attempts = read_session(file.path).attempts[first.id]
    assert [each.grade for each in attempts] == [first.grade, None]


def test_where_a_lock_keeps_readers_out_it_is_on_another_file(tmp_path, monkeypatch):
    monkeypatch.setattr("semdec_tui.store.sessions.file._LOCKS_OUT_READERS", True)
    with SessionFile.create(tmp_path / "s.toml") as file:
        file.add_trial(make_trial())
        with file.path.open("rb") as reader:
            portalocker.lock(reader, portalocker.LOCK_EX | portalocker.LOCK_NB)
        with pytest.raises(SemdecError, match="in use by another"):
            SessionFile.open(file.path).claim()
    assert [each.name for each in tmp_path.iterdir()] == ["s.toml"]


def test_a_session_of_version_3_opens_whole():
    session = read_session(VERSION_1.with_name("version-3.toml"))
    assert (session.study.name, session.study.requests, len(session.study.prompts)) == (
        "ladder",
        12,
        24,
    )
    assert len(session.trials) == 12 and not session.gaps()
    assert all(trial.slot.chosen and trial.grade.grader == 3 for trial in session.trials)
