"""What the user asked for, checked once. A command, the app and the API all fill the same spec."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import Settings, checked
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.design import Design
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.selection import Selection
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.copies import is_shipped
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.store.validate import validated

Count = Annotated[int, Meta(ge=1)]

SELECTING = (*(each.name for each in fields(Selection)), "controls", "fresh", "seed")


@dataclass(frozen=True, kw_only=True)
class JobSpec(ABC):
    """Each field has the name of its flag."""

    model: tuple[str, ...] = ()
    selection: Selection = field(default_factory=Selection)
    controls: bool = False
    fresh: bool = False
    seed: Annotated[int, Meta(ge=0)] | None = None
    param: dict[str, Any] = field(default_factory=dict)
    thinking: str | None = None
    max_tokens: Count | None = None
    options: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        if self.fresh and self.selection.calculation is not None:
            raise SemdecError("--fresh draws new calculations, so it cannot go with --calculation")

    @classmethod
    def of(cls, flags: Mapping[str, object]) -> Self:
        """From one flat table, which may also hold what is no part of this job."""
        parts = {"selection": validated(flags, Selection), "options": validated(flags, Options)}
        return validated({**flags, **parts}, cls)

    @abstractmethod
    def job(self, config: Config, routes: Sequence[Route] = ()) -> Job:
        """`routes` are models that the app holds already, in place of the names in `model`."""

    @property
    def settings(self) -> Settings:
        """For every model."""
        flags = {"max_tokens": self.max_tokens, "thinking": self.thinking}
        given = [(key, value) for key, value in flags.items() if value is not None]
        return checked([*self.param.items(), *given])

    @property
    def given(self) -> list[str]:
        """The flags that the user set."""
        return [
            each.name
            for part in (self.selection, self, self.options)
            for each in fields(part)
            if each.name not in ("selection", "options")
            if getattr(part, each.name) != getattr(type(part)(), each.name)
        ]

    def refuse(self, flags: Sequence[str], reason: str) -> None:
        if found := [flag for flag in self.given if flag in flags]:
            flag = found[0].replace("_", "-")
            raise SemdecError(f"--{flag} cannot change the plan of a session: {reason}")

    def routes(self, config: Config, variations: Sequence[Settings] = ({},)) -> list[Route]:
        if not self.model:
            raise SemdecError("name a model with --model, such as --model local/smollm3-3b")
        return lineup.choose(self.model, config, self.settings, variations)

    def chosen(self) -> tuple[Sequence[Stimulus], Design]:
        preset, wordings = self.selection.chosen()
        return preset.stimuli, Design(wordings, self.controls, self.fresh, self.seed, self.settings)


@dataclass(frozen=True, kw_only=True)
class StudySpec(JobSpec):
    """For a job that saves its plans, and so can be resumed."""

    may_change: ClassVar[tuple[str, ...]] = ()  # the flags that can go with --resume

    resume: Path | None = None

    @abstractmethod
    def resumed(self, file: SessionFile, config: Config) -> Job:
        """The job that this saved session still needs."""

    def stored_routes(
        self, file: SessionFile, config: Config, more_names: Sequence[str] = ()
    ) -> list[Route]:
        """A name that is given now says how to reach the stored model of that name."""
        session = file.session
        models = [model for plan in session.plans for model in plan.models]
        names = [*self.model, *more_names]
        routes = lineup.choose_stored([*models, *session.study.models], config, names)
        return [lineup.with_higher_limit(route, self.max_tokens) for route in routes]

    def to_ask_again(self, file: SessionFile) -> list[Slot]:
        """The replies that were cut off, if --max-tokens now gives them more room."""
        if self.max_tokens is None:
            return []
        cut_off = file.session.short_of_tokens()
        highest = max((trial.token_limit for trial in cut_off), default=0)
        if highest >= self.max_tokens:
            raise SemdecError(f"--max-tokens must be above {highest}, which was too few")
        return [trial.slot for trial in cut_off]


def open_to_add(path: Path) -> SessionFile:
    if is_shipped(paths.locate(path)):
        raise SemdecError(f"{path} is an included recording and stays as it is: use a copy of it")
    return SessionFile.open(path)
