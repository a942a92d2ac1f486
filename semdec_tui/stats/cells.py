"""Trials sorted into cells: by series, condition and level."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.model_names import model_names
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import SeriesKey, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.series import qualified, series_names, wording_names
from semdec_tui.stats.tally import Estimate, Share, Tally

K = TypeVar("K", bound=Hashable)
VARIANT = "variant"  # a user's own sentence that names another as its origin
SELECTION = "selection"  # what chose a trial that a person picked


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

    def share_of(self, verdict: Verdict) -> Estimate | None:
        """Its interval covers either way of counting the open trials."""
        sure, n = len(self.surely(verdict).trials), len(self.sent.trials)
        least = Share(sure, n).estimate
        most = Share(sure + len(self.open_for(verdict).trials), n).estimate
        now = Share(self.tally.by_verdict[verdict], self.tally.n).estimate
        return Estimate(now.value, least.low, most.high) if now and least and most else None

    def where(self, test: Callable[[Trial], object]) -> "Group":
        return Group(tuple(filter(test, self.trials)))

    def split(self, key: Callable[[Trial], K]) -> dict[K, "Group"]:
        parts: dict[K, list[Trial]] = {}
        for trial in self.trials:
            parts.setdefault(key(trial), []).append(trial)
        return {value: Group(tuple(trials)) for value, trials in parts.items()}


@dataclass(frozen=True, eq=False)
class Series:
    """One model, with its settings, under one design."""

    name: str
    model: Model
    model_name: str  # distinct among models, and silent on the design
    design: dict[str, str]  # its wording, draws, operation and terms
    trials: Group
    chosen_by: str = ""  # what picked its trials by their answers, which makes them no fair sample
    name_in_study: str = ""  # silent on that, for where only its like are shown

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


def sort_into_series(
    trials: Sequence[Trial], models: Iterable[Model] = (), selected: Container[str] = ()
) -> list[Series]:
    """In the order of `models`, then with the paper's wording first.

    Trials that a study chose come last, in series of their own, and so do the `selected`.
    """
    met = list(dict.fromkeys(trial.model for trial in trials))
    plain_names, wordings = model_names(met), wording_names(trial.slot for trial in trials)
    places = {key: i for i, key in enumerate(dict.fromkeys(m.key for m in [*models, *met]))}

    def chosen_by(trial: Trial) -> str:
        return trial.slot.study or (SELECTION if trial.slot.chosen or trial.id in selected else "")

    def order(key: SeriesKey) -> tuple[object, ...]:
        return places[key.model_key], key.wording_id != PAPER.id, wordings[key.wording_id], key[2:]

    found, by_chooser = [], Group(tuple(trials)).split(chosen_by)
    for chooser, own in sorted(by_chooser.items()):
        names = series_names((trial.slot for trial in own.trials), met)
        groups = own.split(lambda trial: trial.slot.series)
        for key in sorted(groups, key=order):
            design = {
                "wording": wordings[key.wording_id],
                "draws": "fresh" if key.fresh else "fixed",
                "operation": key.operation.value,
                "terms": str(key.terms),
            }
            name = qualified(names[key], [chooser] if len(by_chooser) > 1 else [])
            model, model_name = groups[key].trials[0].model, plain_names[key.model_key]
            found.append(Series(name, model, model_name, design, groups[key], chooser, names[key]))
    return found


def condition_of(trial: Trial) -> str:
    stimulus = trial.stimulus
    reworded = stimulus.condition is Condition.SENTENCE and stimulus.origin != stimulus.sentence
    return VARIANT if reworded else stimulus.condition.value
