"""`semdec-tui run`: a plan, run without the app."""

import asyncio
import contextlib
import shlex
import signal
from argparse import Namespace
from collections.abc import Sequence

import anyio

from semdec_tui import paths
from semdec_tui.cli.downloads import agree_to_downloads, download_missing
from semdec_tui.cli.output import confirm, say, write
from semdec_tui.cli.run_view import RunView, describe_outcome, describe_plan
from semdec_tui.cli.selection import select, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import LARGE_RUN, make_plan
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.catalog import PAPER_LINEUP_NOTICE
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.run import lineup
from semdec_tui.run.runner import Run, session_clock
from semdec_tui.store.config import load_config
from semdec_tui.store.sessions.copies import close_or_rescue, is_shipped
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.text import count

_FIXED_BY_THE_SESSION = (
    *("preset", "level", "length", "sentence", "calculation", "lure", "wording", "controls"),
    *("fresh", "seed", "repeats", "max_tokens", "param", "thinking", "out", "title"),
)


def main(args: Namespace) -> int:
    return _resume(args) if args.resume else _start(args)


def _start(args: Namespace) -> int:
    if not args.model:
        raise SemdecError("name at least one --model, such as --model local/smollm2-360m")
    preset, wordings = select(args)
    routes = lineup.choose(args.model, load_config(), settings_of(args))
    plan = make_plan(
        preset.stimuli,
        [route.model for route in routes],
        repeats=args.repeats or 1,
        wordings=wordings,
        controls=args.controls,
        fresh=args.fresh,
        seed=args.seed,
    )
    session = Session(title=args.title)
    if args.out:
        file = SessionFile.create(args.out, session)
    else:
        file = SessionFile.create_in(paths.sessions_dir(args.sessions_dir), session)
    for notice in dict.fromkeys(route.notice for route in routes if route.notice):
        say(notice)
    if "paper" in args.model:
        say(PAPER_LINEUP_NOTICE)
    if not _agreed(args, plan.slots, routes, ask=len(plan.slots) > LARGE_RUN):
        return 0
    with file:
        file.add_plan(plan)
        return _run(args, file, plan.slots, routes)


def _resume(args: Namespace) -> int:
    for flag in _FIXED_BY_THE_SESSION:
        value = getattr(args, flag)
        if value is not None and value is not False and value not in ("", []):
            raise SemdecError(f"--{flag.replace('_', '-')} cannot change the plan of a session")
    if is_shipped(args.resume):
        raise SemdecError(f"{args.resume} is a shipped recording: resume a copy of it")
    config = load_config()
    with SessionFile.open(args.resume) as file:
        session, gaps = file.session, file.session.gaps()
        stored = [model.name for model in session.models.values()]
        for route in lineup.choose(args.model, config):
            if route.model.name not in stored:
                raise SemdecError(
                    f"the session has no model {route.model.name}: it has {', '.join(stored)}"
                )
        routes = lineup.choose_for_gaps(gaps, config, args.model)
        for notice in session.notices:
            say(notice)
        if gaps and not _agreed(args, gaps, routes, ask=True):
            return 0
        if not args.dry_run:
            file.claim()
        if not gaps:
            say(f"Nothing to resume: every planned trial in {file.path} has been answered.")
            return 0
        return _run(args, file, gaps, routes)


def _agreed(args: Namespace, slots: Sequence[Slot], routes: Sequence[Route], ask: bool) -> bool:
    if args.dry_run:
        write(describe_plan(slots, routes) + "\n")
        return False
    lineup.require_keys(routes)
    if ask or args.yes:
        say(describe_plan(slots, routes))
    if ask and not args.yes and not confirm(f"Send {count(len(slots), 'request')}?"):
        say("Nothing was sent.")
        return False
    agree_to_downloads(routes, args.yes)
    return True


def _run(args: Namespace, file: SessionFile, slots: Sequence[Slot], routes: Sequence[Route]) -> int:
    interrupted = False
    view, gateway, clock = RunView(), Gateway(), session_clock(file.session)

    gateway.servers.announce = view.say

    async def work() -> str:
        await download_missing(routes)
        run = Run(
            file, gateway, view.apply, clock, concurrency=args.concurrency, timeout=args.timeout
        )

        def interrupt() -> None:
            nonlocal interrupted
            interrupted = True
            run.stop()

        with contextlib.suppress(NotImplementedError):  # on Windows, ctrl+c cancels the task
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, interrupt)
        try:
            with view.showing():
                await run.run(slots, routes)
        finally:
            await gateway.aclose()
        return run.refusal

    try:
        refusal = anyio.run(work)
    finally:
        for line in filter(None, [describe_outcome(file.session), close_or_rescue(file)]):
            say(line)
    if (gaps := file.session.gaps()) and file.session.attempts:
        command = shlex.join(["semdec-tui", "run", "--resume", str(file.path)])
        say(f"{count(len(gaps), 'trial')} still to answer: {command}")
    if refusal:
        raise SaveError(f"the run was stopped: {refusal}")
    return 130 if interrupted else int(bool(gaps))
