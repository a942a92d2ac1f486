import ast
import pkgutil
import re
from dataclasses import replace
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.store.config import load_config

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


@pytest.mark.anyio
async def test_the_documented_examples_run_as_in_a_notebook(server, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "ollama", replace(PROVIDERS["ollama"], url=server.url))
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
