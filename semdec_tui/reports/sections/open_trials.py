"""Where the open trials lie, and the command that would settle them."""

import shlex
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.paths import locate
from semdec_tui.reports import entries
from semdec_tui.reports.phrases import joined
from semdec_tui.stats.cells import Group
from semdec_tui.stats.outcomes import LONGER, TOKENS
from semdec_tui.stats.results import Results
from semdec_tui.store.sessions.copies import is_shipped
from semdec_tui.text import count, one_line

K = TypeVar("K")
_MOST_PLACES = 3
_MANY = 0.2  # of the trials


class _Remedy(Enum):
    MORE_TOKENS = auto()
    SEND_AGAIN = auto()
    GRADE = auto()
    REVIEW = auto()


def advice(results: Results) -> list[str]:
    """Only where the open trials are many, or hide an answer."""
    every = Group.pool(series.trials for series in results.series).sent
    group = every.open_for(*Verdict)
    effects = (each for each in results.effects.found if each.is_whole and each.outcome != TOKENS)
    if len(group.trials) <= _MANY * len(every.trials) and not any(e.fit.undecided for e in effects):
        return []
    ids = {trial.id for trial in group.trials}
    places = {
        _place(series.name if results.series[1:] else "", label): own
        for series in results.series
        for label, cell in entries.labelled_cells(series).items()
        if (own := cell.where(lambda trial: trial.id in ids))
    }
    where = [f"{len(own.trials):,} at {place}" for place, own in _largest_first(places)]
    if where[_MOST_PLACES:]:
        where[_MOST_PLACES:] = ["the rest elsewhere"]
    said = (
        "A trial with no sure verdict is open: every interval counts it both ways. Here that is "
        f"{count(len(ids), 'trial')} ({_causes(group)}), with {joined(where)}."
    )
    remedy, most = _largest_first(group.split(_remedy))[0]
    files = results.files or [Path("SESSION")] * len(results.sessions)
    commands = (
        _command(remedy, held, session, file)
        for session, file in zip(results.sessions, files, strict=True)
        if (held := [trial for trial in most.trials if trial.id in session.attempts])
    )
    return [said, *dict.fromkeys(commands)]


def _place(name: str, label: str) -> str:
    return f"{entries.level_name(label)} of {name}" if name else entries.level_name(label)


def _causes(group: Group) -> str:
    """In the words of the report's first line, so that the numbers can be found there."""
    none, unsure = group.tally.no_verdict, group.graded.tally.unsure
    amounts = {"with no verdict": none, "unsure": unsure}
    amounts["cut off and graded by an earlier release"] = len(group.trials) - none - unsure
    return ", ".join(f"{n:,} {cause}" for cause, n in amounts.items() if n)


def _largest_first(groups: dict[K, Group]) -> list[tuple[K, Group]]:
    return sorted(groups.items(), key=lambda item: -len(item[1].trials))


def _remedy(trial: Trial) -> _Remedy:
    if trial.status is Status.CUT_OFF:
        return _Remedy.MORE_TOKENS
    if not trial.answered:
        return _Remedy.SEND_AGAIN
    return _Remedy.REVIEW if trial.verdict else _Remedy.GRADE


def _command(remedy: _Remedy, trials: list[Trial], session: Session, file: Path) -> str:
    is_included = is_shipped(locate(file))
    name = "COPY" if is_included else str(file)
    if remedy is _Remedy.REVIEW:
        aim = "To settle the unsure ones, review them in the app or ask a judge"
        words = ["regrade", name, "--judge", "MODEL"]
    elif remedy is _Remedy.GRADE:
        aim, words = "To grade those that were not graded", ["regrade", name]
    elif not any(trial.slot.plan for trial in trials):
        return (
            f"To settle those of {one_line(file.name)}, which holds no plan, ask the model again."
        )
    else:
        aim, words = "To send those that failed again", ["run", "--resume", name]
        if remedy is _Remedy.MORE_TOKENS:
            limit = max(t.token_limit or int(t.usage.get("completion_tokens", 0)) for t in trials)
            aim = "To ask again those that were cut off"
            words += ["--max-tokens", str(LONGER * max(limit, 1024))]
        if budgets := [plan.budget for plan in session.plans if plan.budget]:
            words += ["--budget", f"{budgets[-1]:g}"]
    if is_included:
        aim += ", in a copy of this included recording"
    return one_line(f"{aim}: {shlex.join(['semdec-tui', *words])}")
