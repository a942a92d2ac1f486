"""A program in a real terminal, on a tmux server of its own."""

import shlex
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

APP = (sys.executable, "-m", "semdec_tui")


class Terminal:
    def __init__(self, command, columns=120, rows=36, env=None, cwd=None):
        self._folder = tempfile.TemporaryDirectory()
        # A first launch asks Ollama for its models, so it gets a port where nothing listens.
        self._nobody = socket.socket()
        self._nobody.bind(("127.0.0.1", 0))
        ollama = f"127.0.0.1:{self._nobody.getsockname()[1]}"
        variables = {"COLORTERM": "truecolor", "OLLAMA_HOST": ollama, **(env or {})}
        line = shlex.join(["env", *(f"{k}={v}" for k, v in variables.items()), *map(str, command)])
        size = ("-x", str(columns), "-y", str(rows))
        self._tmux("start-server", ";", "set", "-g", "exit-empty", "off")
        self._tmux("set", "-g", "status", "off", ";", "set", "-g", "remain-on-exit", "on")
        self.began = time.monotonic()
        self._tmux("new-session", "-d", *size, "-c", str(cwd or Path.cwd()), f"exec {line}")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._tmux("kill-server")
        self._folder.cleanup()
        self._nobody.close()

    @property
    def pid(self):
        return int(self._tmux("display", "-p", "#{pane_pid}"))

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def screen(self, colour=False):
        return self._tmux("capture-pane", "-p", *(["-e", "-N"] if colour else []))

    def wait_for(self, wanted, seconds=60):
        """The time at which the screen first holds a text, or passes a test."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            screen = self.screen()
            if wanted(screen) if callable(wanted) else wanted in screen:
                return time.monotonic()
            time.sleep(0.005)
        raise TimeoutError(f"{wanted!r} never appeared in:\n{self.screen()}")

    def _tmux(self, *args):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{self._folder.name}/tmux", *args]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout
