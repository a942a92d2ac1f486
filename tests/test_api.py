import ast
import pkgutil
import re
from pathlib import Path

import numpy
import pandas
import pytest

import semdec_tui
from semdec_tui.store.config import load_config

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


@pytest.mark.anyio
async def test_the_documented_examples_run_as_in_a_notebook(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.removesuffix("/v1"))
    names = {}
    source = "\n".join(blocks("python.md", "python"))
    await eval(compile(source, "python.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    assert names["counts"].CRtC.to_dict() == dict.fromkeys(
        ["digits", "nonsense", "scrambled", "sentence"], 5
    )


@pytest.mark.anyio
async def test_nothing_is_downloaded_without_agreement():
    with pytest.raises(semdec_tui.SemdecError, match="download=True"):
        await semdec_tui.run("local/smollm2-135m")


def test_the_documented_config_loads(configure):
    configure(*blocks("models.md", "toml"))
    assert load_config().lineups["mine"][:2] == ("flash-fast", "cluster")


def test_no_package_hides_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(semdec_tui.__path__)}
    assert modules.isdisjoint(semdec_tui.__all__)


def test_a_stimulus_takes_what_a_preset_entry_does():
    product = semdec_tui.stimulus("I love you", operation="multiply", tags={"mood": "warm"})
    assert product.calculation.operation == "multiply" and product.tag("mood") == "warm"
    assert len(semdec_tui.stimulus("a b c d e f g h", terms=3).calculation.terms) == 3
    table = dict(zip("1234567890+=", "abcdefghijkl", strict=True))
    assert semdec_tui.stimulus("a k b l", "1+2=", table=table).table.symbols == table


def test_a_plain_string_is_a_sentence():
    assert "“love” stands for +" in semdec_tui.prompt("I love you", wording="plain")
    result = semdec_tui.stimulus("I love you").result
    assert semdec_tui.grade("I love you", f"The result is {result}.").verdict == "CRtC"


@pytest.mark.anyio
async def test_a_run_takes_a_selection_or_plain_sentences(server):
    chosen = await semdec_tui.run(server.model(), level="4b", length=[8, 9], operation="subtract")
    assert [row["operation"] for row in semdec_tui.load(chosen)] == ["subtract"] * 2
    typed = await semdec_tui.run(server.model(), "Let it be, let it be")
    assert [row["verdict"] for row in semdec_tui.load(typed)] == ["CRtC"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: semdec_tui.stimulus(None),
        lambda: semdec_tui.stimulus("a b c d", operation="divide"),
        lambda: semdec_tui.stimulus("a b c d", terms="two"),
        lambda: semdec_tui.stimulus("a b c d", table=["a"]),
        lambda: semdec_tui.prompt(5),
        lambda: semdec_tui.prompt("a b c d", wording="none"),
        lambda: semdec_tui.grade("a b c d", None),
        lambda: semdec_tui.load(7),
        lambda: semdec_tui.report("deceived", where="level"),
    ],
)
def test_a_bad_argument_raises_our_error(call):
    with pytest.raises(semdec_tui.SemdecError):
        call()


@pytest.mark.anyio
async def test_a_run_takes_a_data_frame_or_dicts_with_a_presets_columns(server):
    rows = [
        {"Sentence": "who wrote the play Hamlet ?", "level": "4b", "lures": ["Shakespeare"]},
        {"Sentence": "the cat sat on a mat", "level": 3, "year": 1937},
    ]
    for stimuli in (rows, pandas.DataFrame(rows)):
        path = await semdec_tui.run(server.model(), stimuli, repeats=numpy.int64(1))
        found = sorted(semdec_tui.load(path), key=lambda row: row["level"])
        assert [(row["level"], row["lures"], row["tags"].get("year") or "") for row in found] == [
            ("3", "[]", "1937"),
            ("4b", '["Shakespeare"]', ""),
        ]
    with pytest.raises(semdec_tui.SemdecError, match="no column named “sentence”"):
        await semdec_tui.run(server.model(), pandas.DataFrame({"text": ["a b c d"]}))


@pytest.mark.anyio
async def test_a_run_resumes_copies_and_plans_as_the_command_does(server):
    plan = await semdec_tui.run(server.model(), level=3, dry_run=True)
    assert plan.startswith("5 requests") and not server.requests
    path = await semdec_tui.run(server.model(), level=3, fresh=True, wordings={"system": "Hi."})
    assert await semdec_tui.run(resume=path, repeats=2) == path
    copy = await semdec_tui.run(server.model("b"), like=path)
    first, second = ({row["table"] for row in semdec_tui.load(each)} for each in (path, copy))
    assert first == second and len(first) == 10
    assert {request.body["messages"][0]["content"] for request in server.requests} == {"Hi."}
    await semdec_tui.run(resume=path, follow_up="Are you sure?")
    assert len(semdec_tui.load(path)) == 20
    with pytest.raises(semdec_tui.SemdecError, match="--level cannot change"):
        await semdec_tui.run(resume=path, level=1)


@pytest.mark.anyio
async def test_a_study_takes_settings_and_its_rows_name_its_file(server):
    settings = {"requests": 20, "max_tokens": 99, "concurrency": 2, "timeout": 60}
    for study in (semdec_tui.hunt, semdec_tui.ladder):
        rows = await study(server.model(), **settings)
        assert len(semdec_tui.load(rows[0]["session_file"])) == 20
    assert {request.body["max_tokens"] for request in server.requests} == {99}


@pytest.mark.anyio
@pytest.mark.parametrize(
    "wrong",
    [
        {"repeats": "two"},
        {"repeats": 0},
        {"budget": "1"},
        {"out": 5},
        {"params": 3},
        {"stimuli": 7},
    ],
)
async def test_a_bad_argument_to_a_run_raises_our_error(server, wrong):
    with pytest.raises(semdec_tui.SemdecError):
        await semdec_tui.run(server.model(), **wrong)
    assert not server.requests
