import json
import random
from dataclasses import replace
from itertools import product

import pytest
from scipy import stats

import semdec_tui
from benchmarks import designs, effects
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.state.review import draw_sample
from semdec_tui.stats.contrast import Point, Term, detectable, mean_of, slope_of
from semdec_tui.stats.outcomes import Measure
from semdec_tui.stats.significance import Family
from semdec_tui.store.presets.files import load_preset
from tests.factories import make_trial, save_session

EXTENDED = load_preset("extended").stimuli


def test_on_random_designs_few_reports_claim_what_the_model_does_not_depend_on():
    reports, false = effects.false_claims(range(40))
    assert len(reports) == len(designs.THINGS) and false.total() <= 0.05 * reports.total()


def test_on_random_designs_fifty_points_on_twenty_sentences_are_claimed():
    assert effects.power(range(20), repeats=3) >= 0.9


def test_the_smallest_effect_that_a_plan_names_is_mostly_claimed():
    size = detectable([20, 20], 5, levels=2)
    stimuli = [each for each in EXTENDED if each.level in ("1", "4b")]
    chances = [0.5 + size / 2, 0, 0, 0, 0.5 - size / 2]
    assert 0.7 <= effects.by_level(chances, stimuli, 5, range(40))[0] < 1


def point(sentence, low, high=None, x=0, cell=0, repeats=0):
    measure = Measure(low, low, low if high is None else high, repeats)
    return Point(sentence, frozenset([("length", cell)]), (Term(1, str(x), measure),), x)


def test_with_nothing_open_the_method_is_students_t():
    rng = random.Random(1)
    first, second = ([rng.gauss(mean, 1) for _ in range(8)] for mean in (0, 1))
    fit = slope_of(
        [point((x, n), y, x=x) for x in (0, 1) for n, y in enumerate((first, second)[x])]
    )
    wanted = stats.ttest_ind(second, first)
    assert (fit.p, *fit.estimate[1:]) == pytest.approx(
        (wanted.pvalue, *wanted.confidence_interval())
    )
    alone = mean_of([point(n, y) for n, y in enumerate(second)])
    assert alone.p == pytest.approx(stats.ttest_1samp(second, 0).pvalue)


@pytest.mark.parametrize("sentences", [5, 10, 40])
def test_sentences_that_all_agree_still_leave_doubt(sentences):
    rng, covered = random.Random(3), 0  # one sentence in ten is wholly changed, and no other at all
    for _ in range(200):
        fit = mean_of([point(n, float(rng.random() < 0.1), repeats=1) for n in range(sentences)])
        covered += fit.estimate.low <= 0.1 <= fit.estimate.high
    assert covered / 200 >= 0.9


