"""What every job takes, whatever it asks."""

from dataclasses import dataclass
from pathlib import Path

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.store.sessions.file import SessionFile


@dataclass(frozen=True)
class Options:
    """How a job is sent, and where a new session goes."""

    budget: float | None = None  # in dollars
    concurrency: int | None = None
    timeout: float | None = None
    sessions_dir: Path | None = None
    out: Path | None = None
    title: str = ""

    def __post_init__(self) -> None:
        for name in ("budget", "concurrency", "timeout"):
            if (limit := getattr(self, name)) is not None and not limit > 0:
                raise SemdecError(f"{name} must be above 0")

    def new_file(self, session: Session | None = None) -> SessionFile:
        session = session or Session()
        session.title = self.title or session.title
        if self.out:
            return SessionFile.create(self.out, session)
        return SessionFile.create_in(paths.sessions_dir(self.sessions_dir), session)
