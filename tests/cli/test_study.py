"""A study in one `run` and one `report`."""

import csv
import struct
from collections import Counter
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.decode import read_session
from tests.factories import make_trial, save_session
from tests.server import Response, chunk, solver


@pytest.fixture
def sheet():
    stimuli = [s for n, s in enumerate(load_preset("extended").stimuli) if n % 20 < 6]
    rows = [
        (f"{n:03}", s.level, s.sentence.replace(" .", "."), ["fr", "é"][n % 2])
        for n, s in enumerate(stimuli)
    ]
    with Path("mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("ID", "Level", "Sentence", "Language"), *rows])
    return {s.sentence: s.level for s in stimuli}


def test_a_varied_study_opens_on_its_answer(cli, server, sheet):
    def script(request):
        level = sheet[request.prompt.rpartition("\n")[2]]
        fooled = level[0] == "4" and request.body["reasoning_effort"] == "none"
        return "The answer is Paris." if fooled else solver(request)

    server.script = script
    models = ("--model", server.model("a"), "--model", server.model("b"))
    varied = ("--vary", "thinking=on,off", "--vary", "temperature=0,1")
    assert (
        cli("run", "--preset", "mine.csv", *models, *varied, "--yes", "--out", "s.toml").code == 0
    )
    rows = semdec_tui.load("s.toml")
    assert len({row["model"] for row in rows}) == 8 and len(rows) == 240
    row = next(row for row in rows if row["tags"]["ID"] == "001")
    assert row["tags"] == {"ID": "001", "Language": "é"}
    assert any(row["typed_sentence"] != row["sentence"] for row in rows)

    first_screen = " ".join(" ".join(cli("report", "s.toml").out.splitlines()[:24]).split())
    assert "depends on thinking: with thinking off it rises by 100 points" in first_screen
    said = " ".join(semdec_tui.report("s.toml")["findings"])
    assert "thinking on against off, over all models, Fooled falls by 67 points" in said
    report = semdec_tui.report("s.toml", by="language", where={"thinking": "off"})
    effects = {(e["outcome"], e["factor"], e["contrast"], e["model"]): e for e in report["effects"]}
    assert effects["rts", "level", "4b vs 3", None]["estimate"] == 1
    assert [
        e["estimate"]
        for e in effects.values()
        if e["factor"] == "Language" and e["outcome"] != "tokens"
    ] == [0] * 12
    assert report["trials"] == 120 and report["ranking"][0]["rts_share"] == 1
    assert "there are ID, Language" in cli("report", "s.toml", "--by", "rating").err
    assert "no trial has that" in cli("report", "s.toml", "--where", "language=de").err

    out = cli("report", "s.toml", "--only", "counts", "--tables", "t").out
    assert "Table 4" in out and "What was found" not in out
    table = Path("t/responses-by-model-and-level.tex").read_text()
    assert "\\label{tab:responses-by-model-and-level}" in table and "Table 4" not in table
    assert cli("export", "s.toml", "--excel").out.startswith("\ufeffmodel,")


@pytest.mark.parametrize(
    "flags",
    [
        ("--vary", "temperature=0"),
        ("--vary", "temperature=0,0.0"),
        ("--vary", "thinking=on,never"),
        ("--vary", "top_p=0,1", "--param", "top_p=1"),
        ("--like", "deceived", "--level", "1"),
    ],
)
def test_a_bad_design_is_one_line(cli, server, flags):
    code, _, err = cli("run", "--model", server.model(), *flags)
    assert (code, err.count("\n"), server.requests) == (2, 1, [])


def test_like_and_a_top_up_give_the_draws_of_one_longer_run(cli, server):
    flags = ("--model", server.model(), "--level", "3", "--length", 8, "--fresh", "--controls")
    flags += ("--seed", 4, "--param", "seed=1", "--wording", "example")
    cli("run", *flags, "--repeats", 3, "--out", "whole.toml")
    cli("run", *flags, "--out", "part.toml")
    for _ in range(2):
        assert cli("run", "--resume", "part.toml", "--repeats", 3, "--yes").code == 0
    cli("run", "--like", "part.toml", "--model", server.model("b"), "--out", "like.toml")
    whole, part, like = (read_session(Path(f"{n}.toml")).trials for n in ("whole", "part", "like"))
    prompts = [sorted(t.slot.prompt.messages for t in each) for each in (whole, part, like)]
    assert prompts[0] == prompts[1] == prompts[2]
    assert len({trial.sent["seed"] for trial in part}) == 12
    assert len(semdec_tui.load("part.toml", "like.toml", "part.toml")) == 24


def test_a_budget_stops_every_model_at_one_place_and_resumes(cli, server):
    def script(request):
        pause = 0.05 * (request.body["model"] == "slow")
        return Response([pause, chunk("stop", content="1") | {"usage": {"cost": 0.01}}])

    server.script = script
    models = ("--model", server.model("slow"), "--model", server.model("fast"))
    err = cli("run", *models, "--budget", "0.205", "--out", "s.toml").err
    cells = Counter((row["model"], row["level"]) for row in semdec_tui.load("s.toml"))
    assert set(cells.values()) == {2} and len(cells) == 10
    assert "is spent, or too little is left" in err and "has cost $0.20" in err
    assert "about $0.50, an estimate from earlier" in (
        cli("run", *models, "--dry-run", "--sessions-dir", ".").out
    )
    assert cli("run", "--resume", "s.toml", "--yes").code == 0
    assert "cost $0.50" in " ".join(cli("report", "s.toml").out.split())


def test_an_unknown_price_is_never_zero(cli, server, configure, monkeypatch):
    assert "likely cost: unknown for a" in cli("run", "--model", server.model(), "--dry-run").out
    outcome = cli("run", "--model", server.model(), "--budget", 5)
    assert (outcome.code, len(server.requests)) == (2, 1) and "is unknown" in outcome.err
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    configure(
        f'[models.own]\nurl = "{server.url}"\nprice = {{ input = 1000, output = 10000 }}\n'
        f'[models.listed]\nprovider = "openai"\nmodel = "gpt-4o"\nurl = "{server.url}"'
    )
    cli("run", "--model", "own", "--model", "listed", "--sentence", "a b c d", "--out", "p.toml")
    prices = {row["model"]: row["list_price"] for row in semdec_tui.load("p.toml")}
    assert prices["own"] == 0.2 and 0 < prices["listed"] < 0.001


def test_every_figure_fits_a_page(cli, tmp_path):
    session = save_session(tmp_path / "s.toml", [make_trial(model=f"m{n}") for n in range(20)])
    err = cli("report", session, "--only", "figures", "--figures", "f", "--no-titles").err
    sizes = [struct.unpack(">II", path.read_bytes()[16:24]) for path in Path("f").glob("*.png")]
    assert all(width <= 1400 and height <= 1900 for width, height in sizes)
    assert f"Figure {len(sizes)} of {len(sizes)}" in err and len(sizes) > 3
    assert "Figure 3" not in Path("f/responses-by-level-and-model.svg").read_text()


def test_chinese_stays_chinese_in_latex(cli, tmp_path):
    session = save_session(tmp_path / "s.toml", [make_trial(model="灯")])
    outcome = cli("report", session, "--format", "latex")
    assert "灯" in outcome.out and "xeCJK" in outcome.out and "use xelatex" in outcome.err
