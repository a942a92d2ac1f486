import gguf
import numpy as np
import pytest

from semdec_tui.errors import SemdecError
from tests.providers.embedded import tiny


def read(path):
    tensors = gguf.GGUFReader(path).tensors
    return {tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in tensors}


@pytest.mark.parametrize("dtype", ["BF16", "F16", "F32"])
def test_weights_survive_and_rotary_pairs_become_neighbours(dtype, tmp_path):
    source = tiny.tensors()
    files = tiny.checkpoint() | {"model.safetensors": tiny.safetensors(source, dtype)}
    converted = read(tiny.convert(files, tmp_path))
    assert len(converted) == len(source)
    head = [row for low in range(16) for row in (low, low + 16)]
    for name, rows in {"q": head + [32 + row for row in head], "k": head, "v": range(32)}.items():
        expected = source[f"model.layers.0.self_attn.{name}_proj.weight"][rows]
        np.testing.assert_allclose(converted[f"blk.0.attn_{name}.weight"], expected, atol=0.01)


def test_shards_give_the_same_file(tmp_path):
    files, tensors = tiny.checkpoint(), sorted(tiny.tensors().items())
    del files["model.safetensors"]
    files["model-1-of-2.safetensors"] = tiny.safetensors(dict(tensors[:5]))
    files["model-2-of-2.safetensors"] = tiny.safetensors(dict(tensors[5:]))
    assert tiny.convert(files, tmp_path).read_bytes() == tiny.gguf_bytes()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "bert"}, "its architecture is bert: name a GGUF repository"),
        ({"rope_scaling": {"factor": 8}}, "RoPE scaling"),
        ({"split": ("Digits", "ByteLevel")}, "another tokenizer"),
        ({"template": None}, "no chat template"),
    ],
)
def test_a_model_that_would_convert_wrongly_is_refused(changes, cause, tmp_path):
    with pytest.raises(SemdecError, match=cause):
        tiny.convert(tiny.checkpoint(**changes), tmp_path)
