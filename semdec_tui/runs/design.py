"""What the user chose for a run, beside its stimuli and models."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import Plan, make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.settings import Settings
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.wording import PAPER, Wording
from semdec_tui.providers.routes import Route


@dataclass
class Design:
    wordings: tuple[Wording, ...] = (PAPER,)
    controls: bool = False
    fresh: bool = False
    seed: int | None = None
    settings: Settings = field(default_factory=dict)  # for every model

    def sole_prompts(self, stimuli: Sequence[Stimulus], job: str) -> list[Prompt]:
        """One for each sentence, for a job that draws its own controls and compares sentences."""
        if len(self.wordings) > 1:
            raise SemdecError(f"{job} takes one wording: name it with --wording")
        if len({stimulus.calculation.operation for stimulus in stimuli}) > 1:
            raise SemdecError(f"{job} takes one operation: name it with --operation")
        sentences = {each.origin: each for each in stimuli if not each.control_of}
        if not sentences:
            raise SemdecError(f"{job} needs a sentence to start from")
        return [Prompt.of(stimulus, self.wordings[0]) for stimulus in sentences.values()]

    def plan(
        self, stimuli: Sequence[Stimulus], routes: Sequence[Route], repeats: int, session: Session
    ) -> Plan:
        """The session's next plan. It shares no draw and no sampling seed with those before it."""
        plan = make_plan(
            stimuli,
            [route.model for route in routes],
            repeats=repeats,
            wordings=self.wordings,
            controls=self.controls,
            fresh=self.fresh,
            seed=None if self.seed is None else self.seed + len(session.plans),
        )
        return replace(plan, after=session.planned)
