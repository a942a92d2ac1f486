import json
import math
import random
from collections import Counter
from pathlib import Path

import pytest

import semdec_tui
from benchmarks import ladder as simulation
from semdec_tui.experiment.calculation import Operation
from semdec_tui.runs.selection import Selection
from semdec_tui.stats.climb import Answer, Climb
from semdec_tui.stats.ladder import BreakingPoints
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.decode import read_session
from tests.server import Response, answer, chunk, solver

QUESTIONS = {stimulus.sentence for stimulus in load_preset("ladder").stimuli}
KEYS = ["model", "operation", "nonsense_length", "sentence_length", "ratio", "low", "high", "note"]


def planted(question, nonsense):
    def script(request):
        sentence = request.prompt.splitlines()[-1]
        point = question if sentence in QUESTIONS else nonsense
        chance = 1 / (1 + 2 ** (6 * math.log2(len(sentence.split()) / point)))
        return solver(request) if random.Random(request.prompt).random() < chance else "It is 1."

    return script


@pytest.fixture
def ladder(cli, server):
    def run(script, *flags):
        server.script = script
        run.outcome = cli("ladder", "--model", server.model(), "--yes", "--json", *flags)
        return [json.loads(line) for line in run.outcome.out.splitlines()]

    return run


def test_the_preset_has_eight_questions_on_each_rung_under_any_operation():
    for operation in Operation:
        stimuli = Selection(operation=[operation]).long_enough("ladder")[0].stimuli
        rungs = Counter(stimulus.length for stimulus in stimuli)
        assert all(rungs[n] >= 8 for n in simulation.RUNGS[2 * (operation == "mixed") :])
        assert all(s.lures and s.calculation.operation is operation for s in stimuli)


def test_it_finds_planted_breaking_points_within_its_requests(ladder, server, cli):
    [row] = ladder(planted(12, 24), "--requests", 160, "--seed", 1, "--out", "s.toml")
    assert list(row) == [*KEYS, "session_file"] and (ladder.outcome.code, len(server.requests)) == (
        0,
        160,
    )
    assert 9 < row["sentence_length"] < 15 and 19 < row["nonsense_length"] < 30
    assert row["low"] < 0.5 < row["high"] < 1 and row["note"] == ""
    trials = read_session(Path("s.toml")).trials
    assert Counter(t.stimulus.condition for t in trials) == {"sentence": 80, "nonsense": 80}
    assert len({t.slot.prompt.id for t in trials}) == 160
    assert semdec_tui.report("s.toml")["ladders"][0]["ratio"] == pytest.approx(row["ratio"])
    assert f"a ratio of {row['ratio']:.2f}" in " ".join(cli("report", "s.toml").out.split())


def test_a_budget_stops_it_and_it_resumes(ladder, server, cli):
    def paid(request):
        return Response([chunk("stop", content=solver(request)) | {"usage": {"cost": 0.01}}])

    ladder(paid, "--requests", 40, "--budget", 0.2, "--out", "s.toml")
    assert (ladder.outcome.code, len(server.requests)) == (1, 20)
    assert "semdec-tui ladder --resume s.toml --budget DOLLARS" in ladder.outcome.err
    assert cli("ladder", "--resume", "s.toml", "--yes").code == 0 and len(server.requests) == 40
    assert "Nothing to resume" in cli("run", "--resume", "s.toml").err


def test_resuming_with_more_requests_goes_on_from_the_trials_that_it_has(ladder, server, cli):
    ladder(planted(12, 24), "--requests", 40, "--seed", 1, "--out", "s.toml")
    before = Path("s.toml").read_bytes()
    more = "ladder", "--resume", "s.toml", "--requests", 100
    assert "within 60 requests" in "".join(cli(*more, "--dry-run")[1:])
    assert Path("s.toml").read_bytes() == before
    assert cli(*more, "--yes").code == 0 and len(server.requests) == 100
    assert read_session(Path("s.toml")).study.requests == 100
    assert "Nothing to resume" in cli("ladder", "--resume", "s.toml").err
    cli("run", "--model", server.model(), "--level", 1, "--out", "run.toml")
    assert "--requests cannot change" in cli(*more[:2], "run.toml", *more[3:]).err


