"""`--out FILE` and `--force`."""

import sys
from pathlib import Path

from semdec_tui.cli.output import confirm
from semdec_tui.errors import SemdecError
from semdec_tui.reports.saving import Purpose, WouldReplace, save


def save_asking(path: Path, content: bytes, purpose: Purpose, force: bool) -> None:
    try:
        save(path, content, purpose, force)
    except WouldReplace as error:
        if not (sys.stdin and sys.stdin.isatty() and confirm(f"{error}. Replace it?")):
            raise SemdecError(f"{error}: choose another name, or pass --force") from None
        save(path, content, purpose, force=True)
