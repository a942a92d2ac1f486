"""Trials sorted into cells: by series, condition and level."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.series import model_names, series_names, wording_names
from semdec_tui.stats.share import Share
from semdec_tui.stats.tally import Tally

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Group:
    """Trials that are counted together."""

    trials: tuple[Trial, ...] = ()

    @classmethod
    def pool(cls, groups: Iterable["Group"]) -> "Group":
        return cls(tuple(trial for group in groups for trial in group.trials))

    def __bool__(self) -> bool:
        return bool(self.trials)

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.trials)

    @property
    def crtc(self) -> Share:
        return Share(self.tally.crtc, self.tally.n)

    @property
    def rts(self) -> Share:
        return Share(self.tally.rts, self.tally.n)

    @property
    def accuracy(self) -> Share:
        return Share(self.tally.crtc, self.tally.rtc)

    @property
    def graded(self) -> "Group":
        return self.given(*Verdict)

    @cached_property
    def sentences(self) -> frozenset[str]:
        """Those with a verdict."""
        return frozenset(trial.stimulus.origin for trial in self.trials if trial.verdict)

    @cached_property
    def by_sentence(self) -> dict[str, "Group"]:
        """A sentence takes in its repeats, its fresh draws and its controls. Shortest first."""
        groups = self.split(lambda trial: trial.stimulus.origin)
        order = sorted(groups, key=lambda text: (groups[text].trials[0].stimulus.length, text))
        return {sentence: groups[sentence] for sentence in order}

    def given(self, *verdicts: Verdict) -> "Group":
        return self.where(lambda trial: trial.verdict in verdicts)

    def where(self, test: Callable[[Trial], object]) -> "Group":
        return Group(tuple(filter(test, self.trials)))

    def split(self, key: Callable[[Trial], K]) -> dict[K, "Group"]:
        parts: dict[K, list[Trial]] = {}
        for trial in self.trials:
            parts.setdefault(key(trial), []).append(trial)
        return {value: Group(tuple(trials)) for value, trials in parts.items()}


@dataclass(frozen=True, eq=False)
class Series:
    """One model, with its parameters, under one wording."""

    name: str
    model: Model
    model_name: str  # distinct among models, and silent on the wording
    wording_id: str
    wording: str  # distinct among wordings
    draws: str  # fixed or fresh
    cells: dict[tuple[Condition, str], Group]

    def at(self, level: str, condition: Condition = Condition.SENTENCE) -> Group:
        return self.cells.get((condition, level), Group())

    def levels(self, condition: Condition = Condition.SENTENCE) -> dict[str, Group]:
        """The cells that have trials, in the order of the levels."""
        return {level: cell for level in LEVELS if (cell := self.at(level, condition))}

    def by_tag(self, tag: str) -> dict[str, Group]:
        groups = Group.pool(self.levels().values()).split(lambda trial: trial.stimulus.tag(tag))
        return dict(sorted(groups.items()))

    def every_cell(self) -> Iterator[tuple[Condition, str, Group]]:
        """Those that have trials, by condition and then level."""
        for condition in Condition:
            for level, cell in self.levels(condition).items():
                yield condition, level, cell


def sort_into_series(trials: Sequence[Trial], models: Iterable[Model] = ()) -> list[Series]:
    """In the order of `models`, then with the paper's wording first."""
    slots = [trial.slot for trial in trials]
    names, wordings = series_names(slots), wording_names(slots)
    met = [trial.model for trial in trials]
    plain_names = model_names(met)
    places = {key: i for i, key in enumerate(dict.fromkeys(m.key for m in [*models, *met]))}
    groups = Group(tuple(trials)).split(lambda trial: trial.slot.series)
    series = [
        Series(
            names[key],
            group.trials[0].model,
            plain_names[key.model_key],
            key.wording_id,
            wordings[key.wording_id],
            "fresh" if key.fresh else "fixed",
            group.split(lambda trial: (trial.cell.condition, trial.cell.level)),
        )
        for key, group in groups.items()
    ]
    return sorted(
        series, key=lambda s: (places[s.model.key], s.wording_id != PAPER.id, s.wording, s.draws)
    )
