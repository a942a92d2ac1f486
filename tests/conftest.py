import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from semdec_tui.cli import main
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's keys, config, sessions or models."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_API_TOKEN")) or name.startswith(("OPENAI_", "AZURE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SEMDEC_TUI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SEMDEC_TUI_CONFIG", raising=False)
    monkeypatch.delenv("SEMDEC_TUI_MODELS", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(monkeypatch):
    """Works every sum, until a test sets its `script`."""
    monkeypatch.setattr("semdec_tui.engine.live.BACKOFF_SECONDS", 0.01)
    with Server() as running:
        yield running


@pytest.fixture
def cli(capfd):
    """Run a command in this process."""

    def run(*args):
        capfd.readouterr()
        code = main([str(arg) for arg in args])
        return Outcome(code, *capfd.readouterr())

    return run


@pytest.fixture
def spawn():
    """Start a command as its own process, which ends with the test."""
    started = []

    def start(*args, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "semdec_tui", *map(str, args)]
        started.append(subprocess.Popen(command, text=True, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
