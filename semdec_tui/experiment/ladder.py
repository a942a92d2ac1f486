"""A ladder, as a session records it: questions of many lengths, and who is to climb them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from msgspec import Meta

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.study import StudyPhase

USUAL_REQUESTS = 300
MIN_REQUESTS = 12
MIN_LENGTHS = 3


@dataclass(frozen=True)
class Ladder:
    name: ClassVar[str] = "ladder"
    chooses_trials: ClassVar[bool] = True
    varies_length: ClassVar[bool] = True

    models: tuple[Model, ...]
    prompts: tuple[Prompt, ...]  # one for each question; a rung is those of one length
    seed: int
    requests: Annotated[int, Meta(ge=1)]  # for each model

    def asks(self, prompts: Sequence[Prompt], phase: StudyPhase | None) -> bool:
        conditions = [prompt.stimulus.condition for prompt in prompts]
        return conditions == [Condition.SENTENCE, Condition.NONSENSE]
