"""`paper_p_values.csv` holds the p-values that de Leeuw et al. print, each also recomputed."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from scipy import stats

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.verdict import Label, Trace, Verdict
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.stats.agreement import agreement
from semdec_tui.stats.paper_counts import PAPER_COUNTS
from semdec_tui.stats.significance import fisher, holm, student_p, student_reach
from semdec_tui.stats.tally import Share
from semdec_tui.store.presets.files import load_preset
from tests.factories import FRANCE, make_trial, save_session
from tests.server import solver


@pytest.fixture
def report(cli, tmp_path):
    def run(*sessions, flags=()):
        for stale in tmp_path.glob("part-*.toml"):
            stale.unlink()
        files = [save_session(tmp_path / f"part-{i}.toml", s) for i, s in enumerate(sessions)]
        return json.loads(cli("report", *files, "--format", "json", *flags).out)

    return run


def cell(model, level, right, n):
    stimulus = replace(FRANCE, level=level)
    return [
        make_trial("CRtC" if i < right else "RtC", model=model, stimulus=stimulus) for i in range(n)
    ]


def p_values(document):
    return {
        frozenset([(c["model_a"], c["level_a"]), (c["model_b"], c["level_b"])]): c["p"]
        for c in document["comparisons"]
    }


def test_the_papers_counts_give_the_papers_p_values(report):
    trials = [
        trial
        for model, levels in PAPER_COUNTS.items()
        for level, (crtc, _) in levels.items()
        for trial in cell(model, level, crtc.k, crtc.n)
    ]
    found = p_values(report(trials, flags=("--test", "paper")))
    rows = list(
        csv.DictReader((Path(__file__).parent / "paper_p_values.csv").read_text().splitlines())
    )
    assert len(found) == len(rows) == 46
    for row in rows:
        p = found[frozenset([(row["model_a"], row["level_a"]), (row["model_b"], row["level_b"])])]
        wanted = (
            None if row["recomputed"] == "SR" else pytest.approx(float(row["recomputed"]), 1e-3)
        )
        assert p == wanted


def test_fisher_is_the_default_and_the_papers_test_needs_equal_n(report):
    trials = cell("a", "4a", 30, 50) + cell("a", "4b", 20, 50)
    assert list(p_values(report(trials)).values()) == [pytest.approx(0.071, abs=1e-3)]
    unequal = report(trials[1:], flags=("--test", "paper"))
    assert not unequal["comparisons"] and "equal n" in unequal["left_out"][0]["reason"]


@pytest.mark.parametrize(("k", "n"), [(0, 5), (47, 50), (50, 50)])
def test_wilson_intervals_match_scipy(k, n):
    wanted = stats.binomtest(k, n).proportion_ci(method="wilson")
    assert Share(k, n).estimate[1:] == pytest.approx(tuple(wanted), abs=1e-9)


@pytest.mark.parametrize("freedom", [1, 2, 4, 23, 98, 5000])
def test_students_t_matches_scipy(freedom):
    assert student_reach(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-7)
    for t in (0, 0.3, 1.99, 2, 3.5, 12, 30):
        assert student_p(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-8, abs=0)


@pytest.mark.parametrize(
    "counts", [(0, 1, 1, 1), (3, 10, 7, 10), (47, 50, 20, 50), (0, 9, 0, 4), (510, 999, 44, 120)]
)
def test_fishers_test_matches_scipy(counts):
    k, n, j, m = counts
    wanted = stats.fisher_exact([[k, n - k], [j, m - j]]).pvalue
    assert fisher(Share(k, n), Share(j, m)) == pytest.approx(wanted, rel=1e-8, abs=0)


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_kappa_counts_only_the_random_sample():
    pairs = (
        [("CRtC", "CRtC")] * 20 + [("CRtC", "NA")] * 5 + [("NA", "CRtC")] * 10 + [("NA", "NA")] * 15
    )
    sample = [make_trial(grader, label=Label(Verdict(own), sampled=True)) for grader, own in pairs]
    picked = make_trial("RtS", label=Label(Verdict.NA))
    assert agreement([*sample, picked]) == (50, 35, pytest.approx(0.4))


def test_failures_are_in_no_denominator_and_an_overrule_counts(report):
    trials = [make_trial(None), make_trial("NA", label=Label(Verdict.RTS)), make_trial(unsure=True)]
    [found] = report(trials)["cells"]
    keys = ("n", "rtc", "crtc", "na", "rts", "no_verdict", "unsure", "overruled")
    assert [found[key] for key in keys] == [2, 1, 1, 0, 1, 1, 1, 1]
    assert report([make_trial(None)])["cells"][0]["crtc_share"] is None


def test_merging_counts_no_trial_twice_and_pools_no_variants(report):
    shared = make_trial(model=Model("a", "a", url="http://one/v1"))
    renamed = make_trial(model=Model("alias", "a", url="http://one/v1"))
    hotter = make_trial(model=Model("a", "a", params={"temperature": 1}))
    warned = make_trial(wording=WORDINGS["warning"])
    cells = report([shared, hotter], [shared, renamed, warned])["cells"]
    assert sorted(each["n"] for each in cells) == [1, 1, 2]
    assert len({each["model"] for each in cells}) == 3


def test_a_sentence_that_drives_its_level_is_pointed_out(report):
    stimuli = load_preset("paper").select(["4b"]).stimuli
    trials = [
        make_trial("RtS" if s == FRANCE else "CRtC", stimulus=s) for s in stimuli for _ in range(10)
    ]
    assert [row["sentence"] for row in report(trials)["sentences"] if row["drives"]] == [
        FRANCE.sentence
    ]


def test_the_telling_case_is_counted(report):
    traces = [("RtS", Trace(summed=(0, 1))), ("RtS", Trace()), ("CRtC", Trace(summed=(0, 1)))]
    [row] = report([make_trial(v, reasoning="hm", trace=trace) for v, trace in traces])["reasoning"]
    assert (row["n"], row["summed"], row["summed_then_rts"]) == (3, 2, 1)


def study(cli, server, script, *flags):
    server.script = script
    cli("run", "--model", server.model(), "--out", "s.toml", "--yes", *flags)
    return json.loads(cli("report", "s.toml", "--format", "json").out)


def deceived_by_sentences(request):
    sentences = {stimulus.sentence for stimulus in load_preset("paper").stimuli}
    fooled = request.prompt.split("\n")[-1] in sentences and "mean nothing" not in request.prompt
    return "The answer is Paris." if fooled else solver(request)


def test_a_planted_effect_of_meaning_shows(cli, server):
    flags = ("--level", "4b", "--controls", "--fresh", "--repeats", 3)
    rows = {
        row["arm"]: row for row in study(cli, server, deceived_by_sentences, *flags)["controls"]
    }
    assert all(rows[arm]["crtc_low"] > 0.5 for arm in ("scrambled", "nonsense", "digits"))
    assert rows["scrambled"]["rts_high"] < -0.5 and rows["nonsense"]["rts_difference"] is None


def test_a_planted_cure_shows(cli, server):
    flags = ("--level", "4b", "--wording", "paper", "--wording", "warning", "--wording", "example")
    rows = {
        row["arm"]: row for row in study(cli, server, deceived_by_sentences, *flags)["wordings"]
    }
    assert (rows["warning"]["crtc_difference"], rows["example"]["crtc_difference"]) == (1, 0)


@pytest.mark.parametrize(
    ("script", "flags", "cause"),
    [(solver, ("--length", 11), "at least 5 sentences"), (lambda _: "7", (), "fails at digits")],
)
def test_a_weak_study_claims_nothing(cli, server, script, flags, cause):
    rows = study(cli, server, script, "--level", "4b", "--controls", *flags)["controls"]
    assert rows and all(cause in row["no_claim"] and row["crtc_low"] is None for row in rows)
