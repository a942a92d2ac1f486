"""Write a file that the user named, without losing one of theirs."""

import contextlib
import hashlib
import os
import re
from pathlib import Path
from typing import Literal

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.store.sessions.records import FORMAT
from semdec_tui.store.whole_file import write_whole

Purpose = Literal["report", "export", "page", "figure", "table"]

_SESSION_HEADER = re.compile(rf"""^\W*format\W*=\s*["']{FORMAT}""".encode(), re.MULTILINE)


class WouldReplace(SemdecError):
    """The caller may ask, and then save with `force`."""


def save(path: Path, content: bytes, purpose: Purpose, force: bool = False) -> None:
    """A session is never replaced, even one that is damaged."""
    # CSV has no place for a mark, and a mark would outlast an edit. So a digest is kept instead.
    receipt = paths.cache_dir() / "written" / _digest(os.fsencode(os.path.realpath(path)))
    try:
        old = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise SemdecError(f"cannot write {path}: {error.strerror}") from error
    if _SESSION_HEADER.search(old[:4096]):
        raise SemdecError(f"{path} is a session and is never overwritten: choose another name")
    if (
        not force
        and old not in (b"", content)
        and not os.path.exists(receipt / _digest(old, purpose))
    ):
        raise WouldReplace(f"{path} already exists, and is no {purpose} as semdec-tui saved it")
    write_whole(path, content)
    with contextlib.suppress(OSError):  # with no receipt, the next save asks
        receipt.mkdir(parents=True, exist_ok=True)
        (receipt / _digest(old, purpose)).unlink(missing_ok=True)
        (receipt / _digest(content, purpose)).touch()


def _digest(content: bytes, purpose: str = "") -> str:
    return hashlib.sha256(content).hexdigest()[:32] + purpose
