"""`semdec-tui regrade`: today's grader on a saved session and, if asked for, a judge."""

from argparse import Namespace

from semdec_tui.cli.output import say, write
from semdec_tui.cli.running import agreed, run_job
from semdec_tui.cli.selection import settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.paths import locate
from semdec_tui.runs import lineup
from semdec_tui.runs.judging import JudgeJob, JudgeSpec
from semdec_tui.runs.options import Options
from semdec_tui.runs.regrade import apply, changes, crash_advice
from semdec_tui.store.config import load_config
from semdec_tui.store.sessions.copies import is_shipped
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.validate import validated
from semdec_tui.text import count, one_line


def regrade(args: Namespace) -> int:
    path, settings = locate(args.session), settings_of(args)
    if args.judge is None and (args.all or args.budget or settings):
        raise SemdecError("--all, --budget and a model's settings go with --judge MODEL")
    judge = None
    if args.judge is not None:
        options = validated(vars(args), Options)
        judge = JudgeSpec(judge=args.judge, everything=args.all, settings=settings, options=options)
        route = judge.route(load_config())  # refused now, and not once the session is regraded
        if not args.dry_run:
            lineup.require_keys([route])
    with SessionFile.open(path) as file:
        if not args.dry_run and is_shipped(path):
            raise SemdecError(
                f"{path} is an included recording and stays as it is: regrade a copy, "
                "or pass --dry-run"
            )
        for notice in file.session.notices:
            say(notice)
        code = _by_rule(args, file)
        if judge:
            return _by_judge(args, judge.job(load_config(), file)) or code
        return code


def _by_rule(args: Namespace, file: SessionFile) -> int:
    found = changes(file.session.replies)
    if not args.dry_run:
        apply(file, found)
    moved = [change for change in found if change.verdict_changed]
    for change in moved:
        _write_change(change.trial, change.grade.verdict, change.grade.reason)
    graded = sum(trial.verdict is not None for trial in file.session.replies)
    say(
        f"{len(moved):,} of {count(graded, 'verdict')} changed, and {len(found) - len(moved):,} "
        "more only in evidence, certainty or grader version."
    )
    if not args.judge:
        say(f"Saved to {file.path}" if found and not args.dry_run else "Nothing was saved.")
    if not args.dry_run and (ungraded := sum(trial.ungraded for trial in file.session.replies)):
        say(f"The grader failed on {count(ungraded, 'answer')}, which have no verdict.")
        say(crash_advice())
        return 1
    return 0


def _by_judge(args: Namespace, job: JudgeJob) -> int:
    if not job.requests or args.dry_run:
        say(job.describe() if job.requests else "0 answers to judge.")
        return 0
    if not (job.asks or args.yes):
        say(job.describe())
    if not agreed(args, job):
        return 0
    code = run_job(job)
    for trial, opinion in job.changed:
        quote = trial.response[slice(*opinion.span)]
        _write_change(trial, opinion.verdict, f"the judge quotes “{one_line(quote, 80)}”")
    return code


def _write_change(trial: Trial, new: Verdict | None, reason: str) -> None:
    kept = f" (a reviewer's {trial.label.verdict} still counts)" if trial.label else ""
    change = f"{trial.rules_verdict} → {new}{kept}"
    cells = trial.id, trial.model.name, trial.stimulus.sentence, change, reason
    write("\t".join(map(one_line, cells)) + "\n")
