"""What a session is for: a plain run, or a kind of study that chooses its trials as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Protocol

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt


class StudyPhase(StrEnum):
    """In a study that looks for something, and then tests what it found."""

    SEARCH = "search"
    CONFIRM = "confirm"


class Study(Protocol):
    """As a session records it. `runs.studies` has the job that sends each kind."""

    name: ClassVar[str]  # also that of its command, and of its record
    chooses_trials: ClassVar[bool]  # by earlier answers, so that they are no fair sample
    varies_length: ClassVar[bool]  # so a talk tells it one length at a time, and ends on its curves

    @property
    def models(self) -> Sequence[Model]:
        """Those that it names, whether or not they have been asked yet."""

    @property
    def prompts(self) -> Sequence[Prompt]:
        """Those that it chooses from."""

    def asks(self, prompts: Sequence[Prompt], phase: StudyPhase | None) -> bool:
        """Whether a step of a plan is its own. Format versions up to 3 do not record that."""


@dataclass(frozen=True)
class Run:
    """Its plans are fixed before any answer, and say all that there is to say."""

    name: ClassVar[str] = "run"
    chooses_trials: ClassVar[bool] = False
    varies_length: ClassVar[bool] = False

    models: tuple[Model, ...] = ()
    prompts: tuple[Prompt, ...] = ()

    def asks(self, prompts: Sequence[Prompt], phase: StudyPhase | None) -> bool:
        return False
