"""What probes show: reading and pull by level and condition, and whether they foretell verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.cells import Group
from semdec_tui.stats.contrast import Question, Sentence, Value, contrast, over_levels
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.factors import CONDITION, Arm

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
    ) -> dict[Sentence, Value]:
        """One for each sentence, which is the unit of every interval."""
        found: dict[Sentence, list[float]] = {}
        for probe in self.probes:
            stimulus, value = probe.stimulus, getattr(probe, measure)
            if stimulus.condition is condition and level in ("", stimulus.level):
                key = stimulus.level, stimulus.origin
                found.setdefault(key, []).extend([] if value is None else [value])
        means = {sentence: fmean(own) for sentence, own in found.items() if own}
        return {s: Value(mean, mean, mean) for s, mean in means.items()}

    def effects(self) -> Iterator[Effect]:
        """None where the model cannot read, since meaning then has nothing to spoil."""
        if self.at_chance:
            return
        for question, fit in over_levels([[(1, self.values("reading"))]]):
            yield Effect("reading", question, self.name, fit)
        for measure, condition in product(MEASURES, list(Condition)[1:]):
            if paired := contrast(
                [[(-1, self.values(measure)), (1, self.values(measure, condition))]]
            ):
                question = Question(CONDITION, Condition.SENTENCE, condition)
                yield Effect(measure, question, self.name, paired)

    def foretold(self) -> Iterator[Effect]:
        """The slope of a sentence's share of a verdict on its probe."""
        arm = Arm({}, self.trials.sent.split(lambda t: (t.stimulus.level, t.stimulus.origin)), "")
        for outcome, measure in (("crtc", "reading"), ("rts", "reading"), ("rts", "pull")):
            shares = arm.values[outcome]
            places = {s: (v.now, None) for s, v in self.values(measure).items() if s in shares}
            varies = len({shares[s].now for s in places}) > 1
            if varies and (fit := contrast([[(1, shares)]], places)):
                yield Effect(outcome, Question(measure, "", "", trend=True), self.name, fit)


def probed(probes: Sequence[Probe], trials: Sequence[Trial]) -> list[Probed]:
    """Sampling and the token limit do not touch a probe, so trials match it by the model's name."""
    groups: dict[tuple[str, str, int], list[Probe]] = {}
    for probe in probes:
        groups.setdefault((probe.model.name, probe.prompt.wording_id, probe.method), []).append(
            probe
        )
    sampled = Group(tuple(t for t in trials if t.stimulus.condition is Condition.SENTENCE))
    plain = sampled.split(lambda trial: (trial.model.name, trial.slot.prompt.wording_id))
    return [
        Probed(
            name + f" [{own[0].prompt.wording}]" * (wording != PAPER.id),
            own,
            plain.get((name, wording), Group()),
        )
        for (name, wording, _), own in groups.items()
    ]
