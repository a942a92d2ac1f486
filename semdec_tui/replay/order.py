"""The running order of a recording: which sentences are told, and by which repeat."""

from collections.abc import Sequence
from typing import NamedTuple

from semdec_tui.experiment.session import Kind, RunningOrder, Session
from semdec_tui.experiment.stimulus import CUSTOM
from semdec_tui.experiment.study import StudyPhase
from semdec_tui.experiment.trial import Slot
from semdec_tui.replay.playlist import Playlist

SlotRounds = Sequence[Sequence[Slot]]
_MOST_TEMPTING_FIRST = ("4b", CUSTOM, "4a", "3", "2", "1")


class Scene(NamedTuple):
    """A sentence with its models. Each round is an index into the playlist's rounds."""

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


def scenes_in_order(playlist: Playlist, questions_first: bool = False) -> list[Scene]:
    """The first session's order, and then what each later one adds, such as a live talk's."""
    scenes, rounds, first = every_scene(playlist), playlist.rounds, playlist.sessions[0]
    own = [scene for scene in scenes if playlist.home_of(rounds[scene.shown][0].id) == 0]
    order = _saved_order(first, scenes, rounds) or _usual_order(first, own, rounds, questions_first)
    # An order that was saved with a later session open has had its say on that session.
    arranged = {playlist.home_of(trial_id) for trial_id in first.order.trials}
    for number, session in enumerate(playlist.sessions[1:], 1):
        if number not in arranged:
            added = _added_by(number, playlist, scenes, order)
            order += _saved_order(session, added, rounds) or _usual_order(session, added, rounds)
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


def _added_by(
    number: int, playlist: Playlist, scenes: list[Scene], told: list[Scene]
) -> list[Scene]:
    """The scenes, not yet told, in which this session has a part.

    One that answers most of the first session's prompts only keeps it company in those.
    """
    homes = [[playlist.home_of(slot.id) for slot in slots] for slots in playlist.rounds]
    firsts = [each for each in homes if each[0] == 0]
    keeps_company = 2 * sum(number in each for each in firsts) > len(firsts)
    added, told_rounds = [], {index for scene in told for index in scene.repeats}
    for scene in scenes:
        shared = [index for index in scene.repeats if number in homes[index]]
        if not shared or scene.shown in told_rounds:
            continue
        if not (keeps_company and homes[scene.shown][0] == 0):
            added.append(scene if scene.shown in shared else scene._replace(shown=shared[0]))
    return added


def _saved_order(session: Session, scenes: Sequence[Scene], rounds: SlotRounds) -> list[Scene]:
    by_trial = {
        slot.id: scene._replace(shown=index, chosen=True)
        for scene in scenes
        for index in scene.repeats
        for slot in rounds[index]
    }
    return list(dict.fromkeys(by_trial[i] for i in session.order.trials if i in by_trial))


def _usual_order(
    session: Session, scenes: list[Scene], rounds: SlotRounds, questions_first: bool = False
) -> list[Scene]:
    """The sentences that a search confirmed, one scene for each length, or else every scene."""
    stimuli = {scene: rounds[scene.shown][0].prompt.stimulus for scene in scenes}
    if confirmed := [s for s in scenes if rounds[s.shown][0].phase is StudyPhase.CONFIRM]:
        return confirmed
    if session.study.varies_length:
        rungs = {stimuli[scene].length: scene for scene in reversed(scenes)}
        return [rungs[length] for length in sorted(rungs)]
    if questions_first and session.kind is not Kind.SELECTION:
        return sorted(scenes, key=lambda scene: _MOST_TEMPTING_FIRST.index(stimuli[scene].level))
    return scenes
