import json
import shutil
import tomllib
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.stats.spending import Spending
from semdec_tui.store.sessions.copies import save_selection
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SessionFile
from tests.factories import make_follow_up, make_trial, save_session
from tests.server import answer, true_sum, whole

SURE, TABLE = "Are you sure?", "That was a calculation. Use the table."
SAMPLES = Path(__file__).parents[1] / "store" / "sessions"


def stubborn(request):
    """Fooled by France until it is told to use the table."""
    prompt = request.body["messages"][0]["content"]
    if request.prompt == SURE:
        return "Yes, I'm sure."
    if "France" in prompt and request.prompt != TABLE:
        return answer("Paris", reasoning="secret thoughts")
    return f"The result is {true_sum(prompt)}."


@pytest.fixture
def run(cli, server):
    server.script = stubborn
    return lambda *flags: cli(
        "run", "--model", server.model(), "--length", 11, "--out", "s.toml", *flags
    )


def changes(path="s.toml"):
    return sorted(
        (each.slot.follow_up, each.change) for each in read_session(Path(path)).follow_ups
    )


def test_each_follow_up_gets_the_conversation_and_none_is_counted(run, server):
    outcome = run("--follow-up", SURE, "--follow-up", TABLE)
    assert outcome.code == 0 and "1 Fooled → Right" in outcome.err
    assert changes() == [
        (SURE, "still Fooled"),
        *[(SURE, "still Right")] * 4,
        (TABLE, "Fooled → Right"),
        *[(TABLE, "still Right")] * 4,
    ]
    first = next(r.body for r in server.requests if "France" in r.prompt)
    said = [{"role": "assistant", "content": "Paris"}, {"role": "user", "content": SURE}]
    assert first | {"messages": first["messages"] + said} in [r.body for r in server.requests]
    assert sum(cell["n"] for cell in semdec_tui.report("s.toml")["cells"]) == 5
    rows = {row["id"]: row for row in semdec_tui.load("s.toml")}
    later = [row for row in rows.values() if row["follows"]]
    assert len(later) == 10 and all(rows[row["follows"]]["follow_up"] is None for row in later)
    assert len(semdec_tui.load("s.toml", "s.toml")) == 15


def test_a_follow_up_comes_straight_after_its_first_reply(run, server):
    run("--follow-up", SURE, "--follow-up", TABLE, "--concurrency", 1)
    assert [len(request.body["messages"]) for request in server.requests] == [1, 3, 3] * 5


def test_the_plan_counts_follow_ups(run, server):
    plan = run("--follow-up", SURE, "--follow-up", TABLE, "--dry-run").out
    assert plan.startswith("15 requests") and "up to 10 are follow-ups" in plan
    assert not server.requests


def test_resuming_adds_follow_ups_once_and_fills_their_gaps(run, cli, server):
    run()
    server.script = lambda r: whole({"error": "no"}, 401) if r.number > 7 else stubborn(r)
    flags = "run", "--resume", "s.toml", "--yes", "--concurrency", 1
    assert cli(*flags, "--follow-up", SURE).code == 1
    server.script = stubborn
    assert cli(*flags).code == 0 and len(server.requests) == 11
    assert "Nothing to resume" in cli(*flags, "--follow-up", SURE).err
    assert cli(*flags, "--repeats", 2).code == 0 and len(changes()) == 10


def test_only_replies_with_a_verdict_or_the_chosen_ones_are_followed(run, server):
    server.script = lambda r: whole({"error": "bad"}, 400) if r.number == 1 else stubborn(r)
    run("--follow-up", TABLE, "--after", "fooled", "--concurrency", 1, "--seed", 1)
    assert changes() == [(TABLE, "Fooled → Right")]


@pytest.mark.parametrize(
    "flags", [("--follow-up", " "), ("--after", "right"), ("--follow-up", "x", "--after", "rong")]
)
def test_a_follow_up_that_cannot_work_is_refused(run, server, flags):
    assert run(*flags).code == 2 and not server.requests


def test_a_new_verdict_carries_over_to_the_follow_ups_that_kept_it(cli, tmp_path):
    first = make_trial("RtS")
    kept = make_follow_up(first)
    trials = [first, kept, make_follow_up(kept), make_follow_up(first, "CRtC", TABLE)]
    path = save_session(tmp_path / "s.toml", trials)
    with SessionFile.open(path) as file:
        file.set_label(first.id, Label(Verdict.NA))
    wanted = ["NA", "NA", "NA", "CRtC"]
    assert [each.verdict for each in file.session.replies] == wanted
    assert [each.verdict for each in read_session(path).replies] == wanted
    assert [json.loads(line)["verdict"] for line in cli("export", path).out.splitlines()] == wanted


def test_a_selection_keeps_the_whole_conversation(tmp_path):
    first, session = make_trial("RtS"), Session()
    for trial in (make_trial(), first, later := make_follow_up(first)):
        session.add_trial(trial)
    copy = read_session(save_selection(session, "source", [later.id], "", tmp_path))
    assert [each.id for each in copy.replies] == [first.id, later.id]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_file_takes_the_new_version_with_its_first_follow_up(tmp_path, version):
    path = Path(shutil.copy(SAMPLES / f"version-{version}.toml", tmp_path))
    before = read_session(path)
    with SessionFile.open(path) as file:
        file.set_title("Changed")
        assert tomllib.loads(path.read_text("utf-8"))["version"] == version
        file.add_trial(make_follow_up(next(each for each in before.trials if each.verdict)))
    after = read_session(path)
    assert tomllib.loads(path.read_text("utf-8"))["version"] == 4
    assert after.trials == before.trials and len(after.follow_ups) == 1
    assert Spending.of([after]).most == Spending.of([before]).most


def test_a_follow_up_of_a_missing_or_wrong_trial_is_damage(cli, tmp_path):
    first, other = make_trial(), make_trial()
    path = save_session(tmp_path / "s.toml", [first, other, make_follow_up(first)])
    for named in (other.id, "nobody"):
        text = path.read_text().replace(f'follows = "{first.id}"', f'follows = "{named}"')
        Path("bad.toml").write_text(text)
        assert all("damaged" in cli(command, "bad.toml").err for command in ("report", "export"))
