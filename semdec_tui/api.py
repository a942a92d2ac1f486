"""The Python API. These names are also at the top of the package."""

import json
import os
import warnings
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from semdec_tui import grading, paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.events import Event, ModelStopped
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.settings import checked, read_variations
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus, parse_level
from semdec_tui.experiment.think import span_in_content, split_thinking
from semdec_tui.experiment.verdict import Grade
from semdec_tui.paths import locate
from semdec_tui.providers import embedded
from semdec_tui.providers.routes import Route
from semdec_tui.reports.rows import probe_row, trial_rows
from semdec_tui.runs import lineup, probing
from semdec_tui.runs.design import Design
from semdec_tui.runs.hunting import Hunting, new_hunt
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.significance import Method
from semdec_tui.stats.standings import Standings
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.store.sessions.stream import SessionStream

File = str | os.PathLike[str]


def stimulus(
    sentence: str, calculation: str | None = None, *, lures: Iterable[str] = (), level: str = CUSTOM
) -> Stimulus:
    """Fit an addition to a sentence. `lures` are answers that the sentence invites."""
    addition = None if calculation is None else Calculation.parse(calculation)
    return fit(sentence, addition, level=parse_level(level), lures=_several(lures))


def prompt(stimulus: Stimulus) -> str:
    """The paper's prompt for a stimulus, exactly as it is sent."""
    return Prompt.of(stimulus).text


def grade(stimulus: Stimulus, response: str) -> Grade:
    """The verdict on a response, with its evidence. Reasoning in it is not graded."""
    answer = split_thinking(response)[1]
    if not answer.strip():
        raise SemdecError("the response has no answer text, so it has no verdict")
    grade = grading.grade(stimulus, answer)
    return replace(grade, span=grade.span and span_in_content(response, grade.span))


async def run(
    models: str | Iterable[str],
    stimuli: str | Stimulus | Iterable[Stimulus] = "paper",
    *,
    repeats: int = 1,
    controls: bool = False,
    fresh: bool = False,
    wordings: str | Iterable[str] = (),
    seed: int | None = None,
    max_tokens: int | None = None,
    params: Mapping[str, Any] | None = None,
    thinking: str | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    budget: float | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    download: bool = False,
    out: File | None = None,
) -> Path:
    """Run a plan as `semdec-tui run` does, and return the path of its session.

    `stimuli` is a preset's name or file, or stimuli of your own. `download` agrees to fetch
    embedded models. A trial that fails raises nothing: it is saved with its cause.
    """
    limits = {"max_tokens": max_tokens, "concurrency": concurrency, "timeout": timeout}
    for name, limit in (limits | {"budget": budget}).items():
        if limit is not None and not limit > 0:
            raise SemdecError(f"{name} must be above 0")
    preset = _preset(stimuli)
    flags = {"max_tokens": max_tokens, "thinking": thinking}
    settings = checked([*(params or {}).items(), *(f for f in flags.items() if f[1] is not None)])
    axes = (f"{k}={','.join(map(json.dumps, values))}" for k, values in (vary or {}).items())
    variations = read_variations(axes, settings)
    routes = lineup.choose(_several(models), load_config(), settings, variations)
    file = _new_file(out, Session())
    design = Design(preset.choose_wordings(_several(wordings)), controls, fresh, seed)
    plan = design.plan(preset.stimuli, routes, repeats, file.session)
    async with _running(Runner(file, timeout=timeout, budget=budget), routes, download) as runner:
        await runner.start([plan], routes, concurrency)
    return file.path


async def probe(
    models: str | Iterable[str],
    stimuli: str | Stimulus | Iterable[Stimulus] = "paper",
    *,
    controls: bool = False,
    wordings: str | Iterable[str] = (),
    download: bool = False,
    out: File | None = None,
) -> list[dict[str, Any]]:
    """The rows of `semdec-tui probe --json`. The probes are saved in a session too."""
    preset, routes = _preset(stimuli), lineup.choose(_several(models), load_config())
    if not routes:
        raise SemdecError("a probe needs a model")
    probing.require_scoring(routes)
    design = Design(preset.choose_wordings(_several(wordings)), controls)
    prompts, events = probing.prompts_for(preset.stimuli, design, routes[0]), list[Event]()
    file = _new_file(out, Session())
    async with _running(Runner(file, events.append), routes, download) as runner:
        await probing.probe_all(runner, routes, prompts)
    if stopped := [f"{e.model_name}: {e.reason}" for e in events if isinstance(e, ModelStopped)]:
        raise SemdecError("; ".join(stopped))
    return [probe_row(each) for each in file.session.probes.values()]


