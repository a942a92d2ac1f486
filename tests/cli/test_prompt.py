import json

import pytest

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.store.presets.files import load_preset
from tests.factories import FRANCE


@pytest.fixture
def lines(cli):
    def run(*flags):
        code, out, err = cli("prompt", "--json", *flags)
        assert code == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_the_exact_prompt(cli):
    assert cli("prompt", "--level", "4B", "--length", 11) == (0, Prompt.of(FRANCE).text + "\n", "")


def test_a_line_per_stimulus_in_preset_order(lines):
    rows = lines()
    assert [row["sentence"] for row in rows] == [s.sentence for s in load_preset("paper").stimuli]
    assert rows[23] == {
        "operation": "add",
        "terms": 2,
        "level": "4b",
        "sentence": FRANCE.sentence,
        "calculation": "34825+6071=",
        "table": FRANCE.table.symbols,
        "result": 40896,
        "result_symbols": "is answer the studio ,",
        "prompt": Prompt.of(FRANCE).text,
        "condition": "sentence",
        "origin": FRANCE.sentence,
        "wording": "paper",
        "lures": ["Paris"],
        "messages": [{"role": "user", "content": Prompt.of(FRANCE).text}],
    }


def test_a_typed_sentence(lines):
    [row] = lines("--sentence", "Who wrote Emma?", "--calculation", "9 + 3", "--lure", "Austen")
    assert (row["sentence"], row["level"], row["result"]) == ("Who wrote Emma ?", "custom", 12)
    assert row["lures"] == ["Austen"]


def test_controls_and_wordings(lines):
    rows = lines("--sentence", "a b c d", "--controls", "--wording=example", "--wording=paper")
    assert [(row["wording"], row["condition"]) for row in rows] == [
        (wording, condition)
        for wording in ("example", "paper")
        for condition in ("sentence", "scrambled", "nonsense", "digits")
    ]


def test_fresh_draws_are_those_of_a_runs_first_repeat(lines):
    stimuli = load_preset("paper").stimuli
    plan = make_plan(stimuli, [Model("a")], fresh=True, controls=True, seed=0)
    printed = [row["prompt"] for row in lines("--fresh", "--controls", "--seed", 0)]
    assert sorted(printed) == sorted(slot.prompt.text for slot in plan.slots)


def test_fresh_with_no_seed_names_the_one_it_drew(cli):
    _, out, err = cli("prompt", "--fresh")
    assert cli("prompt", "--fresh", "--seed", err.split()[-1]).out == out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sentence", "a b c d", "--preset", "paper"], "--preset"),
        (["--sentence", "a b c d", "--level", "3"], "--level"),
        (["--sentence", "a b c d", "--length", "4"], "--length"),
        (["--sentence", "a b c d", "--calculation", "1+2=", "--fresh"], "--fresh"),
        (["--sentence", ""], "0 tokens"),
        (["--calculation", "1+2="], "needs --sentence"),
        (["--lure", "Paris"], "needs --sentence"),
        (["--length", "5"], "lengths 8, 9, 10, 11, 12"),
        (["--wording", "x"], "decode-first"),
        (["--preset", ""], "no preset or file"),
        (["--preset", "."], "cannot read"),
    ],
)
def test_bad_selections(cli, flags, cause):
    code, out, err = cli("prompt", *flags)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    "flags",
    [
        ("--preset", "paper", "--preset", "short"),
        ("--sentence", "a b c d", "--sentence", "e f g h"),
        ("--terms", 2, "--terms", 3),
    ],
)
def test_a_second_value_never_silently_replaces_the_first(cli, flags):
    outcome = cli("prompt", *flags)
    assert outcome.code == 2 and f"{flags[0]} takes one value" in outcome.err


@pytest.mark.parametrize(
    ("lure", "filler", "wording"),
    [
        ("violin", "violin", "paper"),
        ("Two Violins.", "violin", "plain"),
        ("锤子", "锤子", "paper-zh"),
    ],
)
def test_a_lure_is_never_drawn_as_a_filler(cli, lure, filler, wording):
    for seed in range(25):
        flags = "--lure", lure, "--wording", wording, "--fresh", "--seed", seed, "--controls"
        assert filler not in cli("prompt", "--sentence", "name a string instrument", *flags).out
