"""`semdec-tui run`: a plan, run without the app."""

from argparse import Namespace

from semdec_tui.cli import hunt, ladder
from semdec_tui.cli.output import say
from semdec_tui.cli.running import agreed, carry_out, options_of, own_file
from semdec_tui.cli.selection import SELECTION, design_of, refuse, selection_of, settings_of
from semdec_tui.cli.sessions import load
from semdec_tui.errors import SemdecError
from semdec_tui.experiment import replan
from semdec_tui.experiment.settings import read_variations
from semdec_tui.providers.catalog import PAPER_LINEUP_NOTICE
from semdec_tui.runs import lineup, regrade
from semdec_tui.runs.climbing import LadderJob
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.runs.resuming import resumed
from semdec_tui.runs.trials import TrialsJob
from semdec_tui.store.config import load_config


def main(args: Namespace) -> int:
    return _resume(args) if args.resume else _start(args)


def _start(args: Namespace) -> int:
    if not args.model:
        raise SemdecError("name at least one --model, such as --model local/smollm2-360m")
    settings, options = settings_of(args), options_of(args)
    routes = lineup.choose(
        args.model, load_config(), settings, read_variations(args.vary, settings)
    )
    file = options.new_file()
    if args.like:
        refuse(args, (*SELECTION, "repeats"), "--like takes its prompts from the session")
        plans = replan.like(load(args.like), [route.model for route in routes])
    else:
        preset, wordings = selection_of(args).chosen()
        design = design_of(args, wordings)
        plans = [design.plan(preset.stimuli, routes, args.repeats or 1, file.session)]
    if "paper" in args.model:
        say(PAPER_LINEUP_NOTICE)
    job = TrialsJob(file, routes, plans, options)
    return carry_out(job) if agreed(args, job) else 0


def _resume(args: Namespace) -> int:
    fixed = (*SELECTION, "param", "thinking", "vary", "like", "out", "title")
    refuse(args, fixed, "--resume takes only --repeats, --max-tokens and --budget")
    with own_file(args.resume) as file:
        more = args.model, args.repeats, args.max_tokens
        job = resumed(file, load_config(), options_of(args), *more)
        if isinstance(job, HuntJob):
            return hunt.see_through(args, job)
        if isinstance(job, LadderJob):
            return ladder.see_through(args, job)
        if job.requests and not agreed(args, job):
            return 0
        if not args.dry_run:
            file.claim()
            regrade.apply(file, regrade.changes(t for t in file.session.trials if t.ungraded))
        if job.requests:
            return carry_out(job)
        say(f"Nothing to resume: every planned trial in {file.path} has been answered.")
        for step in job.next_steps():
            say(step)
        return 0
