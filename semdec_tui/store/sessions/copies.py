"""Keeping what matters: copies of shipped recordings, selections, and a session at exit."""

import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.store.sessions.file import SaveError, SessionFile


def is_shipped(path: Path) -> bool:
    try:
        return any(map(path.samefile, paths.shipped_recordings()))
    except OSError:  # such as a file that does not exist yet
        return False


def copy_if_shipped(file: SessionFile, folder: Path) -> bool:
    """Before a change, move a shipped recording on to a copy of the user's own."""
    if not is_shipped(file.path):
        return False
    file.move_to(folder / f"{file.path.stem}-copy-{secrets.token_hex(2)}.toml")
    return True


def save_selection(source: SessionFile, trial_ids: Iterable[str], title: str, folder: Path) -> Path:
    """A new session of these trials, with every attempt, id and label as it is."""
    origin = source.session
    session = Session(Kind.SELECTION, title, source=origin.title or source.path.name)
    with SessionFile.create_in(folder, session) as file:
        for trial_id in trial_ids:
            for attempt in origin.attempts[trial_id]:
                file.add_trial(attempt)
    return file.path


def close_or_rescue(file: SessionFile) -> str:
    """Close a session and say where it is. What the disk refused goes to a temporary folder."""
    try:
        if file.unsaved:
            try:
                file.claim()
            except SaveError:
                file.move_to(Path(tempfile.mkdtemp(prefix="semdec-tui-")) / file.path.name)
    except (SemdecError, OSError) as error:
        return f"The latest trials could not be saved anywhere: {error}"
    finally:
        file.close()
    return f"Session saved to {file.path}" if file.session.attempts else ""
