"""`semdec-tui run`: a plan, run without the app."""

import os
import shlex
from argparse import Namespace
from collections.abc import Sequence

from semdec_tui import paths
from semdec_tui.cli.output import say, write
from semdec_tui.cli.run_view import describe_outcome, describe_plan
from semdec_tui.cli.running import agreed, carry_out, new_file, own_file
from semdec_tui.cli.selection import SELECTION, design_of, refuse, select, settings_of
from semdec_tui.cli.sessions import load
from semdec_tui.errors import SemdecError
from semdec_tui.experiment import replan
from semdec_tui.experiment.plan import LARGE_RUN, Plan
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.settings import read_variations
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.catalog import PAPER_LINEUP_NOTICE
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup, regrade
from semdec_tui.runs.runner import Runner
from semdec_tui.store.config import load_config
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count


def main(args: Namespace) -> int:
    return _resume(args) if args.resume else _start(args)


def _start(args: Namespace) -> int:
    if not args.model:
        raise SemdecError("name at least one --model, such as --model local/smollm2-360m")
    settings = settings_of(args)
    variations = read_variations(args.vary, settings)
    routes = lineup.choose(args.model, load_config(), settings, variations)
    file = new_file(args, Session(title=args.title))
    if args.like:
        refuse(args, (*SELECTION, "repeats"), "--like takes its prompts from the session")
        plans = replan.like(load(args.like), [route.model for route in routes])
    else:
        preset, wordings = select(args)
        design = design_of(args, wordings)
        plans = [design.plan(preset.stimuli, routes, args.repeats or 1, file.session)]
    for notice in lineup.notices(routes) + [PAPER_LINEUP_NOTICE] * ("paper" in args.model):
        say(notice)
    slots = [slot for plan in plans for slot in plan.slots]
    if not _agreed(args, slots, routes, ask=len(slots) > LARGE_RUN):
        return 0
    return _run(args, file, routes, plans, [])


def _resume(args: Namespace) -> int:
    fixed = (*SELECTION, "param", "thinking", "vary", "like", "out", "title")
    refuse(args, fixed, "--resume takes only --repeats, --max-tokens and --budget")
    config = load_config()
    with own_file(args.resume) as file:
        session = file.session
        if session.hunt and not args.dry_run:
            from semdec_tui.cli import hunt

            return hunt.resume(Namespace(**vars(args), json=False, save=None, writer=None), file)
        gaps = session.gaps() + (_starved(session, args.max_tokens) if args.max_tokens else [])
        plans = replan.top_up(session, args.repeats) if args.repeats else []
        slots = gaps + [slot for plan in plans for slot in plan.slots]
        routes = lineup.choose_stored(session.models.values(), config, args.model)
        routes = [lineup.with_higher_limit(route, args.max_tokens) for route in routes]
        for notice in session.notices:
            say(notice)
        if slots and not _agreed(args, slots, routes, ask=True):
            return 0
        if not args.dry_run:
            file.claim()
            regrade.apply(file, regrade.changes(t for t in session.trials if t.ungraded))
        if not slots:
            say(f"Nothing to resume: every planned trial in {file.path} has been answered.")
            _advise(file)
            return 0
        return _run(args, file, routes, plans, gaps)


def _starved(session: Session, limit: int) -> list[Slot]:
    """The trials that a higher limit may let finish."""
    starved = [
        trial for trial in session.trials if trial.hit_limit_before_answer and trial.slot.plan
    ]
    if (highest := max((trial.token_limit for trial in starved), default=0)) >= limit:
        raise SemdecError(f"--max-tokens must be above {highest}, which was too few")
    return [trial.slot for trial in starved]


def _agreed(args: Namespace, slots: Sequence[Slot], routes: Sequence[Route], ask: bool) -> bool:
    shown = ask or args.yes or args.dry_run
    plan = describe_plan(slots, routes, paths.sessions_dir(args.sessions_dir)) if shown else ""
    if args.dry_run:
        write(plan + "\n")
    return not args.dry_run and agreed(args, routes, plan, len(slots), ask)


def _run(
    args: Namespace,
    file: SessionFile,
    routes: Sequence[Route],
    plans: Sequence[Plan],
    gaps: Sequence[Slot],
) -> int:
    async def work(runner: Runner) -> None:
        await runner.start(plans, routes, args.concurrency, gaps)

    def tell_outcome() -> None:
        if outcome := describe_outcome(file.session):
            say(outcome)

    if carry_out(args, file, routes, work, tell_outcome, lambda: _advise(file)):
        return 130
    return int(bool(file.session.gaps()) or any(trial.ungraded for trial in file.session.trials))


def _advise(file: SessionFile) -> None:
    """The command that would finish the session."""
    if not os.path.exists(file.path):
        return
    trials, command = file.session.trials, ["semdec-tui", "run", "--resume", str(file.path)]
    if ungraded := sum(trial.ungraded for trial in trials):
        again = shlex.join(["semdec-tui", "regrade", str(file.path)])
        say(f"{count(ungraded, 'answer')} saved but not graded: {again}")
    if starved := [trial for trial in trials if trial.hit_limit_before_answer and trial.slot.plan]:
        limit = 4 * max(trial.token_limit or 8192 for trial in starved)
        command += ["--max-tokens", str(limit)]
    if left := len(file.session.gaps()) + len(starved):
        hopeless = "once that is mended, " if all(each.failed for each in trials) else ""
        say(f"{count(left, 'trial')} still to answer: {hopeless}{shlex.join(command)}")
