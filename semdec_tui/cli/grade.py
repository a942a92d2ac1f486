"""`semdec-tui grade`: verdicts for responses that were collected elsewhere."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.experiment.think import span_in_content
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Span
from semdec_tui.runs.imported import imported_trials, save_import
from semdec_tui.runs.regrade import crash_advice
from semdec_tui.stats.tally import Tally
from semdec_tui.store.imports.file import read_responses
from semdec_tui.store.imports.row import ResponseRow
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count


def grade(args: Namespace) -> int:
    if args.out:
        SessionFile.create(args.out)  # first, so that a name that is taken costs no wait
    rows, notices = read_responses(args.file, args.requests)
    trials = imported_trials(rows)
    if args.out:  # before printing, since a reader such as `head` may close the pipe
        save_import(args.out, args.file, trials)
    for notice in notices:
        say(notice)
    write_json_lines(map(_line, rows, trials))
    say(_summary(trials))
    if any(trial.ungraded for trial in trials):
        say(crash_advice())
    if args.out:
        say(f"Saved as {args.out}")
    return 0


def _line(row: ResponseRow, trial: Trial) -> dict[str, object]:
    grade = trial.grade
    added: dict[str, object] = {
        "verdict": trial.verdict,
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
    if trial.raw.endswith(trial.response):
        before = len(trial.raw) - len(trial.response)
        return trial.grade.span[0] + before, trial.grade.span[1] + before
    return span_in_content(trial.raw or trial.response, trial.grade.span)


def _summary(trials: list[Trial]) -> str:
    first_replies = [trial for trial in trials if not trial.slot.follows]
    tally, follow_ups = Tally.of(first_replies), len(trials) - len(first_replies)
    verdicts = ", ".join(f"{n:,} {verdict.named}" for verdict, n in tally.by_verdict.items())
    summary = (
        f"{count(len(first_replies), 'row')}: {verdicts}, {tally.no_verdict:,} with no verdict; "
        f"{tally.unsure:,} unsure"
    )
    return f"{summary}. Not counted: {count(follow_ups, 'follow-up')}" if follow_ups else summary
