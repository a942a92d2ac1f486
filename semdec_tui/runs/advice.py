"""What a run's own answers show to be wrong with its set-up."""

from collections import Counter

from semdec_tui.experiment.events import Emit, Note
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.switches import IgnoredSwitch, ignored_switches

_FIRST_ANSWERS = 3


class Advice:
    """An ignored switch is told in time to stop the run, and once more with the run's count."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._answers: Counter[str] = Counter()  # by model
        self._told_early: dict[str, IgnoredSwitch] = {}  # by model
        self._told_in_full: set[str] = set()
        self._told_of_floor = False

    def after(self, trial: Trial, session: Session) -> None:
        if not trial.answered:
            return
        self._answers[trial.model.key] += 1
        if self._answers[trial.model.key] == _FIRST_ANSWERS:
            for switch in self._untold(session):
                if switch.model.key not in self._told_early:
                    self._told_early[switch.model.key] = switch
                    self._emit(Note(switch.sentence(switch.model.name)))

    def at_the_end(self, session: Session) -> None:
        for switch in self._untold(session):
            self._told_in_full.add(switch.model.key)
            if switch != self._told_early.get(switch.model.key):
                self._emit(Note(switch.sentence(switch.model.name)))
        if not self._told_of_floor and (name := _never_right_on_paper(session)):
            self._told_of_floor = True
            advice = "try --wording plain --preset short, with local/smollm3-3b"
            cause = "Small models misread the paper's wording"
            self._emit(Note(f"{name} got nothing right. {cause}: {advice}."))

    def _untold(self, session: Session) -> list[IgnoredSwitch]:
        return [
            switch
            for key, switch in ignored_switches(session.trials).items()
            if switch.answers >= _FIRST_ANSWERS and key not in self._told_in_full
        ]


def _never_right_on_paper(session: Session) -> str:
    """An embedded model that has had several tries, all in the paper's wording, and none right."""
    answers: dict[str, list[Trial]] = {}
    for trial in session.trials:
        if trial.model.is_embedded and trial.answered:
            answers.setdefault(trial.model.name, []).append(trial)
    for name, own in answers.items():
        only_paper = all(trial.slot.prompt.wording == PAPER.name for trial in own)
        never_right = all(trial.verdict is not Verdict.CRTC for trial in own)
        if len(own) >= _FIRST_ANSWERS and only_paper and never_right:
            return name
    return ""
