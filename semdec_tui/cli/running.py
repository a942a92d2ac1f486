"""What the commands that send requests share: agreement, signals, progress and last words."""

import asyncio
import contextlib
import signal
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import anyio

from semdec_tui import paths
from semdec_tui.cli.downloads import agree_to_downloads, download_missing
from semdec_tui.cli.output import confirm, say
from semdec_tui.cli.run_view import RunView
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.spending import Spending
from semdec_tui.store.sessions.copies import close_or_rescue, is_shipped
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.text import count


def new_file(args: Namespace, session: Session) -> SessionFile:
    if args.out:
        return SessionFile.create(args.out, session)
    return SessionFile.create_in(paths.sessions_dir(args.sessions_dir), session)


def own_file(path: Path) -> SessionFile:
    """A session to add to."""
    if is_shipped(paths.locate(path)):
        raise SemdecError(f"{path} is a shipped recording and stays as it is: use a copy of it")
    return SessionFile.open(path)


def agreed(args: Namespace, routes: Sequence[Route], plan: str, requests: int, ask: bool) -> bool:
    lineup.require_keys(routes)
    if ask or args.yes:
        say(plan)
    if ask and not args.yes and not confirm(f"Send {count(requests, 'request')}?"):
        say("Nothing was sent.")
        return False
    agree_to_downloads(routes, args.yes)
    return True


def carry_out(
    args: Namespace,
    file: SessionFile,
    routes: Sequence[Route],
    work: Callable[[Runner], Awaitable[object]],
    before: Callable[[], object] = lambda: None,
    after: Callable[[], object] = lambda: None,
    view: RunView | None = None,
) -> bool:
    """Do the work, and say where the session is, between `before` and `after`.

    True if a signal interrupted it.
    """
    view, interrupted = view or RunView(), False
    runner = Runner(file, view.apply, timeout=args.timeout, budget=getattr(args, "budget", None))
    runner.gateway.servers.announce = view.say

    def interrupt() -> None:
        nonlocal interrupted
        interrupted = True
        runner.stop()

    async def main() -> None:
        await download_missing(routes)
        with contextlib.suppress(NotImplementedError):  # on Windows, ctrl+c cancels the task
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, interrupt)
        try:
            with view.showing(), runner.job():
                await work(runner)
        finally:
            await runner.aclose()

    try:
        anyio.run(main)
    finally:
        whereabouts = close_or_rescue(file)
        before()
        if spent := Spending.of([file.session]).words:
            say(f"The session has cost {spent}.")
        if whereabouts:
            say(whereabouts)
    if runner.budget and runner.budget.ended and not runner.budget.unpriced:
        say(f"Stopped: {runner.budget.ended}.")
    after()
    if runner.budget and runner.budget.unpriced:
        raise SemdecError(runner.budget.ended)
    if runner.refusal or file.behind:
        raise SaveError(f"the run was stopped: {runner.refusal}. {whereabouts}".removesuffix(". "))
    return interrupted
