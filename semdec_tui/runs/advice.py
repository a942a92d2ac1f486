"""What a run's own answers show to be wrong with its set-up. Each thing is said once."""

from collections import Counter

from semdec_tui.experiment.events import Emit, Note
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.switches import ignored_switches

_FIRST_ANSWERS = 3


class Advice:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._said: set[str] = set()
        self._answers: Counter[str] = Counter()  # by model

    def after(self, trial: Trial, session: Session) -> None:
        self._answers[trial.model.key] += trial.answered
        if trial.answered and self._answers[trial.model.key] == _FIRST_ANSWERS:
            self._check_switches(session)

    def at_the_end(self, session: Session) -> None:
        self._check_switches(session)
        own = [t for t in session.trials if t.model.is_embedded and t.answered]
        for model in dict.fromkeys(trial.model for trial in own):
            on_paper = [t for t in own if t.model == model and t.slot.prompt.wording == PAPER.name]
            if on_paper and all(trial.verdict is not Verdict.CRTC for trial in on_paper):
                self._say(
                    "floor",
                    f"{model.name} got nothing right. Small models misread the paper's wording: "
                    "try --wording plain --preset short, with local/smollm3-3b.",
                )

    def _check_switches(self, session: Session) -> None:
        for switch in ignored_switches(session.trials).values():
            if switch.answers >= _FIRST_ANSWERS:
                self._say(switch.model.key, switch.sentence(switch.model.name))

    def _say(self, topic: str, text: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._emit(Note(text))
