"""Textual's POSIX driver, made to end when its terminal is closed. Windows cannot import it."""

import io
import os
from typing import Any

from textual.drivers.linux_driver import LinuxDriver


class _Terminal(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:  # Textual's writer would die, and the app wait on its full queue for ever
            return len(data)


class HangUpDriver(LinuxDriver):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        assert self._file
        terminal = io.BufferedWriter(_Terminal(self._file.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(terminal, self._file.encoding, self._file.errors)

    def resume_application_mode(self) -> None:
        # A hang-up comes with SIGCONT, which would start threads that nothing stops.
        if os.isatty(self.fileno):
            super().resume_application_mode()
