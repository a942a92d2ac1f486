"""What `--json` and the Python API give for a kind of study that has rows of its own."""

from collections.abc import Callable
from typing import Any

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.session import Session
from semdec_tui.reports.sections import hunt, ladder
from semdec_tui.stats.standings import Standings
from semdec_tui.store.sessions.file import SessionFile


def _hunt(session: Session) -> tuple[list[dict[str, Any]], list[str]]:
    assert isinstance(session.study, Hunt)
    standings = Standings.of(session.study, session.trials)
    return [*map(hunt.row, standings.finalists)], hunt.findings(session.study, standings)


_ROWS: dict[str, Callable[[Session], tuple[list[dict[str, Any]], list[str]]]] = {
    Hunt.name: _hunt,
    Ladder.name: lambda session: (ladder.rows(session), []),
}


def study_rows(file: SessionFile) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows, each naming its session's file, and any findings that the rows do not hold."""
    rows, findings = _ROWS[file.session.study.name](file.session)
    return [row | {"session_file": str(file.path)} for row in rows], findings
