"""The embedded models, and what a `local/` name means. Nothing here touches the network."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import THINKING_SUFFIX
from semdec_tui.text import one_line

PREFIX = "local/"
_THINKING_CAP = 4096
_GB = 10**9
# The hub allows no "--" in a name, which leaves it free to stand for "/" in a file name.
_REPO = re.compile(r"(?!.*(--|\.\.))\w[\w.-]{0,95}/\w[\w.-]{0,95}(:\w[\w-]{0,20})?", re.ASCII)


@dataclass(frozen=True)
class EmbeddedModel:
    name: str
    summary: str
    source: str | Path  # a repository on the hub, or the user's own file
    download_bytes: int | None
    token_cap: int
    sampling: Mapping[str, float] = field(default_factory=dict, hash=False)  # its maker's advice
    memory_bytes: int | None = None  # with every slot in use
    thinks: bool = True  # any model that we do not know may turn out to
    # For a model that thinks on a switch. The switch is off unless the user sets it.
    thinking_sampling: Mapping[str, float] | None = field(default=None, hash=False)

    @property
    def has_switch(self) -> bool:
        return self.thinking_sampling is not None

    def switched_on(self) -> "EmbeddedModel":
        if self.thinking_sampling is None:
            return self
        return replace(self, token_cap=_THINKING_CAP, sampling=self.thinking_sampling)

    @property
    def weights(self) -> str:
        """Equal for models that share one download and one server."""
        return str(self.source) if isinstance(self.source, Path) else self.source.lower()

    @property
    def path(self) -> Path:
        if isinstance(self.source, Path):
            return self.source
        return paths.models_dir().absolute() / f"{re.sub('[/:]', '--', self.weights)}.gguf"

    @property
    def ready(self) -> bool:
        """A download takes this name only once it is whole."""
        return os.path.isfile(self.path)


def _smollm2(size: str, summary: str, download_bytes: int, memory_bytes: int) -> EmbeddedModel:
    name, repo = f"{PREFIX}smollm2-{size.lower()}", f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    return EmbeddedModel(
        name, summary, repo, download_bytes, 512, memory_bytes=memory_bytes, thinks=False
    )


def _sampling(temperature: float, top_p: float, top_k: int = 0) -> dict[str, float]:
    """With llama.cpp's other cuts turned off."""
    return {"temperature": temperature, "top_p": top_p, "top_k": top_k, "min_p": 0.0}


SMOLLM3 = EmbeddedModel(
    f"{PREFIX}smollm3-3b",
    "able: can work a short sum",
    "HuggingFaceTB/SmolLM3-3B",
    6_167_501_701,
    1024,
    sampling=_sampling(0.6, 0.95),
    memory_bytes=5 * _GB,
    thinking_sampling=_sampling(0.6, 0.95),
)
_QWEN3 = EmbeddedModel(
    f"{PREFIX}qwen3-1.7b",
    "not run by us",
    "Qwen/Qwen3-1.7B-GGUF",
    1_830_000_000,
    1024,
    sampling=_sampling(0.7, 0.8, 20),
    memory_bytes=5 * _GB,
    thinking_sampling=_sampling(0.6, 0.95, 20),
)
SMOLLM2 = (
    _smollm2("135M", "tiny: mostly noise", 271_169_733, _GB * 6 // 10),
    _smollm2("360M", "quick: easily fooled", 725_784_078, _GB),
    _smollm2("1.7B", "slower: tries the sum", 3_424_887_180, _GB * 45 // 10),
)
QUICK = SMOLLM2[1]
CATALOG = (QUICK, SMOLLM3, SMOLLM2[2], SMOLLM2[0], _QWEN3)


def missing_build() -> str:
    """Why no embedded model can run on this system, if none can."""
    if find_spec("xllamacpp"):
        return ""
    return "embedded models need xllamacpp, which has no build for this system"


def without_thinking_suffix(name: str) -> str:
    """The model that a name such as `local/smollm3-3b-thinking` switches on, or else nothing."""
    named = (m.name for m in CATALOG if m.has_switch and m.name + THINKING_SUFFIX == name.lower())
    return next(named, "")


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
        f"use {names}, local/OWNER/REPO[:Q4_K_M] or local/PATH.gguf"
    )


def _repository(name: str, repo: str) -> EmbeddedModel:
    for model in CATALOG:
        if model.weights == repo.lower() and model.has_switch:
            # Under its repository's name, its own template decides whether it thinks.
            return replace(model.switched_on(), name=name, thinking_sampling=None)
        if model.weights == repo.lower():
            return model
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
