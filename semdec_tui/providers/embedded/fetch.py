"""The child process that turns a repository on the hub into one GGUF file."""

import os
import re
import shutil
from pathlib import Path
from typing import Any, Self

import httpx2
import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled

from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded.convert import Checkpoint
from semdec_tui.providers.embedded.parent import Parent
from semdec_tui.text import one_line

_QUANTIZATIONS = ("q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "f16")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|imatrix\.gguf|-\d{5}-of-\d{5}\.gguf", re.IGNORECASE)
_SAFETENSORS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
# Q8_0 takes 8.5 bits for a weight that arrives in at least 16.
_CONVERTED_SHARE = 0.54


def main() -> None:
    parent = Parent()
    # The usual 10 MiB would hold the bar still for many seconds on bad wifi.
    constants.DOWNLOAD_CHUNK_SIZE = 512 * 1024
    try:
        file = _Repository(parent).fetch()
        with file.open("r+b") as whole:
            os.fsync(whole.fileno())
        parent.send(file=str(file))
    except Exception as error:
        parent.send(**_failure(error))
    parent.wait()


def _failure(error: BaseException) -> dict[str, Any]:
    match error:
        case HfHubHTTPError(response=response) if response.status_code in (401, 403, 404):
            return {"refused": response.status_code}
        case HfHubHTTPError(response=response):
            cause = f"Hugging Face answered HTTP {response.status_code}; try again later"
        case httpx2.HTTPError():
            cause = f"the connection to Hugging Face failed ({error})"
        case OfflineModeIsEnabled():
            cause = "HF_HUB_OFFLINE is set, which forbids downloads"
        case LocalEntryNotFoundError(__cause__=BaseException() as fault):
            # The library wraps the fault in advice about its own cache.
            return _failure(fault)
        case OSError(strerror=str(reason)):
            cause = f"cannot write to the models folder: {reason}"
        case SemdecError() | OSError():
            cause = str(error)
        case _:
            cause = f"its files are not as expected ({type(error).__name__}: {error})"
    return {"error": one_line(cause, 400)}


class _Repository:
    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._name: str = parent.job["repo"]
        self._folder = Path(parent.job["folder"])
        self._done = self._total = 0

    def fetch(self) -> Path:
        info = hub.model_info(self._name, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT)
        names = sorted(file.rfilename for file in info.siblings or [])
        if gguf := _best_gguf(names):
            self._measure([gguf], room=1)
            file = self._download(gguf)
            with file.open("rb") as start:
                if start.read(4) != b"GGUF":
                    raise SemdecError(f"{gguf} did not arrive as a GGUF file")
            return file
        if shards := [name for name in names if _SAFETENSORS.fullmatch(name)]:
            return self._convert([name for name in _DESCRIPTION if name in names], shards)
        raise SemdecError("the repository has no single-file GGUF model and no safetensors")

    def _convert(self, description: list[str], shards: list[str]) -> Path:
        self._measure([*description, *shards], room=1 + _CONVERTED_SHARE)
        for name in description:
            self._download(name)
        # This refuses a model that cannot be converted before its weights are fetched.
        checkpoint = Checkpoint(self._folder)
        files = [self._download(name) for name in shards]
        target = self._folder / "converted.gguf"
        for done, total in checkpoint.convert(files, target, self._name):
            self._parent.send(stage="converting", done=done, total=total)
        return target

    def _measure(self, names: list[str], room: float) -> None:
        urls = (hub.hf_hub_url(self._name, name) for name in names)
        self._total = sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)
        needed, free = self._total * room, shutil.disk_usage(self._folder).free
        if needed > free:
            raise SemdecError(
                f"it needs {needed / 1e9:.1f} GB in {self._folder.parent}, "
                f"which has {free / 1e9:.1f} GB free"
            )
        self._advance(0)

    def _download(self, name: str) -> Path:
        advance = self._advance

        class Bar:
            """As much of tqdm as a download uses."""

            def __init__(self, **options: object) -> None: ...

            def __enter__(self) -> Self:
                return self

            def __exit__(self, *exception: object) -> None: ...

            def update(self, size: int) -> None:
                advance(size)

        bar: Any = Bar
        return Path(hub.hf_hub_download(self._name, name, local_dir=self._folder, tqdm_class=bar))

    def _advance(self, size: int) -> None:
        self._done += size
        self._parent.send(stage="downloading", done=self._done, total=self._total)


def _best_gguf(names: list[str]) -> str | None:
    whole = [n for n in names if n.lower().endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(n)]
    preferred = [name for wanted in _QUANTIZATIONS for name in whole if wanted in name.lower()]
    return next(iter(preferred or whole), None)
