"""Saved sessions, as rows and as a report."""

import json
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from semdec_tui.api.arguments import File, Names, several
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.paths import locate
from semdec_tui.reports.rows import trial_rows
from semdec_tui.stats.significance import Method
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.stream import SessionStream
from semdec_tui.store.validate import validated


def load(path: File | Iterable[File], *more: File) -> list[dict[str, Any]]:
    """Sessions as the rows of `semdec-tui export`, which `pandas.DataFrame` takes directly."""
    streams = [SessionStream(each) for each in _files(path, more)]
    _warn_of_notices(stream.session for stream in streams)
    return [dict(row) for row in trial_rows(streams)]


def report(
    path: File | Iterable[File],
    *more: File,
    by: Names = (),
    where: Mapping[str, object] | None = None,
    compare: Mapping[str, object] | Names = (),
    within: Names = (),
    test: str = "fisher",
) -> dict[str, Any]:
    """The data of `semdec-tui report --format json`.

    `compare` is such as `{"wording": ["paper", "plain"]}`, or `"wording=paper,plain"`.
    """
    from semdec_tui.reports.build import build_report
    from semdec_tui.reports.formats.data import render_json

    if test not in list(Method):
        raise SemdecError(f"test must be {' or '.join(Method)}")
    files = _files(path, more)
    sessions = [read_session(each) for each in files]
    _warn_of_notices(sessions)
    wanted = validated(where or {}, dict[str, Any], "where")
    built = build_report(
        sessions,
        Method(test),
        by=validated(several(by), list[str], "by"),
        where=[(key, str(value)) for key, value in wanted.items()],
        compare=_comparisons(compare),
        within=validated(several(within), list[str], "within"),
        files=files,
    )
    return dict(json.loads(render_json(built)))


def _comparisons(compare: object) -> list[tuple[str, Any]]:
    if isinstance(compare, Mapping):
        return [
            (str(factor), sides if isinstance(sides, str) else tuple(map(str, several(sides))))
            for factor, sides in compare.items()
        ]
    typed = (each.partition("=") for each in validated(several(compare), list[str], "compare"))
    return [(factor, sides) for factor, _, sides in typed]


def _files(path: object, more: object) -> list[Path]:
    names = validated([*several(path), *several(more)], list[str], "path")
    if not names:
        raise SemdecError("path must name a session")
    return [locate(Path(name)) for name in names]


def _warn_of_notices(sessions: Iterable[Session]) -> None:
    for session in sessions:
        for notice in session.notices:
            warnings.warn(notice, stacklevel=3)
