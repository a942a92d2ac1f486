"""Planted models that once drew a false finding, or hid a true one, each under its rule."""

import json
import random
from dataclasses import replace

import pytest

import semdec_tui
from benchmarks.designs import climb, falling, model, preset, run, session_of, tagged
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.reports.build import build_report
from semdec_tui.reports.files import render

PAPER, EXTENDED = preset("paper"), preset("extended")
QUESTIONS = [each for each in EXTENDED if each.level == "4b"]
LEVEL_4 = [each for each in EXTENDED if each.level in ("4a", "4b")]


def report(*sessions, **options):
    return json.loads(render(build_report(sessions, **options), "json"))


def claims(document, **wanted):
    found = (each for each in document["effects"] if each["claimed"])
    return [each for each in found if wanted.items() <= each.items()]


def planted(chance, miss="RtC", seed=1):
    """`chance` of a right answer, from the stimulus and the slot."""
    rng = random.Random(seed)
    return lambda slot: "CRtC" if rng.random() < chance(slot.prompt.stimulus, slot) else miss


def breaking(points, **options):
    """`points` gives the breaking points of questions and of nonsense, from the model."""

    def chance(stimulus, slot):
        question, nonsense = points(slot.model)
        is_question = stimulus.condition is Condition.SENTENCE
        return falling(stimulus.length, question if is_question else nonsense)

    return planted(chance, **options)


def test_a_run_merged_with_a_ladder_keeps_its_findings():
    by_length = planted(lambda stimulus, _: falling(stimulus.length, 14))
    alone, ladder = run(by_length, EXTENDED, repeats=3, fresh=True), climb(by_length)
    merged = report(alone, ladder)
    assert not claims(merged) and merged["ladders"] == report(ladder)["ladders"]
    keys = ("outcome", "contrast", "estimate", "low", "high")
    assert [[e[k] for k in keys] for e in merged["effects"]] == [
        [e[k] for k in keys] for e in report(alone)["effects"]
    ]
    assert {(c["model"], c["chosen_by"]) for c in merged["cells"]} == {
        ("a", None),
        ("a (ladder)", "ladder"),
    }


def test_runs_of_other_lengths_make_no_effect_of_level():
    by_length = planted(lambda stimulus, _: falling(stimulus.length, 14))
    merged = report(
        run(by_length, EXTENDED, repeats=3), run(by_length, preset("ladder"), repeats=3)
    )
    assert not claims(merged) and "that are alike in all else" in " ".join(merged["caveats"])


def test_the_included_ladder_keeps_its_ratio_beside_another_recording():
    [alone] = semdec_tui.report("ladder-smollm3")["ladders"]
    [merged] = semdec_tui.report("ladder-smollm3", "thinking-smollm3")["ladders"]
    assert round(alone["ratio"], 2) == 0.95
    assert all(merged[key] == alone[key] for key in ("ratio", "low", "high", "rungs"))


def test_a_selection_beside_a_run_takes_no_effect_from_it():
    fair = run(planted(lambda stimulus, _: 0.2 if stimulus.level == "4b" else 0.9), EXTENDED)
    picked = session_of(run(lambda _: "CRtC", QUESTIONS, repeats=5).trials, kind=Kind.SELECTION)
    assert report(fair, picked)["effects"] == report(fair)["effects"] != report(picked)["effects"]


def test_a_tag_that_goes_with_length_gets_no_claim():
    stimuli = [
        tagged(each, language="fr" if each.length < 12 else "zh") for each in preset("ladder")
    ]
    by_length = planted(lambda stimulus, _: falling(stimulus.length, 12))
    document = report(run(by_length, stimuli, repeats=3), by=["language"])
    assert not claims(document)
    assert "language cannot be told apart from length here" in document["findings"][0]


def test_a_level_that_goes_with_a_tag_is_compared_within_it():
    mostly = {"1": ("fr", "zh"), "4b": ("zh", "fr")}
    stimuli = [
        tagged(each, language=mostly[each.level][n % 4 == 0])
        for n, each in enumerate(EXTENDED)
        if each.level in mostly
    ]
    by_language = planted(
        lambda stimulus, _: 0.95 if dict(stimulus.tags)["language"] == "fr" else 0.05
    )
    document = report(run(by_language, stimuli, repeats=5), by=["language"])
    assert {each["factor"] for each in claims(document)} == {"language"}


