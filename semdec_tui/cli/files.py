"""Files that are named on the command line: sessions to read, and `--out FILE`."""

import sys
from pathlib import Path

from semdec_tui.cli.output import confirm, say
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.paths import locate
from semdec_tui.reports.saving import Purpose, WouldReplace, save
from semdec_tui.store.sessions.decode import read_session


def load(path: Path) -> Session:
    session = read_session(locate(path))
    for notice in session.notices:
        say(notice)
    return session


def save_asking(path: Path, content: bytes, purpose: Purpose, force: bool) -> None:
    try:
        save(path, content, purpose, force)
    except WouldReplace as error:
        if not (sys.stdin and sys.stdin.isatty() and confirm(f"{error}. Replace it?")):
            raise SemdecError(f"{error}: choose another name, or pass --force") from None
        save(path, content, purpose, force=True)
