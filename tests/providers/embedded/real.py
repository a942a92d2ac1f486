"""The one real model that tests run. Mark a test that uses it `real_model`."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from semdec_tui import paths
from semdec_tui.providers.embedded import download, find

# Read on import, before a test's own home folder hides it.
_USERS_MODELS = paths.models_dir().absolute()


@pytest.fixture
def real_135m(isolated, monkeypatch):
    """SmolLM2-135M in the user's own models folder, downloaded if it is not there."""
    monkeypatch.setenv("SEMDEC_TUI_MODELS", str(_USERS_MODELS))
    model = find("local/smollm2-135m")
    # In a thread, because an async test may have a loop on this one.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, download(model, lambda progress: None)).result()
    return model
