"""Carry a job out from the command line: agreement, downloads, signals and last words."""

import asyncio
import contextlib
import signal
from argparse import Namespace
from collections.abc import Sequence

import anyio
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from semdec_tui.cli.output import confirm, message_console, say, write
from semdec_tui.cli.run_view import RunView
from semdec_tui.errors import SemdecError
from semdec_tui.providers import embedded
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.job import Job
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.spending import Spending
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.store.sessions.file import SaveError
from semdec_tui.text import count, one_line

INTERRUPTED = 130


def agreed(args: Namespace, job: Job) -> bool:
    if getattr(args, "dry_run", False):
        write(job.describe() + "\n")
        return False
    lineup.require_keys(job.routes)
    if job.asks or args.yes:
        say(job.describe())
    if job.asks and not args.yes and not confirm(f"Send {count(job.requests, 'request')}?"):
        say("Nothing was sent.")
        return False
    agree_to_downloads(job.routes, args.yes)
    return True


def run_job(job: Job) -> int:
    """Run it, say what came of it and where the session is, and give the exit code."""
    file, view, interrupted = job.file, RunView(job.progress_lines), False
    runner = Runner(file, view.apply)
    runner.gateway.servers.announce = view.say

    def interrupt() -> None:
        nonlocal interrupted
        interrupted = True
        runner.stop()

    async def main() -> None:
        await download_missing(job.routes)
        with contextlib.suppress(NotImplementedError):  # on Windows, ctrl+c cancels the task
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, interrupt)
        try:
            with view.showing():
                await job.run(runner)
        finally:
            await runner.aclose()

    if not job.session.empty:
        file.claim()
    try:
        anyio.run(main)
    finally:
        whereabouts, spent = close_or_rescue(file), Spending.of([file.session]).words
        for line in [*job.outcome(), spent and f"The session has cost {spent}."]:
            if line:
                say(one_line(line))
        if whereabouts:
            say(whereabouts)
    refused = job.budget.unpriced or not job.budget.spent
    if job.budget.ended and not refused:
        say(f"Stopped: {job.budget.ended}.")
    for step in job.advice():
        say(step)
    if job.budget.ended and refused:
        raise SemdecError(job.budget.ended)
    if runner.refusal or file.behind:
        raise SaveError(f"the run was stopped: {runner.refusal}. {whereabouts}".removesuffix(". "))
    return INTERRUPTED if interrupted else int(not job.finished)


def agree_to_downloads(routes: Sequence[Route], agreed: bool) -> None:
    listing = ", ".join(f"{m.name} ({lineup.download_size(m)})" for m in lineup.to_download(routes))
    if listing and not agreed and not confirm(f"Download {listing} from Hugging Face?"):
        raise SemdecError("nothing was downloaded, so nothing was run")


async def download_missing(routes: Sequence[Route]) -> None:
    for model in lineup.to_download(routes):
        say(f"Downloading {model.name} ({lineup.download_size(model)}); ctrl+c cancels.")
        await _download(model)


async def _download(model: embedded.EmbeddedModel) -> None:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with Progress(
        *columns, console=message_console(), transient=True, redirect_stderr=False
    ) as bars:
        bar = bars.add_task(one_line(model.name), total=None)
        await embedded.download(
            model,
            lambda now: bars.update(
                bar, description=now.stage, completed=now.done, total=now.total or None
            ),
        )