def test_models_that_differ_in_a_setting_are_compared_only_when_named_with_it():
    models = [model("a", temperature=0), model("b", temperature=1)]
    session = run(planted(lambda _, slot: slot.model.params["temperature"]), QUESTIONS, models)
    document = report(session)
    assert not document["effects"]
    assert "model cannot be told apart from temperature" in document["caveats"][0]
    assert (
        "told apart from temperature" in report(session, compare=[("model", "a,b")])["findings"][0]
    )
    named = report(session, compare=[("model", "a (temperature=0),b (temperature=1)")])
    assert claims(named, factor="model", outcome="crtc")[0]["estimate"] == pytest.approx(1)


def test_opposite_effects_under_two_wordings_are_given_for_each():
    stimuli = [tagged(each, language=["zh", "fr"][n % 2]) for n, each in enumerate(LEVEL_4)]

    def chance(stimulus, slot):
        return 0.4 if slot.prompt.wording.endswith(dict(stimulus.tags)["language"]) else 1

    wordings = ["paper-zh", "paper-fr"]
    session = run(planted(chance, "RtS"), stimuli, wordings=wordings, repeats=4)
    document = report(session, by=["language"])
    fooled = [e for e in document["effects"] if (e["factor"], e["outcome"]) == ("language", "rts")]
    found = {e["within"]: (round(e["estimate"] / 0.6), e["claimed"]) for e in fooled}
    assert found == {
        None: (0, False),
        "wording=paper-fr": (1, True),
        "wording=paper-zh": (-1, True),
    }
    first = document["findings"][0]
    assert "on Fooled depends on the wording" in first and "rises" in first and "falls" in first
    assert "On average it shows no clear change" in first


@pytest.mark.parametrize("name", ["wording", "Model", "temperature"])
def test_an_old_sessions_tag_cannot_pose_as_a_factor(name):
    stimuli = [tagged(each, **{name: ["x", "y"][n % 2]}) for n, each in enumerate(LEVEL_4)]
    by_tag = planted(lambda stimulus, _: dict(stimulus.tags)[name] == "x")
    session = run(by_tag, stimuli, [model(temperature=0)])
    document = report(session, by=[name.lower()])
    assert {each["factor"] for each in document["effects"]} == {"level", f"tag:{name}"}
    assert report(session, where=[(f"tag:{name}", "x")])["trials"] == 20
    with pytest.raises(SemdecError, match="no trial has that"):
        report(session, where=[(name, "x")])
    with pytest.raises(SemdecError, match="not two different values"):
        report(session, compare=[(name, "x,y")])


def test_being_fooled_at_one_level_alone_comes_first():
    fooled = iter([True] * 29 + [False] * 21)
    session = run(
        lambda slot: "RtS" if slot.prompt.stimulus.level == "4a" and next(fooled) else "CRtC",
        PAPER,
        repeats=10,
    )
    first = report(session)["findings"][0]
    assert "(level 4a), Fooled rises by 58 points" in first and "0 of 50 to 29 of 50" in first


@pytest.mark.parametrize("seed", range(5))
def test_a_fall_at_one_level_alone_comes_first(seed):
    dip = planted(lambda stimulus, _: 0.16 if stimulus.level == "3" else 0.9, seed=seed)
    document = report(run(dip, PAPER, repeats=10))
    assert "to a statement (level 3), Right falls" in document["findings"][0]
    assert {each["contrast"] for each in claims(document)} == {"3 vs 1"}


def test_refusals_are_a_rise_in_confused():
    refuses = planted(lambda stimulus, _: 1 / 3 if stimulus.level == "4b" else 1, "NA")
    document = report(run(refuses, PAPER, repeats=10))
    assert "Confused rises" in document["findings"][0] and claims(document, outcome="na")
    assert not claims(document, outcome="crtc_of_rtc")


