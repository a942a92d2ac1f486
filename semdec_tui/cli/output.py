"""Data goes to stdout, messages to stderr, and neither can steer a terminal."""

import contextlib
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import IO, TYPE_CHECKING, cast

from semdec_tui.errors import SemdecError
from semdec_tui.text import printable, repair

if TYPE_CHECKING:
    from rich.console import Console

BOM = "\ufeff"  # by which Excel knows that a file is UTF-8


class ReaderLeft(Exception):
    """The reader of stdout, such as `head`, has all that it wants."""


def write(data: str) -> None:
    """Exact UTF-8 for a pipe or a file; for a terminal, with control characters made visible."""
    if sys.stdout is None:
        raise SemdecError("cannot write the output: it is closed")
    if sys.stdout.isatty():
        data = printable(data.replace("\r\n", "\n"))
    rest = memoryview(repair(data).encode())
    try:
        sys.stdout.flush()
        while rest:  # an unbuffered stream may take only a part
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        _abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise ReaderLeft from None
        raise SemdecError(f"cannot write the output: {error.strerror}") from error


def write_json_lines(rows: Iterable[Mapping[str, object]]) -> None:
    # ASCII escapes keep a row on one line for every reader: some also split at U+2028 and U+0085.
    for row in rows:
        write(json.dumps(row, default=str) + "\n")


class _Messages(io.TextIOBase):
    """Stderr. If nobody can hear it, the work goes on."""

    encoding = getattr(sys.stderr, "encoding", "utf-8")

    def write(self, text: str) -> int:
        try:
            if sys.stderr:
                sys.stderr.write(text)
                sys.stderr.flush()
        except OSError:
            _abandon(sys.stderr)
        return len(text)

    def isatty(self) -> bool:
        return bool(sys.stderr and sys.stderr.isatty())


def say(message: str) -> None:
    _Messages().write(printable(message) + "\n")


def message_console() -> "Console":
    from rich.console import Console

    return Console(file=cast(IO[str], _Messages()), highlight=False, markup=False, emoji=False)


def confirm(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        raise SemdecError(f"{question} There is no terminal to ask on: pass --yes to agree")
    _Messages().write(printable(question) + " [y/N] ")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _abandon(stream: IO[str]) -> None:
    """Keep Python's last flush from failing too."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
