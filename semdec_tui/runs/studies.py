"""The kinds of study, and the job that a command, the app or the API gets for each."""

from collections.abc import Mapping

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.study import Run
from semdec_tui.runs.climbing import LadderSpec
from semdec_tui.runs.hunting import HuntSpec
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.spec import StudySpec, open_to_add
from semdec_tui.runs.trials import RunSpec
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile

SPECS: dict[str, type[StudySpec]] = {
    Run.name: RunSpec,
    Ladder.name: LadderSpec,
    Hunt.name: HuntSpec,
}
_ALWAYS_ALLOWED = ("resume", "model", "budget", "concurrency", "timeout", "sessions_dir")


def study_job(command: str, flags: Mapping[str, object], config: Config) -> Job:
    """A new study, or what a saved one still needs. `run` goes on with one of any kind."""
    spec = SPECS[command].of(flags)
    if spec.resume is None:
        return spec.job(config)
    file = open_to_add(spec.resume)
    kind = file.session.study.name
    allowed = (*_ALWAYS_ALLOWED, *SPECS[kind].may_change)
    fixed = [flag for flag in spec.given if flag not in allowed]
    spec.refuse(fixed, f"--resume goes on with the {kind} as it began")
    if command not in (kind, Run.name):
        raise SemdecError(f"{file.path} is no {command}: `run --resume` goes on with it")
    job = SPECS[kind].of(flags).resumed(file, config)
    job.asks = True  # a stored model may be a stranger's, and name any server
    return job


def resumed(file: SessionFile, config: Config, options: Options) -> Job:
    """What a session that is open already still needs."""
    return SPECS[file.session.study.name](options=options).resumed(file, config)
