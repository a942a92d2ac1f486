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
from semdec_tui.providers.embedded.catalog import SMOLLM2, EmbeddedModel
from semdec_tui.providers.embedded.child import Child

_LOCK_POLL_SECONDS = 0.2


class HubRefused(SemdecError):
    """The hub answered, and will not give this model."""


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
    """An empty folder beside the target, which one download holds at a time."""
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
        try:
            await _remove(folder)  # what a killed app left
            folder.mkdir()
            yield folder
        finally:
            await _remove(folder)


async def _remove(folder: Path) -> None:
    with anyio.CancelScope(shield=True):
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _fetch(
    model: EmbeddedModel, scratch: Path, on_progress: Callable[[DownloadProgress], None]
) -> Path:
    # Xet transfers keep a cache and logs of their own, outside the models folder.
    env = {**os.environ, "HF_HUB_DISABLE_XET": "1"}
    child = await Child.start("fetch", {"repo": model.source, "folder": str(scratch)}, env)
    try:
        while message := await child.receive():
            match message:
                case {"file": file}:
                    return Path(file)
                case {"refused": status}:
                    raise HubRefused(_refusal(model, status))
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
        f"{refusal}: it is unknown, private or blocked on this network. "
        f"Try SmolLM2 instead: {SMOLLM2[1].name} or {SMOLLM2[2].name}"
    )
