"""The app, seen from a child process. The child ends when its stdin closes, however that comes."""

import json
import os
import signal
import sys
import threading
from typing import Any


class Parent:
    def __init__(self) -> None:
        self.job: dict[str, Any] = json.loads(sys.stdin.buffer.readline())
        # Whatever a library prints joins the log, and stdout carries messages alone.
        self._messages = os.dup(1)
        os.dup2(2, 1)
        if sys.platform == "linux":
            import fcntl

            # No thread runs while llama.cpp loads a model, so the kernel ends this process too.
            signal.signal(signal.SIGIO, signal.SIG_DFL)
            fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
        self._watch = threading.Thread(target=_exit_with_app, daemon=True)
        self._watch.start()

    def send(self, **message: Any) -> None:
        os.write(self._messages, json.dumps(message).encode() + b"\n")

    def wait(self) -> None:
        """Stay until the app ends this process."""
        self._watch.join()


def _exit_with_app() -> None:
    os.read(0, 1)
    os._exit(0)
