"""Where the open trials lie, and the command that would settle them."""

import shlex
from pathlib import Path

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.paths import locate
from semdec_tui.reports import entries
from semdec_tui.stats.cells import Group
from semdec_tui.stats.factors import LONGER
from semdec_tui.stats.results import Results
from semdec_tui.store.sessions.copies import is_shipped
from semdec_tui.text import count, one_line

_MOST_PLACES = 4
_CUT_OFF, _FAILED, _UNGRADED = "cut off by the token limit", "failed", "not graded"
_UNSURE = "with an unsure verdict"


def advice(group: Group, results: Results) -> list[str]:
    if not (trials := {trial.id: trial for trial in group.trials}):
        return []
    group, several = Group(tuple(trials.values())), len(results.series) > 1
    places = {
        entries.level_name(label) + f" of {series.name}" * several: own
        for series in results.series
        for label, cell in entries.labelled_cells(series).items()
        if (own := cell.where(lambda trial: trial.id in trials))
    }
    where = [f"{len(own.trials):,} at {place}" for place, own in _largest_first(places)]
    causes = _largest_first(group.split(_cause))
    why = ", ".join(f"{len(own.trials):,} {cause}" for cause, own in causes)
    where[_MOST_PLACES:] = ["and the rest elsewhere"] * bool(where[_MOST_PLACES:])
    said = (
        f"With no sure verdict, and so open to count either way: {count(len(trials), 'trial')} "
        f"({why}). There are {', '.join(where)}."
    )
    cause, most = causes[0]
    files = results.files or [Path("SESSION")] * len(results.sessions)
    commands = (
        _command(cause, held, session, file)
        for session, file in zip(results.sessions, files, strict=True)
        if (held := [trial for trial in most.trials if trial.id in session.attempts])
    )
    return [said, *dict.fromkeys(commands)]


def _largest_first(groups: dict[str, Group]) -> list[tuple[str, Group]]:
    return sorted(groups.items(), key=lambda item: -len(item[1].trials))


def _cause(trial: Trial) -> str:
    if trial.status is Status.CUT_OFF:
        return _CUT_OFF
    return _FAILED if not trial.answered else _UNSURE if trial.verdict else _UNGRADED


def _command(cause: str, trials: list[Trial], session: Session, file: Path) -> str:
    shipped, which = is_shipped(locate(file)), f"To settle {count(len(trials), 'trial')}"
    name = "COPY" if shipped else str(file)
    words = ["regrade", name]
    if cause == _UNSURE:
        words, which = (
            [*words, "--judge", "MODEL"],
            f"{which}, review them in the app or ask a judge",
        )
    elif cause != _UNGRADED:
        if not any(trial.slot.plan for trial in trials):
            return f"{which} of {one_line(file.name)}, which holds no plan, ask the model again."
        words = ["run", "--resume", name]
        if cause == _CUT_OFF:
            limit = max(t.token_limit or int(t.usage.get("completion_tokens", 0)) for t in trials)
            words += ["--max-tokens", str(LONGER * max(limit, 1024))]
        if budgets := [plan.budget for plan in session.plans if plan.budget]:
            words += ["--budget", f"{budgets[-1]:g}"]
    which += ", in a copy of this shipped recording" * shipped
    return one_line(f"{which}: {shlex.join(['semdec-tui', *words])}")
