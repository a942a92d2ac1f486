"""The commands that send trials and can be resumed: `run`, and one for each kind of study."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.running import agreed, run_job
from semdec_tui.cli.selection import flags_of
from semdec_tui.providers.catalog import PAPER_LINEUP_NOTICE
from semdec_tui.runs import regrade
from semdec_tui.runs.job import Job
from semdec_tui.runs.studies import study_job
from semdec_tui.store.config import load_config


def run(args: Namespace) -> int:
    job = study_job(args.command, flags_of(args), load_config())
    for notice in job.session.notices:
        say(notice)
    if "paper" in args.model:
        say(PAPER_LINEUP_NOTICE)
    with job.file:
        return _run_and_report(args, job)


def _run_and_report(args: Namespace, job: Job) -> int:
    has_work, code = job.has_work, 0
    if has_work and not agreed(args, job):
        return 0
    if args.resume and not args.dry_run:
        regrade.catch_up(job.file)
    if has_work:
        code = run_job(job)
    else:
        say(f"Nothing to resume: every planned trial in {job.file.path} has been answered.")
        for step in job.advice():
            say(step)
    if job.session.study.chooses_trials:
        _show_results(args, job)
    if not args.dry_run:
        for line in job.conclude():
            say(line)
    return code


def _show_results(args: Namespace, job: Job) -> None:
    # A plain run needs none of the report's statistics.
    from semdec_tui.cli.report import show_section
    from semdec_tui.reports.build import build_report, study_rows
    from semdec_tui.reports.report import Prose

    session = job.session
    title = session.study.name.capitalize()
    if args.json:
        write_json_lines(study_rows(session, job.file.path))
        for section in build_report([session], only=[title]).sections:
            for prose in (block for block in section.blocks if isinstance(block, Prose)):
                say("\n".join(prose.paragraphs))
    elif not session.empty:
        show_section(session, title)
