"""What probes show: reading and pull by level and condition, and whether they foretell verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.wording import PAPER
from semdec_tui.stats.difference import MIN_SENTENCES, Fit, Point, mean, slope
from semdec_tui.stats.effects import Sentence, over_levels
from semdec_tui.stats.tally import Tally

MEASURES = ("reading", "pull")
_NO_FLOOR = 0.0  # the floor under shares does not suit log-probabilities


@dataclass(frozen=True)
class ProbeEffect:
    outcome: str  # a measure, or a verdict that a measure foretells
    factor: str
    contrast: str
    fit: Fit


@dataclass(frozen=True)
class Probed:
    """The probes of one model, under one wording."""

    name: str
    probes: Sequence[Probe]
    trials: Sequence[Trial]  # its sampled ones, in the paper's own condition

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
            if stimulus.condition is condition and level in ("", stimulus.level):
                key = stimulus.level, stimulus.origin
                found.setdefault(key, []).extend([] if value is None else [value])
        return {sentence: fmean(own) for sentence, own in found.items() if own}

    def effects(self) -> Iterator[ProbeEffect]:
        """None where the model cannot read, since meaning then has nothing to spoil."""
        if self.at_chance:
            return
        fits = over_levels(self.values("reading"), lambda _: None, _NO_FLOOR)
        yield from (ProbeEffect("reading", "level", c, fit) for c, fit in fits.items() if fit)
        for measure in MEASURES:
            plain = self.values(measure)
            for condition in list(Condition)[1:]:
                other = self.values(measure, condition)
                if fit := mean([v - plain[s] for s, v in other.items() if s in plain], _NO_FLOOR):
                    yield ProbeEffect(measure, "condition", f"{condition} vs sentence", fit)

    def foretold(self) -> Iterator[ProbeEffect]:
        """The slope of a sentence's share of a verdict on its probe."""
        own: dict[Sentence, list[Trial]] = {}
        for trial in self.trials:
            own.setdefault((trial.stimulus.level, trial.stimulus.origin), []).append(trial)
        for outcome, measure in (("crtc", "reading"), ("rts", "reading"), ("rts", "pull")):
            points = [
                Point(value, getattr(Tally.of(own[s]), outcome) / len(own[s]))
                for s, value in self.values(measure).items()
                if s in own and (outcome == "crtc" or own[s][0].stimulus.can_deceive)
            ]
            if (
                len(points) >= MIN_SENTENCES
                and len({p.y for p in points}) > 1
                and (fit := slope(points))
            ):
                yield ProbeEffect(outcome, measure, "slope", fit)


def probed(probes: Sequence[Probe], trials: Sequence[Trial]) -> list[Probed]:
    """Sampling and the token limit do not touch a probe, so trials match it by the model's name."""
    groups: dict[tuple[str, str, int], list[Probe]] = {}
    for probe in probes:
        groups.setdefault((probe.model.name, probe.prompt.wording_id, probe.method), []).append(
            probe
        )
    return [
        Probed(
            name + f" [{own[0].prompt.wording}]" * (wording != PAPER.id),
            own,
            [
                trial
                for trial in trials
                if (trial.model.name, trial.slot.prompt.wording_id) == (name, wording)
                if trial.verdict and trial.stimulus.condition is Condition.SENTENCE
            ],
        )
        for (name, wording, _), own in groups.items()
    ]


def average(values: Sequence[float]) -> tuple[float, Fit | None]:
    return fmean(values), mean(values, _NO_FLOOR)
