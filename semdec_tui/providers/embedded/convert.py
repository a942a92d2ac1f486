"""Safetensors of SmolLM2 or SmolLM3 to a Q8_0 GGUF file, a few rows at a time, without PyTorch."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quantization
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from semdec_tui.errors import SemdecError

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_ROWS_AT_ONCE = 1024


class _Family(NamedTuple):
    architecture: gguf.MODEL_ARCH
    split_steps: list[str]  # how its tokenizer splits text
    split_name: str  # what llama.cpp calls that way of splitting


_FAMILIES = {
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, ["Digits", "ByteLevel"], "smollm"),
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, ["Split", "ByteLevel"], "smaug-bpe"),
}


class Checkpoint:
    """A folder with a model's config and tokenizer, checked before its weights are needed."""

    def __init__(self, folder: Path) -> None:
        self._config = _read_json(folder / "config.json")
        kind = self._config.get("model_type")
        if kind not in _FAMILIES:
            raise _unsupported(f"its architecture is {kind}")
        self._family = _FAMILIES[kind]
        if self._config.get("rope_scaling") or self._config.get("quantization_config"):
            raise _unsupported("it uses RoPE scaling or quantized weights")
        self._tokenizer = _read_json(folder / "tokenizer.json")
        steps = (self._tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
        if [step["type"] for step in steps] != self._family.split_steps:
            raise _unsupported("it has another tokenizer")
        self._special = gguf.SpecialVocab(folder, load_merges=True)
        if not self._special.chat_template:
            raise SemdecError("it has no chat template: choose the model's Instruct version")
        self._heads = self._config["num_attention_heads"]
        self._key_heads = self._config.get("num_key_value_heads") or self._heads

    def convert(self, shards: list[Path], target: Path, name: str) -> Iterator[tuple[int, int]]:
        """Write the file, yielding the bytes read so far and in all."""
        tensors = self._tensors(shards)
        done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
        yield done, total
        architecture = gguf.MODEL_ARCH_NAMES[self._family.architecture]
        with contextlib.closing(gguf.GGUFWriter(target, architecture)) as writer:
            writer.add_name(name)
            self._describe_network(writer)
            self._describe_tokenizer(writer)
            for key, tensor in tensors.items():
                kind = _quantization(tensor)
                size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
                writer.add_tensor_info(key, tensor.shape, np.dtype(np.float32), size, kind)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            for key, tensor in tensors.items():
                writer.write_tensor_data(self._converted(key, tensor))
                done += tensor.data_range.size
                yield done, total

    def _tensors(self, shards: list[Path]) -> dict[str, LocalTensor]:
        layers = self._config["num_hidden_layers"]
        names = gguf.get_tensor_name_map(self._family.architecture, layers)
        tensors = {}
        for shard in shards:
            for stored, tensor in SafetensorsLocal(shard).tensors.items():
                key = names.get_name(stored, try_suffixes=(".weight", ".bias"))
                if key is None or tensor.dtype not in _STORED_AS:
                    raise _unsupported(f"it has a {tensor.dtype} tensor {stored}")
                tensors[key] = tensor
        return tensors

    def _converted(self, key: str, tensor: LocalTensor) -> NDArray[Any]:
        rows = tensor.mmap_bytes().view(_STORED_AS[tensor.dtype]).reshape(tensor.shape)
        if ".attn_q." in key:
            rows = _interleave(rows, self._heads)
        elif ".attn_k." in key:
            rows = _interleave(rows, self._key_heads)
        kind = _quantization(tensor)
        parts = (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE))
        return np.concatenate([gguf.quantize(_widen(part), kind) for part in parts])

    def _describe_network(self, writer: gguf.GGUFWriter) -> None:
        config = self._config
        head_size = config.get("head_dim") or config["hidden_size"] // self._heads
        rope = config.get("rope_parameters") or config
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        writer.add_vocab_size(config["vocab_size"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_head_count(self._heads)
        writer.add_head_count_kv(self._key_heads)
        writer.add_key_length(head_size)
        writer.add_value_length(head_size)
        writer.add_rope_dimension_count(head_size)
        writer.add_rope_freq_base(rope.get("rope_theta", 10_000))
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    def _describe_tokenizer(self, writer: gguf.GGUFWriter) -> None:
        size = self._config["vocab_size"]
        tokens = [f"[PAD{number}]" for number in range(size)]
        kinds = [gguf.TokenType.UNUSED] * size
        for token, number in self._tokenizer["model"]["vocab"].items():
            tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
        for added in self._tokenizer["added_tokens"]:
            kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
            tokens[added["id"]], kinds[added["id"]] = added["content"], kind
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(self._family.split_name)
        writer.add_token_list(tokens)
        writer.add_token_types(kinds)
        self._special.add_to_gguf(writer, quiet=True)


def _quantization(tensor: LocalTensor) -> Quantization:
    """Vectors keep full precision, as do matrices whose rows are not whole blocks of 32."""
    is_blocks = len(tensor.shape) == 2 and tensor.shape[1] % 32 == 0
    return Quantization.Q8_0 if is_blocks else Quantization.F32


def _widen(values: NDArray[Any]) -> NDArray[np.float32]:
    if values.dtype == np.uint16:  # BF16 is the upper half of a float32
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32)


def _interleave(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates the two halves of a head together; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def _read_json(path: Path) -> Any:
    if not path.exists():
        raise _unsupported(f"it has no {path.name}")
    return json.loads(path.read_bytes())


def _unsupported(reason: str) -> SemdecError:
    return SemdecError(
        f"only safetensors of SmolLM2 and SmolLM3 are converted, and {reason}: "
        "name a GGUF repository of this model"
    )