@pytest.mark.parametrize("seed", range(24))
def test_an_interval_covers_every_way_of_counting_and_p_is_no_less(seed):
    rng, unsettled, size = random.Random(seed), 1 + seed % 6, 12 + 12 * (seed % 2)
    xs = [n % 3 if seed % 3 == 1 else int(n % 4 == 0) for n in range(size)]
    slope = rng.choice([0, 1, 2])
    sure = [rng.randint(0, 4) + slope * x for x in xs]
    unknown = [rng.randint(1, 2) if n < unsettled else 0 for n in range(size)]

    def fit(lows, highs):
        points = [
            point(n, low / 10, high / 10, xs[n] if seed % 3 else 0, n // 12, repeats=10)
            for n, (low, high) in enumerate(zip(lows, highs, strict=True))
        ]
        return slope_of(points) if seed % 3 else mean_of(points)

    whole = fit(sure, [k + more for k, more in zip(sure, unknown, strict=True)])
    ends = product(*({k, k + more} for k, more in zip(sure, unknown, strict=True)))
    ways = [fit(way, way) for way in ends]
    low, high = min(way.estimate.low for way in ways), max(way.estimate.high for way in ways)
    slack = 0.1 * (high - low)
    assert low - slack <= whole.estimate.low <= low + 1e-9
    assert high - 1e-9 <= whole.estimate.high <= high + slack
    assert whole.p >= max(way.p for way in ways) - 1e-9
    assert (whole.p < 0.05) is not (whole.estimate.low <= 0 <= whole.estimate.high)


def test_a_family_is_adjusted_by_holm():
    family = Family([0.04, 0.01, 0.03, 1])
    assert [family.adjusted(p) for p in (0.01, 0.03, 0.04, 1)] == pytest.approx(
        [0.04, 0.09, 0.09, 1]
    )


def trials(model, stimuli, right=lambda _: True, **params):
    model = Model(model, model, params=params)
    return [make_trial("CRtC" if right(s) else "NA", model=model, stimulus=s) for s in stimuli]


@pytest.fixture
def report(tmp_path):
    def of(*sessions, **options):
        stale = len(list(tmp_path.glob("*.toml")))
        files = [save_session(tmp_path / f"{stale + i}.toml", s) for i, s in enumerate(sessions)]
        return semdec_tui.report(files, **options)

    return of


def found(document, factor):
    return {
        (e["contrast"], e["model"]): round(e["estimate"], 2)
        for e in document["effects"]
        if (e["factor"], e["outcome"]) == (factor, "crtc")
    }


def test_models_are_compared_on_the_sentences_that_they_share(report):
    easy, hard = (EXTENDED[:20][half::2] for half in (0, 1))
    both = report(trials("a", easy + hard, easy.__contains__), trials("b", easy))
    assert [each["p"] for each in both["comparisons"]] == [1]
    assert found(both, "model") == {("b vs a", None): 0} and "share" in both["notices"][0]
    apart = report(trials("a", hard, easy.__contains__), trials("b", easy))
    assert not apart["comparisons"] and not apart["effects"]
    assert "different sentences" in apart["left_out"][0]["reason"]


def test_thinking_is_paired_only_where_all_else_is_equal(report):
    on = trials("a", EXTENDED[:20], reasoning_effort="high", temperature=1)
    off = trials("a", EXTENDED[:20], lambda _: False, reasoning_effort="none", temperature=0)
    unlike = report(on + off)
    assert not unlike["effects"] and not unlike["thinking"]
    assert "thinking cannot be told apart from temperature" in " ".join(unlike["caveats"])
    like = report(on + off + trials("a", EXTENDED[:20], thinking="off", temperature=1))
    assert found(like, "thinking") == {("high vs off", "a"): 0} and len(like["thinking"]) == 1
    assert found(like, "temperature") == {("0 vs 1", "a"): -1}


def test_too_few_sentences_name_their_level(report):
    document = report(trials("a", EXTENDED[:20] + EXTENDED[-2:]))
    assert not document["effects"] and "level 4b has 2" in document["caveats"][0]


def test_one_seed_is_one_sample_and_fresh_draws_are_their_own_cell(cli, server):
    flags = ("--model", server.model(), "--level", "3", "--seed", 1, "--param", "seed=1")
    for name, *more in (("a.toml",), ("b.toml",), ("c.toml", "--fresh")):
        cli("run", *flags, "--out", name, *more)
    document = semdec_tui.report("a.toml", "b.toml", "c.toml")
    assert [(c["model"], c["n"]) for c in document["cells"]] == [("a", 5), ("a (fresh draws)", 5)]
    assert "sampling seed: 5 trials" in document["notices"][-1]


def test_two_reviewers_draw_one_sample_and_neither_wins(report):
    graded = trials("a", EXTENDED[:20])
    sample = draw_sample(graded, 4)
    assert sample == draw_sample(graded[::-1], 4)

    def labelled(name, *verdicts):
        own = {
            t.id: Label(Verdict(v), "", True, name) for t, v in zip(sample, verdicts, strict=True)
        }
        return [replace(trial, label=own.get(trial.id)) for trial in graded]

    copies = labelled("A", "CRtC", "NA", "NA", "RtC"), labelled("B", "CRtC", "NA", "NA", "NA")
    first, second = report(*copies), report(*copies[::-1])
    [people] = first["reviewers"]
    assert (people["names"], people["n"], people["agreed"]) == (["A", "B"], 4, 3)
    assert people["differences"] == [{"id": sample[3].id, "verdicts": ["RtC", "NA"]}]
    assert first["cells"] == second["cells"] and first["cells"][0]["unsure"] == 1
    same_name = report(copies[0], labelled("A", "CRtC", "NA", "NA", "NA"))
    assert json.dumps(same_name["reviewers"][0]["names"]) == '["A in session 1", "A in session 2"]'
