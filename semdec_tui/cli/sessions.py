"""A session named on the command line."""

from pathlib import Path

from semdec_tui.cli.output import say
from semdec_tui.experiment.session import Session
from semdec_tui.paths import locate
from semdec_tui.store.sessions.decode import read_session


def load(path: Path) -> Session:
    session = read_session(locate(path))
    for notice in session.notices:
        say(notice)
    return session
