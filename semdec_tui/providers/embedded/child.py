"""A child process, seen from the app: one job in, JSON lines out, and a log that is never shown."""

import asyncio
import contextlib
import json
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anyio

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

_LOG_BYTES = 16_384
# The child finds this copy of the package, installed or not, and (-P) nothing in the user's folder.
_ROOT = Path(__file__).resolve().parents[3]
_START = "import runpy, sys; sys.path.append(sys.argv[1]); runpy.run_module(sys.argv[2])['main']()"

# Out of the reach of ctrl+c: the app decides when a child stops.
_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART = {"start_new_session": True}


class Child:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._log = b""
        self._logging = asyncio.create_task(self._keep_log())

    @classmethod
    async def start(cls, module: str, job: Mapping[str, Any], env: Mapping[str, str]) -> "Child":
        """Run `main` of a module in this package. The job goes by stdin, unseen by `ps`."""
        command = [sys.executable, "-P", "-c", _START, str(_ROOT), f"{__package__}.{module}"]
        pipe = subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=pipe, env=env, **_APART
            )
        except OSError as error:
            raise SemdecError(f"cannot start a process: {error.strerror}") from error
        assert process.stdin
        process.stdin.write(json.dumps(job).encode() + b"\n")
        return cls(process)

    @property
    def log(self) -> list[str]:
        """The last lines that it wrote."""
        lines = self._log.decode(errors="replace").splitlines()
        return [one_line(line, 300) for line in lines if line.strip()]

    async def receive(self) -> dict[str, Any] | None:
        """Its next message, or None when it has ended."""
        assert self._process.stdout
        line = await self._process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    async def ending(self) -> str:
        """Wait for it to end, and say how it did."""
        code = await self._process.wait()
        await asyncio.shield(self._logging)
        if code >= 0:
            return f"exited with code {code}"
        if -code == signal.SIGKILL:
            return "was killed, perhaps for lack of memory"
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"

    async def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        with anyio.CancelScope(shield=True):
            await self.ending()

    async def _keep_log(self) -> None:
        # Always read, or a full pipe would block the child.
        assert self._process.stderr
        while data := await self._process.stderr.read(_LOG_BYTES):
            self._log = (self._log + data)[-_LOG_BYTES:]