def test_a_rate_is_a_finding():
    session = run(lambda slot: "RtS" if slot.repeat == 1 else "CRtC", QUESTIONS, repeats=4)
    assert "a was Fooled in 20 of 80 trials" in report(session)["findings"][0]


def test_where_one_curve_breaks_the_ratio_is_bounded():
    document = report(climb(breaking(lambda _: (12, 1e6))))
    [row] = document["ladders"]
    assert (row["ratio"], row["low"], row["claimed"]) == (None, None, True)
    assert 12 / 64 < row["high"] < 0.3 and "harder" not in row["note"]
    assert f"the ratio is under {row['high']:.2f}" in document["findings"][0]
    [mirrored] = report(climb(breaking(lambda _: (1e6, 12))))["ladders"]
    assert mirrored["high"] is None and mirrored["low"] > 3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("point", [20, 1e6])
def test_a_ladder_says_that_a_model_is_fooled_at_every_length(point, seed):
    rng, solves = random.Random(seed), breaking(lambda _: (point, point), seed=seed)

    def answer(slot):
        return "RtS" if slot.prompt.stimulus.can_deceive and rng.random() < 0.6 else solves(slot)

    document = report(climb(answer))
    [row], [found] = document["models"], document["ladders"]
    said = f"Fooled in {row['fooled_k']} of {row['fooled_n']} questions"
    assert document["findings"][0].startswith(f"a is {said}") and "more trials" not in found["note"]


def test_two_ladders_show_that_thinking_raises_the_cost_of_meaning():
    points = {"off": (17, 16), "low": (12, 32)}
    solves = breaking(lambda each: points[each.thinking])
    document = report(*(climb(solves, [model(thinking=each)]) for each in ("low", "off")))
    [effect] = document["effects"]
    assert (effect["outcome"], effect["factor"], effect["contrast"]) == (
        "ratio",
        "thinking",
        "low vs off",
    )
    assert effect["claimed"] and effect["low"] < 0.375 / 1.06 < effect["high"]
    assert document["findings"][0].startswith("Thinking raises the cost of meaning")


def test_of_four_ladders_the_clear_cost_comes_first():
    solves = breaking(lambda each: (10, 24) if each.name == "c" else (16, 16))
    whole = build_report([climb(solves, [model(name) for name in "abcd"])])
    findings, table = whole.sections[0].blocks[:2]
    assert findings.paragraphs[0].startswith("c is right") and len(findings.paragraphs) == 3
    assert table.columns[:4] == ["model", "nonsense", "questions", "ratio"]
    [curve] = [chart for chart in whole.charts if chart.name == "ladder"]
    assert len({(line.colour, line.dashed) for line in curve.traces}) == 8
    assert {each["outcome"] for each in json.loads(render(whole, "json"))["effects"]} == {"ratio"}


def test_with_nothing_clear_it_says_what_happened():
    session = run(lambda _: "RtC", PAPER, [model("a"), model("b")], repeats=2)
    assert report(session)["findings"] == [
        "Neither model got any sum right, in 100 trials with a verdict. No reply was Fooled."
    ]


