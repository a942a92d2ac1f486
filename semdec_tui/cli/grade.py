"""`semdec-tui grade`: verdicts for responses that were collected elsewhere."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.experiment.think import span_in_content
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Span
from semdec_tui.runs.imported import create_session, imported_trials
from semdec_tui.stats.tally import Tally
from semdec_tui.store.imports.file import read_responses
from semdec_tui.store.imports.row import ResponseRow
from semdec_tui.text import count


def main(args: Namespace) -> int:
    # First, so that a name that is taken costs no wait.
    file = create_session(args.out, args.file) if args.out else None
    rows, notices = read_responses(args.file, args.requests)
    trials = imported_trials(rows, unnamed_model=args.file.stem)
    if file:
        # Before printing, since a reader such as `head` may close the pipe.
        with file:
            for trial in trials:
                file.add_trial(trial)
    for notice in notices:
        say(notice)
    write_json_lines(map(_line, rows, trials))
    say(_summary(Tally.of(trials), len(rows)))
    if file:
        say(f"Saved as {file.path}")
    return 0


def _line(row: ResponseRow, trial: Trial) -> dict[str, object]:
    grade = trial.grade
    added: dict[str, object] = {
        "verdict": grade and grade.verdict,
        "unsure": trial.unsure,
        "reason": grade.reason if grade else _why_none(trial),
        "span": _span_in_row(trial),
        "slip": grade and grade.slip,
    }
    # The row's own judgement is data too.
    replaced = {
        f"input_{key}": row.own[key]
        for key in ("verdict", "reason")
        if row.own.get(key) not in (None, "", added[key])
    }
    return {**row.own, **replaced, **added}


def _why_none(trial: Trial) -> str:
    return "the grader failed" if trial.ungraded else trial.error or f"the status is {trial.status}"


def _span_in_row(trial: Trial) -> Span | None:
    """Offsets into the row's `response`, which still has its think tags."""
    if trial.grade is None or trial.grade.span is None:
        return None
    return span_in_content(trial.raw or trial.response, trial.grade.span)


def _summary(tally: Tally, rows: int) -> str:
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in tally.by_verdict.items())
    return (
        f"{count(rows, 'row')}: {verdicts}, {tally.no_verdict:,} with no verdict; "
        f"{tally.unsure:,} unsure"
    )
