"""The rows of a live tally: for one sentence, its level, or the whole session."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.trial import SeriesKey, Slot, Trial
from semdec_tui.stats.cells import sort_into_series
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally


class Scope(StrEnum):
    SENTENCE = "sentence"
    LEVEL = "level"
    SESSION = "session"

    @property
    def next(self) -> "Scope":
        scopes = list(Scope)
        return scopes[(scopes.index(self) + 1) % len(scopes)]

    def covers(self, shown: Stimulus, other: Stimulus) -> bool:
        if self is Scope.SESSION:
            return True
        return other.level == shown.level and (self is Scope.LEVEL or other.origin == shown.origin)


class TallyRow(NamedTuple):
    series: str
    condition: Condition
    tally: Tally
    recorded: bool = False  # shown beside live rows, and never counted with them


class LevelRow(NamedTuple):
    name: str
    levels: dict[str, Tally]


def level_rows(trials: Sequence[Trial]) -> list[LevelRow]:
    """A row for each series and condition."""
    rows = []
    for series in sort_into_series([trial for trial in trials if not trial.slot.search]):
        for condition in Condition:
            name = series.name if condition is Condition.SENTENCE else f"{series.name}, {condition}"
            cells = series.levels(condition).items()
            if levels := {level: cell.tally for level, cell in cells if cell.tally.n}:
                rows.append(LevelRow(name, levels))
    return rows


def tally_rows(
    trials: Sequence[Trial], on_screen: Sequence[Slot], stimulus: Stimulus, scope: Scope
) -> list[TallyRow]:
    """A row for each series and condition. Those on screen come first, even with no trial."""
    groups: dict[tuple[SeriesKey, Condition], list[Trial]] = {_key(slot): [] for slot in on_screen}
    for trial in trials:
        if scope.covers(stimulus, trial.stimulus) and not trial.slot.search:
            groups.setdefault(_key(trial.slot), []).append(trial)
    names = series_names([*on_screen, *(trial.slot for trial in trials)])
    series, conditions = list(names), list(Condition)
    shown = set(map(_key, on_screen))
    order = sorted(
        groups, key=lambda k: (k not in shown, series.index(k[0]), conditions.index(k[1]))
    )
    return [TallyRow(names[key[0]], key[1], Tally.of(groups[key])) for key in order]


def _key(slot: Slot) -> tuple[SeriesKey, Condition]:
    return slot.series, slot.prompt.stimulus.condition
