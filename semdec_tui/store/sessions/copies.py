"""Copies of a session: of a shipped recording, of chosen trials, and of what the disk refused."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.text import count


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


def save_selection(
    source: Session, made_from: str, trial_ids: Iterable[str], title: str, folder: Path
) -> Path:
    selection = Session(Kind.SELECTION, title, source=made_from)
    return _copy_trials(source, trial_ids, SessionFile.create_in(folder, selection))


def close_or_rescue(file: SessionFile) -> str:
    """Close a session and say where it is. What the disk refused goes to a temporary folder."""
    with file:
        try:
            if file.changed:
                file.claim()
        except SaveError as refusal:
            return _rescue(file, refusal)
    return "" if file.session.empty else f"Session saved to {file.path}"


def _rescue(file: SessionFile, refusal: SaveError) -> str:
    earlier = len(file.session.attempts) > len(file.unsaved) and os.path.exists(file.path)
    kept = f" The others are in {file.path}" if earlier else ""
    latest = f"The latest {count(len(file.unsaved), 'trial')}" if file.unsaved else "Some changes"
    with contextlib.suppress(SemdecError, OSError):
        spare = Path(tempfile.mkdtemp(prefix="semdec-tui-")) / "rescued.toml"
        with contextlib.suppress(SaveError):
            file.move_to(spare)
            return f"Session saved to {file.path}"
        if file.unsaved:  # they may fit where all of the session does not
            _copy_trials(file.session, list(file.unsaved), SessionFile.create(spare))
            return f"{latest} went to {spare}, which `report` can merge.{kept}"
    return f"{latest} could not be saved anywhere: {refusal}.{kept}"


def _copy_trials(session: Session, trial_ids: Iterable[str], copy: SessionFile) -> Path:
    """With every attempt, id and label as it is, and the whole conversation that each is in."""
    first_replies = dict.fromkeys(session.trial(each).exchange[0].id for each in trial_ids)
    with copy:
        for first in first_replies:
            for trial in [session.trial(first), *session.follow_ups_to(first)]:
                for attempt in session.attempts[trial.id]:
                    copy.add_trial(attempt)
    return copy.path