def test_any_two_values_can_be_compared_within_another_factor():
    def chance(stimulus, slot):
        return 0 if (stimulus.level, slot.prompt.wording) == ("4b", "warning") else 1

    session = run(planted(chance), LEVEL_4, wordings=["paper", "plain", "warning"], repeats=2)
    document = report(session, compare=[("Wording", "plain, WARNING")], within=["level"])
    asked = [e for e in document["effects"] if e["asked"] and e["outcome"] == "crtc"]
    assert {(e["contrast"], e["within"], round(e["estimate"], 6), e["claimed"]) for e in asked} == {
        ("warning vs plain", None, -0.5, True),
        ("warning vs plain", "level=4a", 0, False),
        ("warning vs plain", "level=4b", -1, True),
    }
    assert "at level 4b it falls by 100 points" in document["findings"][0]
    levels = report(session, compare=[("level", ("4b", "4a"))], within=["wording"])
    assert claims(levels, contrast="4a vs 4b", within="wording=warning", asked=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"compare": [("colour", "a,b")]}, "choose from model, condition, level"),
        ({"compare": [("level", "1,9")]}, "have 1, 2, 3, 4a, 4b"),
        ({"compare": [("level", "1")]}, "not two different values"),
        ({"compare": [("level", "1,1")]}, "not two different values"),
        ({"compare": [("level", "1,2")], "within": ["level"]}, "within itself"),
        ({"within": ["mood"]}, "no trial has “mood”"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(options, cause):
    with pytest.raises(SemdecError, match=cause):
        report(run(lambda _: "CRtC", PAPER), **options)


def test_the_command_compares_and_says_where_a_part_is_too_small(cli):
    asked = "--compare", "thinking=low,off", "--within", "length"
    out = " ".join(cli("report", "thinking-smollm3", *asked).out.split())
    assert "With thinking off against low, Right shows no clear change" in out
    assert "length=5" in out and "32/58 26/58" in out
    few = cli("report", "thinking-smollm3", "--compare", "level=1,4b", "--within", "length").out
    assert "within length 4: it has too few sentences" in " ".join(few.split())
    assert cli("report", "thinking-smollm3", *asked, "--format", "csv").code == 2


def test_the_counts_beside_a_difference_are_those_that_it_was_made_from():
    first = run(lambda _: "CRtC", QUESTIONS, repeats=2)
    second = run(lambda _: "RtC", QUESTIONS[:8], wordings=["plain"], repeats=2)
    document = report(first, second)
    assert "falls by 100 points" in document["findings"][0]
    assert "from 16 of 16 to 0 of 16" in document["findings"][0]
    [row] = document["wordings"]
    assert (row["baseline_counts"]["n"], row["arm_counts"]["n"]) == (16, 16)
    assert [each["right_on_sentences_n"] for each in document["defences"]] == [16, 16]


def test_the_table_of_defences_has_the_best_first():
    def answer(slot):
        stimulus, wording = slot.prompt.stimulus, slot.prompt.wording
        fooled = stimulus.can_deceive and slot.repeat <= {"paper": 2, "plain": 1}.get(wording, 0)
        usage = {"completion_tokens": 10 * len(wording), "cost": 0.002}
        return {"verdict": "RtS" if fooled else "CRtC", "usage": usage}

    session = run(answer, PAPER, wordings=["paper", "plain", "warning"], repeats=2)
    keys = ("wording", "right_on_sentences_k", "right_on_nonsense_k", "fooled_k", "tokens_mean")
    rows = report(session)["defences"]
    assert [[row[key] for key in keys] for row in rows] == [
        ["warning", 30, 10, 0, pytest.approx(70)],
        ["plain", 15, 10, 15, pytest.approx(50)],
        ["paper", 0, 10, 30, pytest.approx(50)],
    ]
    assert rows[1]["fooled_low"] < 0.5 < rows[1]["fooled_high"]
    assert rows[0]["dollars_mean"] == pytest.approx(0.002)
    assert not report(run(answer, PAPER))["defences"]


@pytest.mark.parametrize("cost", [0.0, 0.5])
def test_a_cost_that_never_varies_has_no_interval(cost):
    session = run(
        lambda slot: {"verdict": "CRtC", "usage": {"cost": cost}},
        PAPER,
        wordings=["paper", "plain"],
    )
    rows = report(session)["defences"]
    assert {(row["dollars_low"], row["dollars_high"]) for row in rows} == {(cost, cost)}


def test_one_model_under_two_names_is_one_model():
    plain = model("m", temperature=0)
    labelled = replace(plain, name="m (temperature=0)", base="m")
    document = report(*(run(lambda _: "CRtC", QUESTIONS, [each]) for each in (plain, labelled)))
    assert [(cell["model"], cell["n"]) for cell in document["cells"]] == [("m", 40)]


def test_a_handful_of_trials_shows_the_counts_alone():
    few = build_report([run(lambda _: Status.FAILED, PAPER[:3])])
    assert few.is_handful and [each.title for each in few.counts_alone.sections] == ["Counts"]
