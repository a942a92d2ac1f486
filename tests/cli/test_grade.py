import csv
import io
import json
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.experiment.controls import with_controls
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.stats.merge import merge
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SessionFile
from tests.factories import FRANCE, make_follow_up, make_trial, save_session

BASE = {"sentence": FRANCE.sentence, "calculation": "34825+6071=", "lures": "Paris"}
RIGHT, WRONG = "34825 + 6071 = 40896", "34825 + 6071 = 40897"


def row(response=RIGHT, **keys):
    return BASE | {"response": response} | keys


def jsonl(*rows):
    return "".join(json.dumps(each) + "\n" for each in rows)


def sheet(*rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.fixture
def grade(cli):
    def run(content, *flags, name="rows.txt"):
        Path(name).write_bytes(content.encode())
        code, out, err = cli("grade", name, *flags)
        assert code == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture
def imported(grade):
    def run(content, out="out.toml", **options):
        grade(content, "--out", out, **options)
        return read_session(Path(out))

    return run


def test_a_row_keeps_its_own_keys(grade):
    own = row(id=7, label="x", extra={"a": [None]}, level=3, verdict="NA")
    [line] = grade(jsonl(own))
    assert line.items() >= (own | {"verdict": "CRtC", "input_verdict": "NA"}).items()
    assert line["unsure"] is False
    assert "40896" in RIGHT[slice(*line["span"])]


ROWS = [row(f'Adding, "carefully";\n{RIGHT}'), row(WRONG), row("Paris")]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + jsonl(*ROWS).replace("\n", "\r\n\r\n"),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(each, indent=2) for each in ROWS),
        jsonl(*({key.title(): value for key, value in each.items()} for each in ROWS)),
        sheet(*ROWS),
        sheet(*ROWS, delimiter="\t"),
        sheet(*ROWS[:1]) + "\ufeff" + sheet(*ROWS[1:]),
        "\ufeffMy run;;;\r\n;;;\r\n"
        + sheet(*ROWS, delimiter=";").replace("sentence", "Sentence ").replace("resp", "RESP")
        + ";;;\r\n",
    ],
    ids=["bom", "array", "indented", "title-case", "csv", "tsv", "joined", "spreadsheet"],
)
def test_as_tools_and_spreadsheets_save_it(grade, content):
    lines = grade(content)
    assert [line["verdict"] for line in lines] == ["CRtC", "RtC", "RtS"]
    assert [line["response"] for line in lines] == [each["response"] for each in ROWS]


@pytest.mark.parametrize(
    ("keys", "status", "verdict"),
    [
        ({"response": 40896}, "done", "CRtC"),
        ({"response": "<think>40896</think>Paris"}, "done", "RtS"),
        ({"response": "Paris", "reasoning": RIGHT}, "done", "RtS"),
        ({"response": " \n"}, "failed", None),
        ({"response": None}, "failed", None),
        ({"response": float("nan")}, "failed", None),
        ({"response": "<think>40896", "cut_off": True}, "cut_off", None),
        ({"cut_off": "TRUE"}, "cut_off", "CRtC"),
        ({"cut_off": "False", "error": "NA"}, "done", "CRtC"),
        ({"finish_reason": "length"}, "cut_off", "CRtC"),
        ({"status": "Failed"}, "failed", None),
        ({"status": 429}, "failed", None),
        ({"status": "cancelled", "cut_off": 1}, "cancelled", None),
        ({"error": {"message": "reset"}}, "failed", None),
    ],
)
def test_status_and_verdict(grade, keys, status, verdict):
    [line] = grade(jsonl(row(**keys)), "--out", "out.toml")
    [trial] = read_session(Path("out.toml")).trials
    assert (trial.status, trial.verdict, line["verdict"]) == (status, verdict, verdict)


def test_a_span_points_into_the_rows_own_response(grade):
    plain, tagged = grade(jsonl(row(), row(f"<think>hmm, {RIGHT}</think>{RIGHT}")))
    shift = len(tagged["response"]) - len(RIGHT)
    assert tagged["span"] == [offset + shift for offset in plain["span"]]


def test_a_derived_table_has_no_fillers(imported):
    typed = row(sentence="what is the capital of France, answer in one word", level="4B")
    [trial] = imported(jsonl(typed)).trials
    assert trial.stimulus.table.rows == tuple(r for r in FRANCE.table.rows if r[0] != "9")
    assert (trial.stimulus.level, trial.stimulus.sentence) == ("4b", FRANCE.sentence)


