"""The running order of a recording: which sentences are told, and by which repeat."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from semdec_tui.experiment.hunt import HuntPhase
from semdec_tui.experiment.session import Kind, RunningOrder, Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict

Rounds = Sequence[Sequence[Slot]]


class Scene(NamedTuple):
    """A sentence with its models. Rounds are indexes into the timeline's."""

    repeats: tuple[int, ...]
    shown: int
    chosen: bool = False  # by a person, so that it may not be typical

    @property
    def words(self) -> str:
        place = f"repeat {self.repeats.index(self.shown) + 1} of {len(self.repeats)}"
        return "" if len(self.repeats) == 1 else f"{place}, chosen" if self.chosen else place

    def showing(self, index: int) -> "Scene":
        return self if index == self.shown else self._replace(shown=index, chosen=True)


def every_scene(session: Session, rounds: Rounds) -> list[Scene]:
    """Each is shown by its first bookmarked repeat, or else by its first."""
    repeats: dict[object, list[int]] = {}
    for index, slots in enumerate(rounds):
        stimulus = slots[0].prompt.stimulus
        subject = stimulus.level, stimulus.origin, stimulus.condition, *(s.series for s in slots)
        # Each round of a selection was picked to be seen.
        repeats.setdefault(index if session.kind is Kind.SELECTION else subject, []).append(index)
    scenes = []
    for indexes in repeats.values():
        marked = [i for i in indexes if any(slot.id in session.bookmarks for slot in rounds[i])]
        scenes.append(Scene(tuple(indexes), (marked or indexes)[0], bool(marked)))
    return scenes


def running_order(session: Session, rounds: Rounds) -> list[Scene]:
    """The speaker's, or else a hunt's finalists, a scene for each rung, or every scene."""
    scenes = every_scene(session, rounds)
    held = {slot.id: (scene, i) for scene in scenes for i in scene.repeats for slot in rounds[i]}
    saved = (held[trial_id] for trial_id in session.order.trials if trial_id in held)
    chosen = [scene._replace(shown=index, chosen=True) for scene, index in saved]
    confirmed = [s for s in scenes if rounds[s.shown][0].phase is HuntPhase.CONFIRM]
    rungs = {rounds[s.shown][0].prompt.stimulus.length: s for s in scenes[::-1] if session.ladder}
    return chosen or confirmed or [rungs[length] for length in sorted(rungs)] or scenes


def as_saved(scenes: Sequence[Scene], rounds: Rounds, brief: bool) -> RunningOrder:
    return RunningOrder(tuple(rounds[scene.shown][0].id for scene in scenes), brief)


def contrast(session: Session) -> list[Trial]:
    """A fooled answer and a right one, or else whichever of them there is.

    Each is beyond doubt where any is. They are of one round where any has both, else of one
    sentence, else of one level. Then a question, a whole reply and a short one are preferred.
    """

    def awkwardness(trial: Trial) -> tuple[int, ...]:
        stimulus, whole = trial.stimulus, trial.status is Status.DONE
        return not stimulus.can_deceive, stimulus.level != "4b", not whole, len(trial.response)

    def surest(verdict: Verdict) -> list[Trial]:
        given = [trial for trial in trials if trial.verdict is verdict]
        return [trial for trial in given if trial.possible == {verdict}] or given

    trials = [each for each in session.trials if each.stimulus.condition is Condition.SENTENCE]
    trials.sort(key=awkwardness)
    fooled, right = surest(Verdict.RTS), surest(Verdict.CRTC)
    for kinship in map(attrgetter, ("slot.round", "stimulus.origin", "stimulus.level")):
        best = {kinship(trial): trial for trial in reversed(right)}
        if paired := next((trial for trial in fooled if kinship(trial) in best), None):
            return [paired, best[kinship(paired)]]
    return fooled[:1] + right[:1]
