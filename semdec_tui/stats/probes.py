"""What probes show: reading and pull by level and condition, and whether they foretell verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.model_names import base_names
from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.stimulus import LEVELS, Condition, Stimulus
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.agenda import Agenda
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.contrast import Point, Term, slope_of
from semdec_tui.stats.effects import Effect, Effects
from semdec_tui.stats.factors import CONDITION, MODEL, Arm, Sentence
from semdec_tui.stats.outcomes import FOOLED, RIGHT, Measure, measures_of
from semdec_tui.stats.questions import Question
from semdec_tui.stats.series import qualified
from semdec_tui.stats.significance import Family

MEASURES = ("reading", "pull")


@dataclass(frozen=True)
class Probed:
    """The probes of one model, under one wording."""

    name: str
    probes: Sequence[Probe]
    trials: Group  # its sampled ones, in the paper's own condition

    @property
    def at_chance(self) -> bool:
        return at_chance(self.probes)

    @property
    def cells(self) -> list[tuple[Condition, str]]:
        met = {(probe.stimulus.condition, probe.stimulus.level) for probe in self.probes}
        return [(c, level) for c in Condition for level in LEVELS if (c, level) in met]

    def values(
        self, measure: str, condition: Condition = Condition.SENTENCE, level: str = ""
    ) -> dict[Sentence, float]:
        """One for each sentence, which is the unit of every interval."""
        found: dict[Sentence, list[float]] = {}
        for probe in self.probes:
            stimulus, value = probe.stimulus, getattr(probe, measure)
            is_wanted = stimulus.condition is condition and level in ("", stimulus.level)
            if is_wanted and value is not None:
                found.setdefault(_sentence(stimulus), []).append(value)
        return {sentence: fmean(own) for sentence, own in found.items()}

    @cached_property
    def effects(self) -> list[Effect]:
        """None where the model cannot read, since meaning then has nothing to spoil."""
        if self.at_chance:
            return []
        arms = []
        for condition in dict.fromkeys(condition for condition, _ in self.cells):
            measures: dict[Sentence, dict[str, Measure]] = {}
            for measure in MEASURES:
                for sentence, value in self.values(measure, condition).items():
                    measures.setdefault(sentence, {})[measure] = Measure.exactly(value)
            arms.append(Arm({MODEL: self.name, CONDITION: condition.value}, measures))
        return Effects(Agenda(arms).usual(), outcomes=MEASURES).found

    @cached_property
    def foretold(self) -> list[Effect]:
        """The slope of a sentence's share of a verdict on its probe."""
        groups = self.trials.sent.split(lambda trial: _sentence(trial.stimulus))
        shares = {sentence: measures_of(group.trials) for sentence, group in groups.items()}
        found = []
        for outcome, measure in ((RIGHT, "reading"), (FOOLED, "reading"), (FOOLED, "pull")):
            points = [
                Point(sentence, frozenset(), (Term(1, "", share),), x)
                for sentence, x in self.values(measure).items()
                if (share := shares.get(sentence, {}).get(outcome))
            ]
            varies = len({point.terms[0].measure.now for point in points}) > 1
            if varies and (fit := slope_of(points)):
                found.append(Effect(outcome, Question(measure, "", "", 1), fit, self.name))
        family = Family(each.fit.p for each in found)
        return [replace(each, p_holm=family.adjusted(each.fit.p)) for each in found]


def probed(probes: Sequence[Probe], series: Sequence[Series] = ()) -> list[Probed]:
    """Sampling does not touch a probe, so it belongs to a model whatever its settings."""
    groups: dict[tuple[str, str, int], list[Probe]] = {}
    for probe in probes:
        key = probe.model.base_key, probe.prompt.wording_id, probe.method
        groups.setdefault(key, []).append(probe)
    bases = base_names([*(each.model for each in series), *(probe.model for probe in probes)])
    found = []
    for (base, wording, _), own in groups.items():
        sampled = [each for each in series if _is_same(each.model, own[0].model)]
        name = sampled[0].model_name if sampled else bases[base]
        trials = Group.pool(each.plain for each in sampled if not each.chosen_by)
        found.append(
            Probed(
                qualified(name, [] if wording == PAPER.id else [own[0].prompt.wording]),
                own,
                Group(tuple(t for t in trials.trials if t.slot.prompt.wording_id == wording)),
            )
        )
    return found


def _is_same(one: Model, other: Model) -> bool:
    """But for the token limit."""
    ours, theirs = (each.settings | {"max_tokens": ""} for each in (one, other))
    return one.base_key == other.base_key and ours == theirs


def _sentence(stimulus: Stimulus) -> Sentence:
    return Sentence(stimulus.level, stimulus.origin, stimulus.length)
