"""The Python API. These names are also at the top of the package."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from semdec_tui import grading
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import Event, Note
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.settings import Settings, checked, read_variations
from semdec_tui.experiment.stimulus import CUSTOM, Stimulus
from semdec_tui.experiment.think import span_in_content, split_thinking
from semdec_tui.experiment.verdict import Grade
from semdec_tui.paths import locate
from semdec_tui.providers import embedded
from semdec_tui.reports.rows import probe_row, trial_rows
from semdec_tui.runs import lineup
from semdec_tui.runs.climbing import LadderJob
from semdec_tui.runs.design import Design
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.runs.job import Job, Options
from semdec_tui.runs.probing import ProbeJob, prompts_for
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.selection import Selection
from semdec_tui.runs.trials import TrialsJob
from semdec_tui.stats.significance import Method
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.entries import stimulus_from
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SaveError
from semdec_tui.store.sessions.stream import SessionStream
from semdec_tui.store.wordings import find_wordings

File = str | os.PathLike[str]
Names = str | Iterable[str]
Stimuli = File | Stimulus | Iterable[Stimulus | str]
Row = dict[str, Any]

# What each argument must be, wherever it is taken.
_KINDS: list[tuple[str, type | tuple[type, ...], str]] = [
    ("text", str, "sentence calculation response model writer wording thinking test title"),
    ("text, or a list of texts", str, "models wordings lures operation by"),
    ("a level such as 4b, or a list of them", (str, Integral), "level"),
    ("a whole number", Integral, "repeats seed max_tokens concurrency terms requests"),
    ("a whole number, or a list of them", Integral, "length"),
    ("a number", Real, "budget timeout"),
    ("a dict", Mapping, "params vary where tags table"),
    ("a path", (str, os.PathLike), "out"),
    ("a path, or a list of paths", (str, os.PathLike), "path more"),
    ("a sentence or a Stimulus", (str, Stimulus), "stimulus"),
    ("a preset, or a list of sentences or stimuli", (str, os.PathLike, Stimulus), "stimuli"),
]
_NEEDED = ("sentence", "response", "model", "models", "path", "stimulus", "stimuli", "repeats")
_NAMES_A_PRESET = re.compile(r"[\w-]+|.*\.[a-z]{3,5}|\S*[/\\]\S*", re.ASCII | re.IGNORECASE)


def stimulus(
    sentence: str,
    calculation: str | None = None,
    *,
    lures: Names = (),
    level: str = CUSTOM,
    operation: str | None = None,
    terms: int | None = None,
    table: Mapping[str, Names] | None = None,
    tags: Mapping[str, object] | None = None,
) -> Stimulus:
    """As an entry of a preset. `lures` are answers that the sentence invites."""
    given = _checked(locals())
    if len(given["level"]) != 1 or len(given["operation"]) > 1:
        raise SemdecError("a stimulus has one level and one operation")
    own = {"level": str(level), "operation": operation, "terms": terms and str(terms)}
    return stimulus_from({key: value for key, value in (given | own).items() if value is not None})


def prompt(stimulus: Stimulus | str, wording: str = "paper") -> str:
    """The prompt for a stimulus, exactly as it is sent."""
    _checked(locals())
    [chosen] = find_wordings([wording or "paper"])
    return Prompt.of(_stimulus(stimulus), chosen).text


def grade(stimulus: Stimulus | str, response: str, *, cut_off: bool = False) -> Grade:
    """The verdict on a response, with its evidence. Reasoning in it is not graded.

    A response that a token limit `cut_off` has a verdict only if it had already given one.
    """
    _checked(locals())
    answer = split_thinking(response)[1]
    if not answer.strip():
        raise SemdecError("the response has no answer text, so it has no verdict")
    grade = grading.grade(_stimulus(stimulus), answer, cut_off)
    return replace(grade, span=grade.span and span_in_content(response, grade.span))


async def run(
    models: Names,
    stimuli: Stimuli = "paper",
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    repeats: int = 1,
    controls: bool = False,
    fresh: bool = False,
    wordings: Names = (),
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
    title: str = "",
) -> Path:
    """Run a plan as `semdec-tui run` does, and return the path of its session.

    `stimuli` is a preset's name or file, or sentences or stimuli of your own. `download` agrees to
    fetch embedded models. A trial that fails raises nothing: it is saved with its cause.
    """
    given = _checked(locals())
    (preset, chosen), settings, options = (
        _selection(given).chosen(),
        _settings(given),
        _options(given),
    )
    axes = (
        f"{key}={','.join(json.dumps(value, default=str) for value in _several(values))}"
        for key, values in (vary or {}).items()
    )
    routes = lineup.choose(
        given["models"], load_config(), settings, read_variations(axes, settings)
    )
    file, design = options.new_file(), Design(chosen, controls, fresh, given["seed"])
    plan = design.plan(preset.stimuli, routes, given["repeats"], file.session)
    await _run_job(TrialsJob(file, routes, [plan], options), download)
    return file.path


async def probe(
    models: Names,
    stimuli: Stimuli = "paper",
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: Names = (),
    terms: int | None = None,
    controls: bool = False,
    wordings: Names = (),
    download: bool = False,
    out: File | None = None,
) -> list[Row]:
    """The rows of `semdec-tui probe --json`. The probes are saved in a session too."""
    given = _checked(locals())
    (preset, chosen), options = _selection(given).chosen(), _options(given)
    routes = lineup.choose(given["models"], load_config())
    prompts = prompts_for(preset.stimuli, Design(chosen, controls), routes[0])
    job = ProbeJob(options.new_file(), routes, prompts, options)
    await _run_job(job, download)
    if job.failures:
        raise SemdecError("; ".join(job.failures))
    return list(map(probe_row, job.made))


async def hunt(
    model: str,
    stimuli: Stimuli = "paper",
    *,
    level: Names = (),
    length: int | Iterable[int] = (),
    operation: str | None = None,
    terms: int | None = None,
    requests: int | None = None,
    budget: float | None = None,
    writer: str | None = None,
    wording: str | None = None,
    seed: int | None = None,
    params: Mapping[str, Any] | None = None,
    download: bool = False,
    out: File | None = None,
) -> list[Row]:
    """The rows of `semdec-tui hunt --json`: the finalists, best first."""
    given = _checked(locals())
    from semdec_tui.reports.sections.hunt import row

    (preset, chosen), config = _selection(given).chosen(), load_config()
    route = lineup.choose_one(model, config, _settings(given))
    author = None if writer is None else lineup.choose_one(writer, config)
    design = Design(chosen, seed=given["seed"])
    job = HuntJob.new(preset.stimuli, design, route, _options(given), given["requests"], author)
    await _run_job(job, download, "hunt")
    return list(map(row, job.standings.finalists))


async def ladder(
    models: Names,
    stimuli: Stimuli = "ladder",
    *,
    length: int | Iterable[int] = (),
    operation: str | None = None,
    terms: int | None = None,
    wording: str | None = None,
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
) -> list[Row]:
    """The rows of `semdec-tui ladder --json`: one for each model."""
    given = _checked(locals())
    from semdec_tui.reports.sections.ladder import rows

    preset, chosen = _selection(given).for_a_ladder()
    routes = lineup.choose(given["models"], load_config(), _settings(given))
    design = Design(chosen, seed=given["seed"])
    job = LadderJob.new(preset.stimuli, design, routes, _options(given), given["requests"])
    await _run_job(job, download, "ladder")
    return rows(job.session)


def load(path: File | Iterable[File], *more: File) -> list[dict[str, Any]]:
    """Sessions as the rows of `semdec-tui export`, which `pandas.DataFrame` takes directly."""
    given = _checked(locals())
    streams = [SessionStream(each) for each in _files(given)]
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
    given = _checked(locals())
    from semdec_tui.reports.build import build_report
    from semdec_tui.reports.formats.data import render_json

    if test not in list(Method):
        raise SemdecError(f"test must be {' or '.join(Method)}")
    files = _files(given)
    sessions = [read_session(each) for each in files]
    for notice in (notice for session in sessions for notice in session.notices):
        warnings.warn(notice, stacklevel=2)
    pairs = [(key, str(value)) for key, value in (where or {}).items()]
    built = build_report(sessions, Method(test), by=given["by"], where=pairs, files=files)
    return dict(json.loads(render_json(built)))


async def _run_job(job: Job, download: bool, kind: str = "") -> None:
    notes: list[str] = []

    def hear(event: Event) -> None:
        notes.extend([event.text] if isinstance(event, Note) else [])

    lineup.require_keys(job.routes)
    for model in lineup.to_download(job.routes):
        if not download:
            size = lineup.download_size(model)
            raise SemdecError(f"{model.name} is not downloaded ({size}): pass download=True")
        await embedded.download(model, lambda _: None)
    runner = Runner(job.file, hear)
    try:
        await job.run(runner)
    finally:
        whereabouts = close_or_rescue(job.file)
        await runner.aclose()
    if runner.refusal or job.file.behind:
        raise SaveError(f"the run was stopped: {runner.refusal}. {whereabouts}")
    if job.budget.ended and job.session.empty:
        raise SemdecError(job.budget.ended)
    if kind and not job.finished:
        notes.append(" ".join([f"The {kind} is unfinished.", *job.outcome(), *job.next_steps()]))
    for note in filter(None, [*notes, job.budget.ended]):
        warnings.warn(note, stacklevel=3)


def _checked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, with lists where several are allowed and Python's own numbers."""
    given = dict(arguments)
    for wanted, kind, names in _KINDS:
        for name in given.keys() & names.split():
            values = _several(given[name]) if "list" in wanted else [given[name]]
            absent = given[name] is None or not values
            if name in _NEEDED if absent else not all(isinstance(each, kind) for each in values):
                raise SemdecError(f"{name} must be {wanted}")
            values = [int(each) if isinstance(each, Integral) else each for each in values]
            given[name] = values if "list" in wanted else values[0]
    return given


