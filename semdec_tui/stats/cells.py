"""Trials sorted into cells: by series, condition and level."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.series import model_names, series_names, wording_names
from semdec_tui.stats.tally import Share, Tally

K = TypeVar("K", bound=Hashable)
VARIANT = "variant"  # a user's own sentence that names another as its origin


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
    def answered(self) -> "Group":
        return self.where(lambda trial: trial.answered)

    @property
    def sent(self) -> "Group":
        """Less those that were cancelled, which say nothing about a model."""
        return self.where(lambda trial: trial.status is not Status.CANCELLED)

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
        groups = self.split(
            lambda t: t.stimulus.sentence if condition_of(t) == VARIANT else t.stimulus.origin
        )
        order = sorted(groups, key=lambda text: (groups[text].trials[0].stimulus.length, text))
        return {sentence: groups[sentence] for sentence in order}

    def given(self, *verdicts: Verdict) -> "Group":
        return self.where(lambda trial: trial.verdict in verdicts)

    def surely(self, verdict: Verdict) -> "Group":
        return self.where(lambda trial: trial.verdict is verdict and len(trial.possible) == 1)

    def open_for(self, *verdicts: Verdict) -> "Group":
        """The trials that could still count either way, for any of these verdicts."""
        return self.sent.where(lambda t: len(could := t.possible) > 1 and could & {*verdicts})

    def where(self, test: Callable[[Trial], object]) -> "Group":
        return Group(tuple(filter(test, self.trials)))

    def split(self, key: Callable[[Trial], K]) -> dict[K, "Group"]:
        parts: dict[K, list[Trial]] = {}
        for trial in self.trials:
            parts.setdefault(key(trial), []).append(trial)
        return {value: Group(tuple(trials)) for value, trials in parts.items()}


@dataclass(frozen=True, eq=False)
class Series:
    """One model, with its parameters, under one design."""

    name: str
    model: Model
    model_name: str  # distinct among models, and silent on the design
    design: dict[str, str]  # its wording, draws, operation and terms
    trials: Group

    @cached_property
    def cells(self) -> dict[tuple[Condition, str], Group]:
        return self.trials.split(lambda trial: (trial.stimulus.condition, trial.stimulus.level))

    @property
    def plain(self) -> Group:
        """Its trials in the paper's own condition."""
        return Group.pool(self.levels().values())

    def at(self, level: str, condition: Condition = Condition.SENTENCE) -> Group:
        return self.cells.get((condition, level), Group())

    def levels(self, condition: Condition = Condition.SENTENCE) -> dict[str, Group]:
        """The cells that have trials, in the order of the levels."""
        return {level: cell for level in LEVELS if (cell := self.at(level, condition))}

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
    order = sorted(
        groups,
        key=lambda k: (
            places[k.model_key],
            k.wording_id != PAPER.id,
            wordings[k.wording_id],
            k[2:],
        ),
    )
    return [
        Series(
            names[key],
            groups[key].trials[0].model,
            plain_names[key.model_key],
            {
                "wording": wordings[key.wording_id],
                "draws": "fresh" if key.fresh else "fixed",
                "operation": key.operation.value,
                "terms": str(key.terms),
            },
            groups[key],
        )
        for key in order
    ]


def condition_of(trial: Trial) -> str:
    stimulus = trial.stimulus
    reworded = stimulus.condition is Condition.SENTENCE and stimulus.origin != stimulus.sentence
    return VARIANT if reworded else stimulus.condition.value
