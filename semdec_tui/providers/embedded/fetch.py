"""The child process that turns a repository on the hub into one GGUF file."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled

from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded.convert import Checkpoint
from semdec_tui.providers.embedded.parent import Parent
from semdec_tui.providers.embedded.transfer import HubFile
from semdec_tui.text import one_line

_QUANTIZATIONS = ("q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "f16")
# Projectors, importance matrices, shards and draft heads.
_NOT_A_WHOLE_MODEL = re.compile(
    r"mmproj|imatrix\.gguf|-\d{5}-of-\d{5}\.gguf|(^|/)(mtp|eagle3|dflash|dspark)[-/]"
    r"|[-._]mtp\.gguf",
    re.IGNORECASE,
)
_SAFETENSORS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
# Q8_0 takes 8.5 bits for a weight that arrives in at least 16.
_CONVERTED_SHARE = 0.54
_LISTING_SECONDS = 60


def main() -> None:
    parent = Parent()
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
            return {"broken": one_line(f"the connection to Hugging Face failed ({error})", 400)}
        case OfflineModeIsEnabled():
            cause = "HF_HUB_OFFLINE is set, and Hugging Face's cache does not have it"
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
        self._name, _, self._quantization = parent.job["repo"].partition(":")
        self._folder = Path(parent.job["folder"])
        self._files: dict[str, HubFile] = {}
        self._cached: Path | None = None  # the repository in the hub's own cache, when offline

    def fetch(self) -> Path:
        names = self._names()
        if gguf := _best_gguf(names, self._quantization):
            self._measure([gguf], converted=False)
            file = self._get(gguf)
            with file.open("rb") as start:
                if start.read(4) != b"GGUF":
                    raise SemdecError(f"{gguf} did not arrive as a GGUF file")
            return Path(shutil.copyfile(file, self._folder / "copy.gguf")) if self._cached else file
        if shards := [name for name in names if _SAFETENSORS.fullmatch(name)]:
            return self._convert([name for name in _DESCRIPTION if name in names], shards)
        raise SemdecError("the repository has no single-file GGUF model and no safetensors")

    def _names(self) -> list[str]:
        try:
            info = hub.model_info(self._name, timeout=_LISTING_SECONDS)
        except OfflineModeIsEnabled as offline:
            try:
                self._cached = Path(hub.snapshot_download(self._name, local_files_only=True))
            except LocalEntryNotFoundError:
                raise offline from None
            return sorted(p.relative_to(self._cached).as_posix() for p in self._cached.rglob("*"))
        return sorted(file.rfilename for file in info.siblings or [])

    def _convert(self, description: list[str], shards: list[str]) -> Path:
        self._measure([*description, *shards], converted=True)
        for name in description:
            shutil.copyfile(self._get(name), self._folder / name)
        # This refuses a model that cannot be converted before its weights are fetched.
        checkpoint = Checkpoint(self._folder)
        files = [self._get(name) for name in shards]
        target = self._folder / "converted.gguf"
        for done, total in checkpoint.convert(files, target, self._name):
            self._parent.send(stage="converting", done=done, total=total)
        return target

    def _measure(self, names: list[str], converted: bool) -> None:
        if self._cached:
            return
        self._files = {name: HubFile.find(self._name, name, self._folder) for name in names}
        room = 1 + _CONVERTED_SHARE if converted else 1
        needed = sum(file.size * room - file.arrived for file in self._files.values())
        if needed > (free := shutil.disk_usage(self._folder).free):
            raise SemdecError(
                f"it needs {needed / 1e9:.1f} GB in {self._folder.parent}, "
                f"which has {free / 1e9:.1f} GB free"
            )
        self._report()

    def _get(self, name: str) -> Path:
        if self._cached:
            return self._cached / name
        self._files[name].download(self._report)
        return self._files[name].path

    def _report(self) -> None:
        done = sum(file.arrived for file in self._files.values())
        total = sum(file.size for file in self._files.values())
        self._parent.send(stage="downloading", done=done, total=max(done, total))


def _best_gguf(names: list[str], asked: str) -> str | None:
    whole = [n for n in names if n.lower().endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(n)]
    preferred = [
        name
        for wanted in ([asked] if asked else _QUANTIZATIONS)
        for name in sorted(whole, key=len)
        if re.search(rf"(?<![a-z\d]){re.escape(wanted)}(?!\w)", name, re.IGNORECASE)
    ]
    if asked and not preferred:
        raise SemdecError(f"it has no {asked} file: it has {', '.join(whole) or 'no GGUF file'}")
    return next(iter(preferred or whole), None)