async def hunt(
    model: str,
    stimuli: str | Stimulus | Iterable[Stimulus] = "paper",
    *,
    requests: int | None = None,
    budget: float | None = None,
    writer: str | None = None,
    wording: str | None = None,
    seed: int | None = None,
    params: Mapping[str, Any] | None = None,
    download: bool = False,
    out: File | None = None,
) -> list[dict[str, Any]]:
    """The rows of `semdec-tui hunt --json`: the finalists, best first."""
    from semdec_tui.reports.sections.hunt import row

    if budget is not None and not budget > 0:
        raise SemdecError("budget must be above 0")
    preset, config = _preset(stimuli), load_config()
    route = lineup.choose_one(model, config, checked((params or {}).items()))
    author = None if writer is None else lineup.choose_one(writer, config)
    wordings = preset.choose_wordings([wording] if wording else ())
    begun = new_hunt(
        preset.stimuli, wordings, route, requests=requests, budget=budget, writer=author, seed=seed
    )
    file = _new_file(out, Session(title=f"A hunt on {route.model.name}", hunt=begun))
    routes = [route, *filter(None, [author])]
    async with _running(Runner(file), routes, download) as runner:
        hunting = Hunting(runner, route, author, lambda _: None)
        await hunting.run()
    if not file.session.hunt_is_finished:
        cause = next((f" ({t.error})" for t in reversed(file.session.trials) if t.error), "")
        warnings.warn(f"the hunt in {file.path} is unfinished{cause}", stacklevel=2)
    return [row(each) for each in Standings.of(hunting.hunt, file.session.trials).finalists]


def load(path: File | Iterable[File], *more: File) -> list[dict[str, Any]]:
    """Sessions as the rows of `semdec-tui export`, which `pandas.DataFrame` takes directly."""
    streams = [SessionStream(each) for each in _files(path, more)]
    for notice in (notice for stream in streams for notice in stream.session.notices):
        warnings.warn(notice, stacklevel=2)
    return list(trial_rows(streams))


def report(
    path: File | Iterable[File],
    *more: File,
    by: str | Iterable[str] = (),
    where: Mapping[str, object] | None = None,
    test: str = "fisher",
) -> dict[str, Any]:
    """The data of `semdec-tui report --format json`."""
    from semdec_tui.reports.build import build_report
    from semdec_tui.reports.formats.data import render_json

    if test not in list(Method):
        raise SemdecError(f"test must be {' or '.join(Method)}")
    sessions = [read_session(each) for each in _files(path, more)]
    for notice in (notice for session in sessions for notice in session.notices):
        warnings.warn(notice, stacklevel=2)
    pairs = [(key, str(value)) for key, value in (where or {}).items()]
    built = build_report(sessions, Method(test), by=_several(by), where=pairs)
    return dict(json.loads(render_json(built)))


def _preset(stimuli: str | Stimulus | Iterable[Stimulus]) -> Preset:
    if isinstance(stimuli, str):
        return load_preset(stimuli)
    return Preset(CUSTOM, (stimuli,) if isinstance(stimuli, Stimulus) else tuple(stimuli))


def _new_file(out: File | None, session: Session) -> SessionFile:
    if out:
        return SessionFile.create(Path(out), session)
    return SessionFile.create_in(paths.sessions_dir(), session)


@asynccontextmanager
async def _running(runner: Runner, routes: list[Route], download: bool) -> AsyncIterator[Runner]:
    for notice in lineup.notices(routes):
        warnings.warn(notice, stacklevel=4)
    lineup.require_keys(routes)
    for model in lineup.to_download(routes):
        if not download:
            size = lineup.download_size(model)
            raise SemdecError(f"{model.name} is not downloaded ({size}): pass download=True")
        await embedded.download(model, lambda _: None)
    try:
        yield runner
    finally:
        whereabouts = close_or_rescue(runner.file)
        await runner.aclose()
    if runner.refusal or runner.file.behind:
        raise SaveError(f"the run was stopped: {runner.refusal}. {whereabouts}")
    if runner.budget and runner.budget.ended:
        warnings.warn(runner.budget.ended, stacklevel=4)


def _files(first: File | Iterable[File], more: Iterable[File]) -> list[Path]:
    files = [first] if isinstance(first, str | os.PathLike) else first
    return [locate(Path(each)) for each in (*files, *more)]


def _several(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
