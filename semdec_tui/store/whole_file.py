"""Write a file whole or not at all."""

import contextlib
import os
import shutil
from pathlib import Path

from semdec_tui.errors import SemdecError


def write_whole(path: Path, content: bytes) -> None:
    """Through a second file, so that a full disk cannot tear the one that is there."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.getpid()}.saving"
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if target.exists():
            target.open("ab").close()  # a read-only file stays as it is
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise SemdecError(f"cannot write {path}: {error.strerror}") from error
