import subprocess
import sys

import pytest

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded import find


def test_thinking_changes_the_cap_and_the_sampling_but_not_the_weights():
    off = find("local/qwen3-1.7b")
    on = off.switched_on()
    assert (on.weights, on.path) == (off.weights, off.path)
    assert (on.token_cap, on.sampling["temperature"]) == (4096, 0.6)
    assert (off.token_cap, off.sampling["temperature"]) == (1024, 0.7)


def test_a_name_may_be_typed_in_any_case():
    assert find("local/SmolLM2-360M").name == "local/smollm2-360m"


def test_a_catalog_repository_shares_its_download():
    model, short = find("local/HuggingFaceTB/SmolLM2-135M-Instruct"), find("local/smollm2-135m")
    assert (model.path, model.download_bytes) == (short.path, short.download_bytes)


def test_another_repository_has_no_known_size():
    model = find("local/owner/Model-GGUF")
    assert (model.download_bytes, model.ready) == (None, False)
    assert model.path.parent == paths.models_dir()


def test_a_file_is_the_same_weights_however_it_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    file = tmp_path / "my model.GGUF"
    file.write_bytes(b"GGUF")
    models = [find(f"local/{typed}") for typed in (file, file.name, f"~/{file.name}")]
    assert {(m.weights, m.download_bytes, m.ready) for m in models} == {(str(file), 0, True)}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("local/smollm2", "use .*local/smollm2-360m"),
        ("local/", "not an embedded model"),
        ("local/a/b/c", "not an embedded model"),
        ("local/../b", "not an embedded model"),
        ("local/absent.gguf", "absent.gguf: No such file"),
        ("local/page.gguf", "not a GGUF file"),
    ],
)
def test_a_bad_name_gets_its_cause(name, cause, tmp_path):
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(SemdecError, match=cause):
        find(name)


def test_importing_loads_nothing_heavy():
    code = "import sys, semdec_tui.providers.embedded; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "gguf", "huggingface_hub", "xllamacpp", "openai"} & set(loaded)
