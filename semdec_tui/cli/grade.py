"""`semdec-tui grade`: verdicts for responses that were collected elsewhere."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Span
from semdec_tui.run.imported import create_session, imported_trials
from semdec_tui.stats.tally import Tally
from semdec_tui.store.imports.file import read_responses
from semdec_tui.store.imports.row import ResponseRow
from semdec_tui.text import count


def main(args: Namespace) -> int:
    # First, so that a name that is taken costs no wait.
    file = create_session(args.out, args.file) if args.out else None
    rows, notices = read_responses(args.file)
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
        "reason": grade.reason if grade else trial.error or f"the status is {trial.status}",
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


def _span_in_row(trial: Trial) -> Span | None:
    """Offsets into the row's `response`, which still has its think tags."""
    if trial.grade is None or trial.grade.span is None:
        return None
    start, end = trial.grade.span
    whole = trial.raw or trial.response
    if (shift := whole.rfind(trial.response)) < 0:
        # The answer lies on both sides of the reasoning.
        shift = 0 if whole[:end] == trial.response[:end] else len(whole) - len(trial.response)
    return start + shift, end + shift


def _summary(tally: Tally, rows: int) -> str:
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in tally.by_verdict.items())
    return (
        f"{count(rows, 'row')}: {verdicts}, {tally.no_verdict:,} with no verdict; "
        f"{tally.unsure:,} unsure"
    )
