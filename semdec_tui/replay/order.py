"""The running order of a recording: which sentences are told, and by which repeat."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from semdec_tui.experiment.session import Kind, RunningOrder, Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import CUSTOM, Condition
from semdec_tui.experiment.study import StudyPhase
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.replay.playlist import Playlist

Rounds = Sequence[Sequence[Slot]]
_MOST_TEMPTING_FIRST = ("4b", CUSTOM, "4a", "3", "2", "1")


class Scene(NamedTuple):
    """A sentence with its models. Rounds are indexes into the playlist's."""

    repeats: tuple[int, ...]
    shown: int
    chosen: bool = False  # by a person, so that it may not be typical

    @property
    def words(self) -> str:
        place = f"repeat {self.repeats.index(self.shown) + 1} of {len(self.repeats)}"
        return "" if len(self.repeats) == 1 else f"{place}, chosen" if self.chosen else place

    def showing(self, index: int) -> "Scene":
        return self if index == self.shown else self._replace(shown=index, chosen=True)


def every_scene(playlist: Playlist) -> list[Scene]:
    """Each is shown by its first bookmarked repeat, or else by its first."""
    repeats: dict[object, list[int]] = {}
    for index, slots in enumerate(playlist.rounds):
        stimulus, home = slots[0].prompt.stimulus, playlist.home_of(slots[0].id)
        series = (slot.series for slot in slots if playlist.home_of(slot.id) == home)
        subject = home, stimulus.level, stimulus.origin, stimulus.condition, *series
        # Each round of a selection was picked to be seen.
        picked = playlist.sessions[home].kind is Kind.SELECTION
        repeats.setdefault(index if picked else subject, []).append(index)
    bookmarks, scenes = playlist.session.bookmarks, []
    for indexes in repeats.values():
        marked = [i for i in indexes if any(slot.id in bookmarks for slot in playlist.rounds[i])]
        scenes.append(Scene(tuple(indexes), (marked or indexes)[0], bool(marked)))
    return scenes


def running_order(session: Session, rounds: Rounds) -> list[Scene]:
    return scenes_in_order(Playlist([session]))


def scenes_in_order(playlist: Playlist, questions_first: bool = False) -> list[Scene]:
    """The first session's order. Then, from each later one, the sentences that it alone has.

    An order that was saved with a later session open has already had its say on that session.
    """
    scenes, rounds = every_scene(playlist), playlist.rounds
    arranged = {playlist.home_of(trial_id) for trial_id in playlist.session.order.trials}
    order: list[Scene] = []
    for number, session in enumerate(playlist.sessions):
        own = [scene for scene in scenes if playlist.home_of(rounds[scene.shown][0].id) == number]
        if number > 0 and number in arranged:
            continue
        if saved := _saved_order(session, scenes if number == 0 else own, rounds):
            order += saved
        else:
            order += _usual_order(session, own, rounds, questions_first and number == 0)
    return order


def as_saved(scenes: Sequence[Scene], playlist: Playlist, brief: bool) -> RunningOrder:
    """A trial from each session of each round, so that the first session can still play alone."""
    trial_ids: list[str] = []
    for scene in scenes:
        firsts: dict[int, str] = {}
        for slot in playlist.rounds[scene.shown]:
            firsts.setdefault(playlist.home_of(slot.id), slot.id)
        trial_ids += firsts.values()
    return RunningOrder(tuple(trial_ids), brief)


def _saved_order(session: Session, scenes: Sequence[Scene], rounds: Rounds) -> list[Scene]:
    by_trial = {
        slot.id: scene._replace(shown=index, chosen=True)
        for scene in scenes
        for index in scene.repeats
        for slot in rounds[index]
    }
    return list(dict.fromkeys(by_trial[i] for i in session.order.trials if i in by_trial))


def _usual_order(
    session: Session, scenes: list[Scene], rounds: Rounds, questions_first: bool
) -> list[Scene]:
    """A hunt's finalists, a scene for each rung of a ladder, or else every scene."""
    stimuli = {scene: rounds[scene.shown][0].prompt.stimulus for scene in scenes}
    if confirmed := [s for s in scenes if rounds[s.shown][0].phase is StudyPhase.CONFIRM]:
        return confirmed
    if session.study.name == "ladder":
        rungs = {stimuli[scene].length: scene for scene in reversed(scenes)}
        return [rungs[length] for length in sorted(rungs)]
    if questions_first and session.kind is not Kind.SELECTION:
        return sorted(scenes, key=lambda scene: _MOST_TEMPTING_FIRST.index(stimuli[scene].level))
    return scenes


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
