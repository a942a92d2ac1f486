import itertools
import os
import socket
import subprocess
import sys
from dataclasses import replace
from typing import NamedTuple

import pytest
from hypothesis import settings

from semdec_tui.cli import main
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.store.sessions.decode import read_session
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


@pytest.fixture(scope="session")
def nobody():
    """A loopback port of our own, where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, nobody):
    """No test sees the user's keys, config, sessions or models, or reaches a real provider."""
    monkeypatch.setenv("OLLAMA_HOST", nobody)
    for name, provider in PROVIDERS.items():
        if provider.url:
            monkeypatch.setitem(PROVIDERS, name, replace(provider, url=f"{nobody}/{name}/v1"))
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
    monkeypatch.setattr("semdec_tui.runs.sending.BACKOFF_SECONDS", 0.01)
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


@pytest.fixture
def configure(tmp_path):
    """Write the user's config."""

    def write(text):
        (tmp_path / "home").mkdir(exist_ok=True)
        (tmp_path / "home" / "config.toml").write_text(text)

    return write


@pytest.fixture
def ask(cli, server, tmp_path):
    """Run the France sentence once, and give every attempt at it."""
    numbers = itertools.count()

    def run(script, *flags, model=None):
        server.script = script if callable(script) else lambda _: script
        out = tmp_path / f"asked-{next(numbers)}.toml"
        selection = ("--level", "4b", "--length", "11")
        run.outcome = cli(
            "run", *selection, "--model", model or server.model(), "--out", out, *flags
        )
        run.saved = out.read_text()
        return [trial for attempts in read_session(out).attempts.values() for trial in attempts]

    return run
