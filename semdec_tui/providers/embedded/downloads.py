"""Getting a model from the hub. A child process does the work, so the app stays light."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path

import anyio

from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded.catalog import SMOLLM2, EmbeddedModel, missing_build
from semdec_tui.providers.embedded.child import Child

_LOCK_POLL_SECONDS = 0.2


class HubRefused(SemdecError):
    """The hub answered, and will not give this model."""


class _Broken(SemdecError):
    """The connection failed."""


@dataclass(frozen=True)
class DownloadProgress:
    stage: str  # "downloading" or "converting"
    done: int  # bytes
    total: int


async def download(model: EmbeddedModel, on_progress: Callable[[DownloadProgress], None]) -> None:
    """Make the model ready. Its file appears whole or not at all."""
    if model.ready:
        return
    if isinstance(model.source, Path):
        raise SemdecError(f"{model.name} is missing")
    if cause := missing_build():
        raise SemdecError(cause)
    target = model.path
    try:
        async with _scratch(target) as scratch:
            # Another process may have fetched it while this one waited.
            if not model.ready:
                (await _fetch(model, scratch, on_progress)).replace(target)
    except OSError as error:
        raise SemdecError(
            f"cannot save {model.name} in {target.parent}: {error.strerror or error}"
        ) from error


@contextlib.asynccontextmanager
async def _scratch(target: Path) -> AsyncIterator[Path]:
    """A folder beside the target, which one download holds at a time.

    It outlasts a download that was cancelled or broken, so that the next goes on from there.
    """
    import portalocker

    folder = target.with_suffix(".partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.with_suffix(".lock").open("a") as lock:
        while True:
            try:
                portalocker.lock(lock, portalocker.LOCK_EX | portalocker.LOCK_NB)
                break
            except portalocker.AlreadyLocked:
                await asyncio.sleep(_LOCK_POLL_SECONDS)
            except portalocker.LockException as error:
                raise OSError("the folder does not support file locks") from error
        folder.mkdir(exist_ok=True)
        try:
            yield folder
        except SemdecError as error:
            if not isinstance(error, _Broken):
                await _remove(folder)
            raise
        await _remove(folder)


async def _remove(folder: Path) -> None:
    with anyio.CancelScope(shield=True):
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _fetch(
    model: EmbeddedModel, scratch: Path, on_progress: Callable[[DownloadProgress], None]
) -> Path:
    child = await Child.start("fetch", {"repo": model.source, "folder": str(scratch)}, os.environ)
    try:
        while message := await child.receive():
            match message:
                case {"file": file}:
                    return Path(file)
                case {"refused": status}:
                    raise HubRefused(_refusal(model, status))
                case {"broken": cause}:
                    raise _Broken(f"cannot get {model.name}: {cause}")
                case {"error": cause}:
                    raise SemdecError(f"cannot get {model.name}: {cause}")
                case _:
                    on_progress(DownloadProgress(**message))
        cause = ": ".join([await child.ending(), *child.log[-1:]])
        raise SemdecError(f"cannot get {model.name}: the download {cause}")
    finally:
        await child.stop()


def _refusal(model: EmbeddedModel, status: int) -> str:
    refusal = f"Hugging Face refused {model.source} (HTTP {status})"
    if any(model.weights == offer.weights for offer in SMOLLM2):
        return f"{refusal}: this network may block it"
    return (
        f"{refusal}: it is unknown, blocked on this network, or gated and needs HF_TOKEN. "
        f"Try SmolLM2 instead: {SMOLLM2[1].name} or {SMOLLM2[2].name}"
    )
