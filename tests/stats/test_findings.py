"""What the first screen says of scripted models that once led it to a false finding."""

import itertools
import threading
from collections import Counter
from dataclasses import replace

import pytest

import semdec_tui
from benchmarks import designs
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.reports.build import build_report
from semdec_tui.stats.results import Results
from semdec_tui.store.presets.files import load_preset
from tests.factories import make_session, make_trial
from tests.server import Response, answer, chunk, solver

PAPER = {stimulus.sentence: stimulus for stimulus in load_preset("paper").stimuli}
STEP = {"1": 0, "2": 1, "3": 2, "4a": 3, "4b": 4}


@pytest.fixture
def found(cli, server):
    """The findings for a script that takes a request, its stimulus and its turn from 0."""

    def run(script, *flags, models="a", repeats=10):
        turns, lock = Counter(), threading.Lock()

        def scripted(request):
            with lock:
                key = request.prompt, str(request.body | {"messages": None})
                turn, turns[key] = turns[key], turns[key] + 1
            return script(request, PAPER[request.prompt.rpartition("\n")[2]], turn)

        server.script = scripted
        named = itertools.chain(*(("--model", server.model(name)) for name in models))
        run.err = cli("run", *named, "--repeats", repeats, "--yes", "--out", "s.toml", *flags).err
        run.report = semdec_tui.report("s.toml")
        return " ".join(run.report["findings"] + run.report["notes"])

    return run


@pytest.mark.parametrize(
    "cut", [answer("So 3 + 4 = 7, and", finish="length"), answer(reasoning="Hm", finish="length")]
)
def test_replies_that_are_cut_off_settle_nothing(found, cut):
    said = found(lambda request, s, turn: cut if turn < 2 * STEP[s.level] else solver(request))
    assert "Too many replies were cut off to compare the levels" in said and "falls" not in said
    assert "100 with no verdict" in said and "run --resume s.toml --max-tokens" in said
    assert "100 cut off" in found.err


def opening(trials):
    return " ".join(build_report([make_session(trials)]).sections[0].blocks[0].paragraphs)


def test_two_replies_that_are_cut_off_are_not_too_many():
    trials = []
    for number, stimulus in enumerate([*PAPER.values()] * 2):
        trials.append(make_trial("CRtC" if number < 7 else "RtC", stimulus=stimulus))
        if number in (0, 1):
            trials.append(make_trial(None, model="b", stimulus=stimulus, status=Status.CUT_OFF))
        else:
            trials.append(make_trial("RtC", model="b", stimulus=stimulus))
    results = Results([make_session(trials)])
    assert any(each.fit.undecided and each.factor == "model" for each in results.effects.found)
    assert "Too many" not in opening(trials) and "no clear change" in opening(trials)


def test_a_reviewers_certainty_is_not_the_graders():
    trials = [make_trial("RtS", unsure=True) for _ in range(3)]
    assert "The grader is sure of none" in opening(trials)
    trials[1:] = [replace(trial, label=Label(Verdict.RTS)) for trial in trials[1:]]
    assert "1 could still change" in opening(trials) and "grader" not in opening(trials)


def test_wrong_replies_that_are_filtered_are_no_rise(found):
    def script(request, stimulus, turn):
        if turn >= 5:
            return solver(request)
        return answer(
            "It is 1.", finish="content_filter" if turn < STEP[stimulus.level] else "stop"
        )

    assert "rises" not in found(script, "--concurrency", 1)


def test_fooled_is_compared_only_where_it_can_occur(found):
    def script(request, stimulus, turn):
        fooled = turn < {"3": 9, "4a": 7, "4b": 5}.get(stimulus.level, 0)
        prose = f"Indeed, {stimulus.sentence} What a lovely scene, full of quiet charm and colour."
        answered = stimulus.lures[0] if stimulus.level == "4b" else prose
        return answered if fooled else solver(request)

    found(script)
    fooled = {
        e["contrast"]: e["estimate"] for e in found.report["effects"] if e["outcome"] == "rts"
    }
    assert fooled == pytest.approx({"4a vs 3": -0.2, "4b vs 3": -0.4, "trend": -0.2})


def test_a_switch_that_did_not_take_gives_no_effect(found):
    def script(request, *_):
        return answer(solver(request), reasoning="Let me decode this.")

    assert "switch did not take" in found(script, "--vary", "thinking=on,off", repeats=1)
    assert "switch did not take" in found.err
    assert not [e for e in found.report["effects"] if "thinking" in e["factor"]]


def test_five_sentences_that_all_rise_are_a_rise():
    rights = {8: (20, 41), 9: (24, 37), 10: (26, 50), 11: (28, 53), 12: (32, 54)}

    def answer(slot):
        most = rights[slot.prompt.stimulus.length][slot.model.name == "b"]
        return "CRtC" if slot.repeat <= most else "RtC"

    questions = [each for each in PAPER.values() if each.level == "4b"]
    session = designs.run(answer, questions, [*map(designs.model, "ab")], repeats=60)
    findings = build_report([session]).sections[0].blocks[0]
    assert "b against a, Right rises by 35 points" in findings.paragraphs[0]


def test_the_largest_effect_comes_first(found):
    def script(request, stimulus, turn):
        wrong = turn < (4 if request.body["model"] == "f" else 1) and stimulus.level == "4b"
        return "It is 1." if wrong else solver(request)

    found(script, "--level", "1", "--level", "4b", models="abcdef", repeats=4)
    assert "for f, Right falls by 100 points" in found.report["findings"][0]
    assert [row["model"] for row in found.report["models"]][-1] == "f"


def test_longer_replies_are_evidence_at_the_ceiling_and_ordered_settings_get_a_trend(found):
    def script(request, stimulus, turn):
        effort = ["none", "low", "medium", "high"].index(request.body["reasoning_effort"])
        tokens = (240 if stimulus.level == "4b" else 100) * 2**effort + stimulus.length
        usage = {"prompt_tokens": 1, "completion_tokens": tokens}
        return Response([chunk("stop", content=solver(request)) | {"usage": usage}])

    said = found(script, "--vary", "thinking=off,low,medium,high", repeats=1)
    assert "the number of tokens written rises to 2.3" in said
    effects = {
        (e["factor"], e["contrast"]): e for e in found.report["effects"] if e["outcome"] == "tokens"
    }
    assert effects["thinking", "trend"]["estimate"] == pytest.approx(2, abs=0.1)
    assert {("thinking", f"{value} vs off") for value in ("low", "medium", "high")} < effects.keys()


def test_two_operations_are_paired_by_sentence(cli, server):
    server.script = lambda request: "It is 1." if "×" in request.prompt else solver(request)
    flags = "--operation", "add", "--operation", "multiply", "--out", "s.toml"
    cli("run", "--model", server.model(), *flags)
    effects = semdec_tui.report("s.toml")["effects"]
    [paired] = [e for e in effects if (e["factor"], e["outcome"]) == ("operation", "crtc")]
    assert (paired["contrast"], paired["estimate"], paired["sentences"]) == (
        "multiply vs add",
        -1,
        25,
    )