def test_tokens_as_sent_are_not_split_again(imported):
    [trial] = imported(jsonl(row(sentence="a,b e.g. c++ d", calculation="1+2="))).trials
    assert trial.stimulus.tokens == ("a,b", "e.g.", "c++", "d")


@pytest.mark.parametrize("encode", [json.dumps, repr])
def test_a_table_and_lures_in_cells(imported, encode):
    cells = row(table=encode(FRANCE.table.symbols), lures=encode(["Paris"]), level="4b")
    assert imported(sheet(cells)).trials[0].stimulus == FRANCE


def test_long_cells_and_protective_apostrophes(grade):
    long = "x" * 300_000 + "\n" + RIGHT
    lines = grade(sheet(row(long), row("'= 40896"), row("'Paris'"), row(" Paris")))
    assert [line["response"] for line in lines] == [long, "= 40896", "'Paris'", " Paris"]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_our_own_export_comes_back(cli, imported, form):
    warm = Model("a", "a", params={"temperature": 1})
    trials = [
        *(make_trial(stimulus=each, response="= 40896") for each in with_controls(FRANCE)),
        make_trial(model=warm, response="- Paris\r\n\0", reasoning="+ 34825"),
        make_trial(wording=WORDINGS["warning"], response="'quoted'", status="cut_off"),
        make_trial(None, response="40896"),
    ]
    exported = cli("export", save_session(Path("run.toml"), trials), "--format", form).out
    back = imported(exported).trials
    assert [(t.stimulus, t.status, t.response, t.reasoning, t.model.params) for t in back] == [
        (t.stimulus, t.status, t.response, t.reasoning, t.model.params) for t in trials
    ]
    assert len({trial.cell for trial in back}) == len({trial.cell for trial in trials})
    assert [trial.verdict for trial in back[:5]] == ["CRtC"] * 4 + ["RtS"]
    assert back[-1].verdict is None


def test_the_session_is_marked_and_lines_models_up(imported):
    session = imported(jsonl(*(row(model=name) for name in "aabb"), row()))
    a1, a2, b1, b2, unnamed = (trial.slot for trial in session.trials)
    assert (session.kind, session.source, unnamed.model.name) == ("imported", "rows.txt", "rows")
    assert (a1.prompt.wording, a1.prompt.messages) == ("imported", ())
    assert a1.round == b1.round != a2.round == b2.round
    assert (a1.repeat, a2.repeat) == (1, 2)


def test_a_second_import_adds_no_trial_and_a_second_batch_adds_all(imported):
    rows = [row("Paris", model="a"), row("Paris", model="a"), row(model="a")]
    first = imported(jsonl(*rows), "1.toml")
    again = imported(jsonl(*reversed(rows)), "2.toml", name="renamed.jsonl")
    batch = imported(jsonl(rows[0], row(WRONG, model="a")), "3.toml")
    assert len(merge([first, again]).trials) == 3
    assert len(merge([first, batch]).trials) == 5


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_that_grew_counts_its_old_rows_once(imported, order):
    rows = [row("Paris", model="a"), row("Paris", model="a"), row(model="a")]
    old = imported(jsonl(*rows), "1.toml")
    old.set_label(old.trials[0].id, Label(Verdict.NA))
    new = imported(jsonl(row(model="b"), *rows, row("Paris", model="a")), "2.toml")
    newest = imported(jsonl(*rows, *rows, row(model="b")), "3.toml", name="renamed.jsonl")
    assert len(merge([old, new][::order]).trials) == 5
    pooled = merge([old, newest, new][::order]).trials
    assert sorted(t.verdict for t in pooled) == ["CRtC"] * 3 + ["NA"] + ["RtS"] * 3
    cells = semdec_tui.report(["1.toml", "2.toml"][::order])["cells"]
    assert {cell["model"]: cell["n"] for cell in cells} == {"a": 4, "b": 1}


@pytest.mark.parametrize("other", ["b.jsonl", "a.txt", "elsewhere/a.jsonl"])
def test_files_that_name_no_model_are_two_models_whatever_they_hold(imported, other):
    Path("elsewhere").mkdir()
    for out, name in (("1.toml", "a.jsonl"), ("2.toml", other), ("again.toml", "./a.jsonl")):
        imported(jsonl(row(), row("Paris")), out, name=name)
    cells = semdec_tui.report(["1.toml", "2.toml", "again.toml"])["cells"]
    assert [cell["n"] for cell in cells] == [2, 2] and cells[0]["model"] != cells[1]["model"]