def _selection(given: Mapping[str, Any]) -> Selection:
    first, *more = stimuli = given["stimuli"]
    named = not (more or isinstance(first, Stimulus)) and (
        os.path.lexists(first) or _NAMES_A_PRESET.fullmatch(os.fspath(first))
    )
    return Selection(
        os.fspath(first) if named else Preset(CUSTOM, tuple(map(_stimulus, stimuli))),
        **{key: given[key] for key in ("level", "length", "operation", "terms") if key in given},
        wording=given.get("wordings") or _several(given.get("wording")),
    )


def _settings(given: Mapping[str, Any]) -> Settings:
    flags = [(key, given[key]) for key in ("max_tokens", "thinking") if given.get(key) is not None]
    return checked([*(given["params"] or {}).items(), *flags])


def _options(given: Mapping[str, Any]) -> Options:
    own = {key: given[key] for key in ("budget", "concurrency", "timeout", "title") if key in given}
    return Options(**own, out=Path(given["out"]) if given["out"] else None)


def _files(given: Mapping[str, Any]) -> list[Path]:
    return [locate(Path(each)) for each in (*given["path"], *given["more"])]


def _stimulus(given: Stimulus | str) -> Stimulus:
    return given if isinstance(given, Stimulus) else stimulus(given)


def _several(value: Any) -> list[Any]:
    one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return [] if value is None else [value] if one else list(value)
