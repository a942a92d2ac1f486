"""What a run's own answers show to be wrong with its set-up. Each thing is said once."""

from semdec_tui.experiment.events import Emit, Note
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.providers.catalog import EMBEDDED

_FIRST_ANSWERS = 3


class Advice:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._said: set[str] = set()
        self._first: dict[str, list[Trial]] = {}  # by model

    def after(self, trial: Trial) -> None:
        first = self._first.setdefault(trial.model.key, [])
        if trial.answered and len(first) < _FIRST_ANSWERS:
            first.append(trial)
            if len(first) == _FIRST_ANSWERS:
                self._check_switch(first)

    def at_the_end(self, session: Session) -> None:
        for first in self._first.values():
            self._check_switch(first)
        own = [t for t in session.trials if t.model.provider == EMBEDDED.name and t.answered]
        for model in dict.fromkeys(trial.model for trial in own):
            on_paper = [t for t in own if t.model == model and t.slot.prompt.wording == PAPER.name]
            if on_paper and all(trial.verdict is not Verdict.CRTC for trial in on_paper):
                self._say(
                    "floor",
                    f"{model.name} got nothing right. Small models misread the paper's wording: "
                    "try --wording plain --preset short, with local/smollm3-3b.",
                )

    def _check_switch(self, trials: list[Trial]) -> None:
        pass

    def _say(self, topic: str, text: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._emit(Note(text))
