"""The job that a saved session still needs."""

from collections.abc import Iterable

from semdec_tui.errors import SemdecError
from semdec_tui.experiment import replan
from semdec_tui.runs import lineup
from semdec_tui.runs.climbing import LadderJob
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.runs.job import Job, Options
from semdec_tui.runs.trials import TrialsJob
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile


def resumed(
    file: SessionFile,
    config: Config,
    options: Options,
    names: Iterable[str] = (),
    repeats: int | None = None,
    token_limit: int | None = None,
    requests: int | None = None,
) -> Job:
    """`names` say how to reach the stored models of those names."""
    session, kind = file.session, file.session.study.name
    for flag, fixed in (
        ("--repeats", repeats and kind != "run"),
        ("--max-tokens", token_limit and kind == "hunt"),
        ("--requests", requests and kind != "ladder"),
    ):
        if fixed:
            raise SemdecError(
                f"{flag} cannot change the plan of a session: a {kind} goes on as it began"
            )
    cut_off = session.short_of_tokens() if token_limit else []
    if token_limit and (highest := max([0, *(t.token_limit for t in cut_off)])) >= token_limit:
        raise SemdecError(f"--max-tokens must be above {highest}, which was too few")
    again = [trial.slot for trial in cut_off]
    models = [model for plan in session.plans for model in plan.models]
    models += session.study.models
    routes = lineup.choose_stored(models, config, names)
    routes = [lineup.with_higher_limit(route, token_limit) for route in routes]
    job: Job
    if kind == "hunt":
        job = HuntJob(file, routes, options)
    elif kind == "ladder":
        job = LadderJob(file, routes, options, again, requests)
    else:
        plans = replan.top_up(session, repeats) if repeats else []
        job = TrialsJob(file, routes, plans, options, session.gaps() + again)
    job.asks = True
    return job
