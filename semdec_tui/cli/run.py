"""`semdec-tui run`, `hunt` and `ladder`: the commands that send trials, and can be resumed."""

import shlex
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from semdec_tui.cli.files import load
from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.run_view import RunView
from semdec_tui.cli.running import agreed, options_of, own_file, run_job
from semdec_tui.cli.selection import SELECTION, design_of, refuse, selection_of, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment import replan
from semdec_tui.experiment.settings import read_variations
from semdec_tui.providers.catalog import PAPER_LINEUP_NOTICE
from semdec_tui.reports.sections.hunt import findings, row
from semdec_tui.reports.sections.ladder import rows
from semdec_tui.runs import lineup, regrade
from semdec_tui.runs.climbing import LadderJob
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.runs.job import Job
from semdec_tui.runs.resuming import resumed
from semdec_tui.runs.trials import TrialsJob
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.files import new_preset_path, write_preset
from semdec_tui.text import one_line

_LEADERS = 5
_FIXED = (*SELECTION, "param", "thinking", "vary", "like", "out", "title")


def run(args: Namespace) -> int:
    return _new_or_resumed(args, _new_run, Job)


def hunt(args: Namespace) -> int:
    if args.save is not None:
        new_preset_path(args.save)  # refused now, and not when the requests are spent
    return _new_or_resumed(args, _new_hunt, HuntJob)


def ladder(args: Namespace) -> int:
    return _new_or_resumed(args, _new_ladder, LadderJob)


def _new_or_resumed(args: Namespace, new: Callable[[Namespace], Job], kind: type) -> int:
    if not args.resume:
        if not args.model:
            raise SemdecError("name a model with --model, such as --model local/smollm3-3b")
        return _run_and_report(args, new(args))
    refuse(args, _FIXED, "--resume goes on with the one that it has")
    with own_file(args.resume) as file:
        names = [*args.model, *filter(None, [args.writer])]
        limits = args.repeats, args.max_tokens, args.requests
        job = resumed(file, load_config(), options_of(args), names, *limits)
        if not isinstance(job, kind):
            raise SemdecError(f"{file.path} is no {args.command}: `run --resume` goes on with it")
        return _run_and_report(args, job)


def _new_run(args: Namespace) -> Job:
    settings, options = settings_of(args), options_of(args)
    variations = read_variations(args.vary, settings)
    routes, file = (
        lineup.choose(args.model, load_config(), settings, variations),
        options.new_file(),
    )
    if args.like:
        refuse(args, (*SELECTION, "repeats"), "--like takes its prompts from the session")
        plans = replan.like(load(args.like), [route.model for route in routes])
    else:
        preset, wordings = selection_of(args).chosen()
        design = design_of(args, wordings)
        plans = [design.plan(preset.stimuli, routes, args.repeats or 1, file.session)]
    if "paper" in args.model:
        say(PAPER_LINEUP_NOTICE)
    return TrialsJob(file, routes, plans, options)


def _new_hunt(args: Namespace) -> Job:
    if args.model[1:]:
        raise SemdecError("a hunt takes one --model")
    (preset, wordings), config = selection_of(args).chosen(), load_config()
    route = lineup.choose_one(args.model[0], config, settings_of(args))
    writer = None if args.writer is None else lineup.choose_one(args.writer, config)
    design = design_of(args, wordings)
    return HuntJob.new(preset.stimuli, design, route, options_of(args), args.requests, writer)


def _new_ladder(args: Namespace) -> Job:
    preset, wordings = selection_of(args).for_a_ladder()
    design = design_of(args, wordings)
    routes = lineup.choose(args.model, load_config(), design.settings)
    return LadderJob.new(preset.stimuli, design, routes, options_of(args), args.requests)


def _run_and_report(args: Namespace, job: Job) -> int:
    file, code = job.file, 0
    sending = bool(job.requests) if isinstance(job, TrialsJob) else not job.finished
    if sending and not agreed(args, job):
        return 0
    if args.resume and not args.dry_run:
        file.claim()
        regrade.apply(file, regrade.changes(t for t in job.session.replies if t.ungraded))
    if sending:
        job.kept_flags = ["--save", args.save] if args.save else []
        code = run_job(job, RunView(partial(_leaders, job)))
    else:
        done = f"Nothing to resume: every planned trial in {file.path} has been answered."
        say("\n".join([done, *job.next_steps()]))
    if isinstance(job, HuntJob):
        _show_hunt(args, job)
    elif isinstance(job, LadderJob) and args.json:
        write_json_lines(rows(job.session))
    elif isinstance(job, LadderJob) and not job.session.empty:
        show_section(job.session, "Ladder")
    return code


def _leaders(job: Job) -> list[str]:
    return [
        f"  fooled {s.search.rts}/{s.search.n} in the search: {one_line(s.stimulus.origin)}"
        for s in (job.standings.ranked[:_LEADERS] if isinstance(job, HuntJob) else ())
        if s.search.n
    ]


def _show_hunt(args: Namespace, job: HuntJob) -> None:
    standings = job.standings
    if args.json:
        write_json_lines(map(row, standings.finalists))
        say("\n".join(findings(job.hunt, standings)))
    else:
        show_section(job.session, "Hunt")
    if job.finished and args.save and standings.finalists:
        path = write_preset(args.save, [each.stimulus for each in standings.finalists])
        command = shlex.join(["semdec-tui", "--preset", args.save, "--stage"])
        say(f"The finalists are in {path}: {command}")
