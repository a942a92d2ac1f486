"""A made-up SmolLM3 that llama.cpp really runs. Each token fixes the next, so replies are known."""

import functools
import json
import tempfile
from pathlib import Path

import numpy as np
import openai
import psutil
from gguf.vocab import bytes_to_unicode

from semdec_tui.providers.embedded.convert import Checkpoint

WIDTH, HEADS, KEY_HEADS = 64, 2, 1
_SPECIAL = ["<|im_start|>", "<|im_end|>"]
_ADDED = [*_SPECIAL, "<think>", "</think>", "hmm", "Paris"]
_TOKENS = [*bytes_to_unicode().values(), "ĊĊ", *_ADDED]  # Ċ is a newline
_NEXT = {
    "Ċ": "<think>",
    "<think>": "hmm",
    "hmm": "</think>",
    "</think>": "Paris",
    "ĊĊ": "Paris",
    "Paris": "<|im_end|>",
}
# Like SmolLM3's, it adds system text, and turns thinking off with an empty thought.
TEMPLATE = (
    "{{ '<|im_start|>system\\nYou are tiny.<|im_end|>\\n' }}"
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' }}"
    "{% if m.reasoning_content %}{{ '<think>\\n' + m.reasoning_content + '\\n</think>\\n\\n' }}"
    "{% endif %}{{ m.content + '<|im_end|>\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}"
    "{% if enable_thinking is false %}{{ '<think>\\n\\n</think>\\n\\n' }}{% endif %}{% endif %}"
)


def tensors():
    embedding, head = np.zeros((2, len(_TOKENS), WIDTH))
    embedding[:, -1] = 0.01
    for axis, (token, following) in enumerate(_NEXT.items()):
        embedding[_TOKENS.index(token), axis] = 1
        head[_TOKENS.index(following), axis] = 8
    random, layer = np.random.default_rng(0), "model.layers.0"
    keys = WIDTH // HEADS * KEY_HEADS
    silent = ["self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"]
    return {
        "model.embed_tokens.weight": embedding,
        "lm_head.weight": head,
        "model.norm.weight": np.ones(WIDTH),
        f"{layer}.input_layernorm.weight": np.ones(WIDTH),
        f"{layer}.post_attention_layernorm.weight": np.ones(WIDTH),
        f"{layer}.self_attn.q_proj.weight": random.uniform(-1, 1, (WIDTH, WIDTH)),
        f"{layer}.self_attn.k_proj.weight": random.uniform(-1, 1, (keys, WIDTH)),
        f"{layer}.self_attn.v_proj.weight": random.uniform(-1, 1, (keys, WIDTH)),
        **{f"{layer}.{name}.weight": np.zeros((WIDTH, WIDTH)) for name in silent},
    }


def safetensors(arrays, dtype="BF16"):
    header, data = {}, b""
    for name, array in arrays.items():
        stored = array.astype("<f2" if dtype == "F16" else "<f4")
        raw = ((stored.view("<u4") >> 16).astype("<u2") if dtype == "BF16" else stored).tobytes()
        span = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": span}
        data += raw
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def checkpoint(template=TEMPLATE, split=("Split", "ByteLevel"), **changes):
    """The files of a safetensors repository."""
    config = {
        "model_type": "smollm3",
        "vocab_size": len(_TOKENS),
        "max_position_embeddings": 65536,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "rms_norm_eps": 1e-5,
    }
    added = [{"id": _TOKENS.index(t), "content": t, "special": t in _SPECIAL} for t in _ADDED]
    tokenizer = {
        "pre_tokenizer": {"pretokenizers": [{"type": step} for step in split]},
        "model": {"vocab": {token: n for n, token in enumerate(_TOKENS)}, "merges": ["Ċ Ċ"]},
        "added_tokens": added,
    }
    chat = {"chat_template": template, "bos_token": _SPECIAL[0], "eos_token": _SPECIAL[1]}
    return {
        "config.json": json.dumps(config | changes).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps(chat).encode(),
        "model.safetensors": safetensors(tensors()),
    }


def convert(files, folder):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    target = folder / "tiny.gguf"
    list(Checkpoint(folder).convert(sorted(folder.glob("*.safetensors")), target, "tiny"))
    return target


@functools.cache
def gguf_bytes():
    with tempfile.TemporaryDirectory() as folder:
        return convert(checkpoint(), Path(folder)).read_bytes()


def switch(model):
    thinks = model.has_switch and model == model.switched_on()
    return {"chat_template_kwargs": {"enable_thinking": thinks}}


async def ask(endpoint, model, prompt="hello", extra=(), **options):
    """The whole reply of a leased server."""
    async with openai.AsyncOpenAI(base_url=endpoint.url, api_key=endpoint.key) as client:
        return await client.chat.completions.create(
            model=model.name,
            messages=[{"role": "user", "content": prompt}],
            extra_body=switch(model) | dict(extra),
            **{"max_tokens": model.token_cap} | options,
        )


def children(pid=None):
    """The servers and downloads that a process (by default, this one) has going."""
    found = psutil.Process(pid).children()
    live = [child for child in found if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in live if "providers.embedded." in "".join(child.cmdline()[-1:])]
