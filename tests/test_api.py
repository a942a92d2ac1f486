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