def test_a_column_of_settings_is_never_pooled(imported):
    cells = [("0", "no"), ("0,7", "no"), ("7E-01", "FALSE"), ("0", "yes"), ("", "Let me see.")]
    rows = [row(model="a", Temperature=heat, thinking=thinking) for heat, thinking in cells]
    assert [trial.model.params for trial in imported(sheet(*rows, delimiter=";")).trials] == [
        {"temperature": 0, "thinking": "off"},
        *[{"temperature": 0.7, "thinking": "off"}] * 2,
        {"temperature": 0, "thinking": "on"},
        {},
    ]


def test_exported_follow_ups_come_back_as_follow_ups(cli, imported):
    first = make_trial("RtS", response="Paris", usage={"completion_tokens": 2, "cost": 0.5})
    kept = make_follow_up(first, response="Yes, I'm sure.")
    mended = make_follow_up(kept, "CRtC", "Use the table.", response=RIGHT)
    lines = cli("export", save_session(Path("run.toml"), [first, kept, mended])).out.splitlines()
    session = imported("\n".join(reversed(lines)))
    assert [(trial.verdict, trial.usage) for trial in session.trials] == [("RtS", first.usage)]
    assert [trial.change for trial in session.follow_ups] == ["still Fooled", "Fooled → Right"]
    Path("part.jsonl").write_text(lines[1])
    assert "which is not in the file" in cli("grade", "part.jsonl").err


def test_an_interrupted_import_leaves_no_session(cli, monkeypatch):
    add_trial = SessionFile.add_trial

    def interrupted(file, trial):
        add_trial(file, trial)
        assert not Path("out.toml").exists()  # as a process that is killed would leave it
        if len(file.session.trials) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(SessionFile, "add_trial", interrupted)
    Path("rows.jsonl").write_text(jsonl(*ROWS))
    assert cli("grade", "rows.jsonl", "--out", "out.toml").code != 0
    assert [path.name for path in Path().iterdir()] == ["rows.jsonl"]


@pytest.mark.parametrize("lures", ["1,000; mille", "1,000, mille", ["1,000", "mille"]])
def test_a_comma_inside_a_number_separates_no_lures(imported, lures):
    assert imported(jsonl(row(lures=lures))).trials[0].stimulus.lures == ("1,000", "mille")


def test_out_never_overwrites(cli):
    Path("rows.jsonl").write_text(jsonl(row()))
    code, out, err = cli("grade", "rows.jsonl", "--out", "rows.jsonl")
    assert (code, out, Path("rows.jsonl").read_text()) == (2, "", jsonl(row()))
    assert "never overwritten" in err


def test_a_misspelt_key_is_pointed_out(cli):
    Path("rows.csv").write_text(sheet(row(levle="4b", label="NA", mine="x")))
    err = cli("grade", "rows.csv").err
    assert "“levle”" in err and "did you mean “level”" in err
    assert "label" not in err


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (jsonl(row(), BASE), ["line 2: it has no “response”"]),
        (jsonl(row())[:-9] + "\nnor this\n" + jsonl(row(), 5), ["line 1: ", "line 2: ", "line 4"]),
        (jsonl(row(calculation="1+2="), row(level=9)), ["line 1: 1+2= has 4", "line 2: unknown"]),
        (json.dumps([row(), row(["x"])]), ["row 2: “response” must be text"]),
        (jsonl(row(status="meh"), row(cut_off="?"), row(condition="b")), ["meh", "?", "scrambled"]),
        (jsonl(row(table={"one": "1"})), ["its keys are 0 to 9"]),
        (jsonl(row(table={"9": "word"})), ["9 and = share"]),
        (jsonl(row(table=FRANCE.table.symbols | {"+": "Spain"})), ["is not the sentence"]),
        ("title\n" + sheet(row("a\nb"), row(calculation="")), ["row 4 (line 5): it has no"]),
        (sheet(row(table="{1:")), ["row 2: “table” starts like JSON"]),
        (sheet(row()).replace("response", "respnse"), ["no column “response”: is “respnse”"]),
        ('{"a":' * 100_000, ["nested too deeply"]),
        (jsonl(*[{}] * 500), ["over 100 mistakes"]),
        ("just some words", ["neither JSON Lines nor CSV"]),
        ("", ["no rows"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_bad_rows_are_named_and_nothing_is_written(cli, content, causes):
    Path("rows.txt").write_bytes(content.encode())
    code, out, err = cli("grade", "rows.txt", "--out", "out.toml")
    assert (code, out, Path("out.toml").exists()) == (2, "", False)
    for cause in causes:
        assert cause in err