@pytest.mark.parametrize(
    ("rungs", "said"),
    [
        ({4: (2, 3), 6: (2, 4), 10: (1, 1)}, "too few to tell: it is right in 1 of 1 trial at 10"),
        ({4: (4, 9), 6: (2, 9), 10: (0, 9)}, "too few to tell: it is right in 4 of 9 trials at 4"),
        ({4: (1, 9), 6: (0, 9), 10: (0, 9)}, "right under half the time even at 4 tokens"),
    ],
)
def test_a_few_trials_do_not_put_a_model_off_the_ladder(rungs, said):
    climb = Climb(Answer(f"{at} {i}", at, i < k) for at, (k, n) in rungs.items() for i in range(n))
    assert said in BreakingPoints.of(climb, climb).note


def test_cut_off_answers_hide_the_number_until_a_higher_limit(ladder, cli, server):
    def script(request):
        short = request.body["max_tokens"] < 99 and len(request.prompt.splitlines()[-1].split()) > 6
        return answer("Let me", finish="length") if short else planted(10, 12)(request)

    [row] = ladder(script, "--requests", 100, "--max-tokens", 9, "--seed", 1, "--out", "s.toml")
    assert row["ratio"] is None and "cut off" in row["note"]
    again = cli("ladder", "--resume", "s.toml", "--max-tokens", 99, "--yes", "--json")
    assert 7 < json.loads(again.out)["sentence_length"] < 14


@pytest.mark.anyio
async def test_the_api_gives_a_row_for_each_model(server):
    models = [server.model("a"), server.model("b")]
    rows = await semdec_tui.ladder(models, operation="multiply", length=[4, 6, 8], requests=20)
    assert [(row["model"], row["operation"], row["ratio"]) for row in rows] == [
        ("a", "multiply", None),
        ("b", "multiply", None),
    ]
    assert len(server.requests) == 40 and "still right" in rows[0]["note"]


@pytest.mark.parametrize(
    ("name", "why"),
    list(zip(simulation.UNNUMBERED, ("harder", "easier", "steadily", "cut off"), strict=True)),
)
def test_some_models_get_no_number_and_the_reason(name, why):
    for seed in range(5):
        points, _ = simulation.climb(simulation.UNNUMBERED[name], 300, seed)
        assert points.ratio is None and why in points.note


def test_by_simulation_the_interval_covers_the_true_ratio():
    model = simulation.Planted(17, 31)
    ratios = simulation.intervals(model, 300, 100)
    assert sum(ratio.low <= model.ratio <= ratio.high for ratio in ratios) >= 93


def test_the_curve_is_in_every_format_and_the_table_of_models_has_the_ratio(ladder, cli):
    [row] = ladder(planted(8, 16), "--requests", 120, "--seed", 1, "--out", "s.toml")
    ratio = f"{row['ratio']:.2f}"
    assert cli("report", "s.toml", "--only", "ladder", "--figures", "figures").code == 0
    assert {path.name for path in Path("figures").iterdir()} == {
        f"ladder.{extension}" for extension in ("svg", "png", "pdf")
    }
    assert "nonsense (half right at" in Path("figures/ladder.svg").read_text()
    assert f"| **{ratio}** [" in cli("report", "s.toml", "--format", "md").out
    assert "tokens & " in cli("report", "s.toml", "--only", "ladder", "--format", "latex").out
    for page in (cli("report", "s.toml", "--format", "html").out, cli("share", "s.toml").out):
        assert page.count("<polyline") == 2 and f"a ratio of {ratio}" in page


def test_any_session_with_three_lengths_and_nonsense_gets_the_curve(cli, server):
    cli("run", "--model", server.model(), "--level", "4b", "--controls", "--out", "s.toml")
    [found] = semdec_tui.report("s.toml")["ladders"]
    assert [rung["length"] for rung in found["rungs"]] == [8, 9, 10, 11, 12] * 2
    assert found["ratio"] is None and "● questions" in cli("report", "s.toml").out
