"""Data goes to stdout, messages to stderr, and neither can steer a terminal."""

import json
import sys
from collections.abc import Iterable, Mapping

from semdec_tui.errors import SemdecError
from semdec_tui.text import printable, repair


def write(data: str) -> None:
    """Exact UTF-8 for a pipe or a file; for a terminal, with control characters made visible."""
    if sys.stdout.isatty():
        data = printable(data.replace("\r\n", "\n"))
    sys.stdout.flush()
    sys.stdout.buffer.write(repair(data).encode())
    sys.stdout.buffer.flush()


def write_json_lines(rows: Iterable[Mapping[str, object]]) -> None:
    # ASCII escapes keep a row on one line for every reader: some also split at U+2028 and U+0085.
    for row in rows:
        write(json.dumps(row, default=str) + "\n")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def confirm(question: str) -> bool:
    if not sys.stdin.isatty():
        raise SemdecError(f"{question} There is no terminal to ask on: pass --yes to agree")
    print(printable(question), end=" [y/N] ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
