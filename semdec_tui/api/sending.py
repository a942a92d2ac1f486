"""The coroutines that send requests. Each fills the same spec as the command of its name."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from semdec_tui.api.arguments import AnyWordings, File, Names, OneWording, Stimuli, as_flags
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import Event, Note
from semdec_tui.providers import embedded
from semdec_tui.reports.rows import probe_row
from semdec_tui.runs import lineup, regrade
from semdec_tui.runs.job import Job
from semdec_tui.runs.probing import ProbeSpec
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.studies import study_job
from semdec_tui.store.config import load_config
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.store.sessions.file import SaveError


async def run(
    models: Names = (),
    stimuli: Stimuli | None = None,
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    repeats: int | None = None,
    controls: bool = False,
    fresh: bool = False,
    wordings: AnyWordings = (),
    seed: int | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    follow_up: Names = (),
    after: Names = (),
    like: File | None = None,
    dry_run: bool = False,
    max_tokens: int | None = None,
    params: Mapping[str, Any] | None = None,
    thinking: str | None = None,
    budget: float | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    download: bool = False,
    out: File | None = None,
    title: str = "",
    resume: File | None = None,
) -> Path | str:
    """Run a plan as `semdec-tui run` does, and return the path of its session.

    `stimuli` is a preset's name or file, sentences or stimuli of your own, or a preset's rows as
    dicts or a DataFrame. `download` agrees to fetch embedded models. With `dry_run`, nothing is
    sent, and the plan is returned as text. A trial that fails raises nothing: it is saved with its
    cause.
    """
    job = study_job("run", as_flags(locals()), load_config())
    if dry_run:
        return job.describe() if job.has_work else "Nothing to resume."
    await _run_job(job, download)
    return job.file.path


async def probe(
    models: Names,
    stimuli: Stimuli | None = None,
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    controls: bool = False,
    wordings: AnyWordings = (),
    download: bool = False,
    out: File | None = None,
) -> list[dict[str, Any]]:
    """The rows of `semdec-tui probe --json`. The probes are saved in a session too."""
    job = ProbeSpec.of(as_flags(locals())).job(load_config())
    await _run_job(job, download)
    if job.failures:
        raise SemdecError("; ".join(job.failures))
    return list(map(probe_row, job.made))


async def hunt(
    model: str | None = None,
    stimuli: Stimuli | None = None,
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    wording: OneWording | None = None,
    requests: int | None = None,
    writer: str | None = None,
    seed: int | None = None,
    max_tokens: int | None = None,
    params: Mapping[str, Any] | None = None,
    thinking: str | None = None,
    budget: float | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    download: bool = False,
    out: File | None = None,
    title: str = "",
    resume: File | None = None,
) -> list[dict[str, Any]]:
    """The rows of `semdec-tui hunt --json`: the finalists, best first."""
    job = study_job("hunt", as_flags(locals()), load_config())
    await _run_job(job, download)
    return _rows(job)


async def ladder(
    models: Names = (),
    stimuli: Stimuli | None = None,
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    wording: OneWording | None = None,
    requests: int | None = None,
    seed: int | None = None,
    max_tokens: int | None = None,
    params: Mapping[str, Any] | None = None,
    thinking: str | None = None,
    budget: float | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    download: bool = False,
    out: File | None = None,
    title: str = "",
    resume: File | None = None,
) -> list[dict[str, Any]]:
    """The rows of `semdec-tui ladder --json`: one for each model."""
    job = study_job("ladder", as_flags(locals()), load_config())
    await _run_job(job, download)
    return _rows(job)


def _rows(job: Job) -> list[dict[str, Any]]:
    from semdec_tui.reports.build import study_rows  # a plain run needs no statistics

    return study_rows(job.session, job.file.path)


async def _run_job(job: Job, download: bool) -> None:
    notes = list(job.session.notices)

    def hear(event: Event) -> None:
        if isinstance(event, Note):
            notes.append(event.text)

    has_work = job.has_work
    if has_work:
        await _make_ready(job, download)
    runner = Runner(job.file, hear)
    try:
        if not job.session.empty:
            regrade.catch_up(job.file)
        if has_work:
            await job.run(runner)
    finally:
        whereabouts = close_or_rescue(job.file)
        await runner.aclose()
    if runner.refusal or job.file.behind:
        raise SaveError(f"the run was stopped: {runner.refusal}. {whereabouts}")
    if job.budget.ended and job.session.empty:
        raise SemdecError(job.budget.ended)
    study = job.session.study
    if study.chooses_trials and not job.finished:
        notes.append(" ".join([f"The {study.name} is unfinished.", *job.outcome(), *job.advice()]))
    for note in filter(None, [*notes, job.budget.ended]):
        warnings.warn(note, stacklevel=3)


async def _make_ready(job: Job, download: bool) -> None:
    lineup.require_keys(job.routes)
    for model in lineup.to_download(job.routes):
        if not download:
            size = lineup.download_size(model)
            raise SemdecError(f"{model.name} is not downloaded ({size}): pass download=True")
        await embedded.download(model, lambda _: None)
