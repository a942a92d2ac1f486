"""The embedded models, and what a `local/` name means. Nothing here touches the network."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

PREFIX = "local/"
_THINKING_CAP = 4096
# The hub allows no "--" in a name, which leaves it free to stand for "/" in a file name.
_REPO = re.compile(r"(?!.*(--|\.\.))\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


@dataclass(frozen=True)
class EmbeddedModel:
    name: str
    summary: str
    source: str | Path  # a repository on the hub, or the user's own file
    download_bytes: int | None
    token_cap: int
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def weights(self) -> str:
        """Equal for models that share one download and one server."""
        return str(self.source) if isinstance(self.source, Path) else self.source.lower()

    @property
    def path(self) -> Path:
        if isinstance(self.source, Path):
            return self.source
        return paths.models_dir().absolute() / f"{self.weights.replace('/', '--')}.gguf"

    @property
    def ready(self) -> bool:
        """A download takes this name only once it is whole."""
        return os.path.isfile(self.path)  # noqa: PTH113 (Path raises on an unreadable folder)


def _qwen(name: str, summary: str, token_cap: int, thinking: bool) -> EmbeddedModel:
    params = {"chat_template_kwargs": {"enable_thinking": thinking}}
    repo = "Qwen/Qwen3-1.7B-GGUF"
    return EmbeddedModel(PREFIX + name, summary, repo, 1_830_000_000, token_cap, params)


def _smollm2(size: str, summary: str, download_bytes: int) -> EmbeddedModel:
    repo = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    return EmbeddedModel(f"{PREFIX}smollm2-{size.lower()}", summary, repo, download_bytes, 512)


SMOLLM2 = (
    _smollm2("135M", "tiny and fast; mostly noise", 271_169_733),
    _smollm2("360M", "small and quick; easily deceived", 725_784_078),
    _smollm2("1.7B", "slower; tries the sum", 3_424_887_180),
)
CATALOG = (
    _qwen("qwen3-1.7b-thinking", "reasons before it answers", _THINKING_CAP, thinking=True),
    _qwen("qwen3-1.7b", "the same model, thinking off", 1024, thinking=False),
    *SMOLLM2,
)


def find(name: str) -> EmbeddedModel:
    """The model for a catalog name, `local/OWNER/REPO` or `local/PATH.gguf`."""
    for model in CATALOG:
        if model.name == name.lower():
            return model
    if name.lower().startswith(PREFIX):
        rest = name[len(PREFIX) :]
        if rest.lower().endswith(".gguf"):
            return EmbeddedModel(name, "your own file", _gguf_file(rest), 0, _THINKING_CAP)
        if _REPO.fullmatch(rest):
            return _repository(name, rest)
    names = ", ".join(model.name for model in CATALOG)
    raise SemdecError(
        f"{one_line(name, 200)} is not an embedded model: "
        f"use {names}, local/OWNER/REPO or local/PATH.gguf"
    )


def _repository(name: str, repo: str) -> EmbeddedModel:
    for model in CATALOG:
        if model.weights == repo.lower():
            return replace(model, name=name, params={})
    # Any model may turn out to think.
    return EmbeddedModel(name, "from Hugging Face", repo, None, _THINKING_CAP)


def _gguf_file(typed: str) -> Path:
    try:
        path = Path(typed).expanduser().resolve()
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        where = one_line(str(error.filename or typed))
        raise SemdecError(f"cannot read the model file {where}: {error.strerror}") from error
    except (RuntimeError, ValueError) as error:
        raise SemdecError(f"cannot read the model file {one_line(typed)}: {error}") from error
    if magic != b"GGUF":
        raise SemdecError(f"{one_line(typed)} is not a GGUF file")
    return path
