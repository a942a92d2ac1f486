"""The running order of a recording: which sentences are told, and by which repeat."""

from collections.abc import Sequence
from typing import NamedTuple

from semdec_tui.experiment.hunt import HuntPhase
from semdec_tui.experiment.session import Kind, RunningOrder, Session
from semdec_tui.experiment.trial import Slot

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
    """The speaker's or else a hunt's finalists, or else every scene in the preset's order."""
    scenes = every_scene(session, rounds)
    held = {slot.id: (scene, i) for scene in scenes for i in scene.repeats for slot in rounds[i]}
    saved = (held[trial_id] for trial_id in session.order.trials if trial_id in held)
    chosen = [scene._replace(shown=index, chosen=True) for scene, index in saved]
    confirmed = [s for s in scenes if rounds[s.shown][0].phase is HuntPhase.CONFIRM]
    return chosen or confirmed or scenes


def as_saved(scenes: Sequence[Scene], rounds: Rounds, brief: bool) -> RunningOrder:
    return RunningOrder(tuple(rounds[scene.shown][0].id for scene in scenes), brief)
