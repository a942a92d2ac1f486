"""A ladder, as a session records it: questions of many lengths, and who is to climb them."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt

USUAL_REQUESTS = 300
MIN_REQUESTS = 12
MIN_LENGTHS = 3


@dataclass(frozen=True)
class Ladder:
    models: tuple[Model, ...]
    prompts: tuple[Prompt, ...]  # one for each question; a rung is those of one length
    seed: int
    requests: Annotated[int, Meta(ge=1)]  # for each model
