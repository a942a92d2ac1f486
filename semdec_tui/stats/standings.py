"""Where each sentence of a hunt stands, and which should get the next requests."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from semdec_tui.experiment.hunt import Hunt, Source
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.share import Share
from semdec_tui.stats.tally import Tally


@dataclass(frozen=True)
class Standing:
    stimulus: Stimulus
    source: Source
    search: Tally
    confirmed: Tally  # on fresh draws, after the search
    control: Tally  # the same draws, in nonsense


@dataclass(frozen=True)
class Standings:
    ranked: list[Standing]  # by the search, the best first

    @classmethod
    def of(cls, hunt: Hunt, trials: Iterable[Trial]) -> "Standings":
        groups: defaultdict[tuple[str, bool, Condition], list[Trial]] = defaultdict(list)
        for trial in trials:
            if trial.model.key == hunt.model.key and trial.slot.phase:
                stimulus = trial.stimulus
                groups[stimulus.origin, trial.slot.search, stimulus.condition].append(trial)
        parts = (True, Condition.SENTENCE), (False, Condition.SENTENCE), (False, Condition.NONSENSE)
        every = [
            Standing(
                prompt.stimulus,
                candidates.source,
                *(Tally.of(groups[prompt.stimulus.origin, *part]) for part in parts),
            )
            for candidates in hunt.candidates
            for prompt in candidates.prompts
        ]
        return cls(sorted(every, key=lambda each: merit(each.search), reverse=True))

    @property
    def by_missed_sums(self) -> bool:
        """Nothing was RtS, so a missed sum is the only sign of a sentence's pull."""
        return not any(each.search.rts or each.confirmed.rts for each in self.ranked)

    @property
    def finalists(self) -> list[Standing]:
        """By their confirming trials alone."""
        confirmed = [each for each in self.ranked if each.confirmed.n]
        return sorted(
            confirmed,
            key=lambda s: (s.confirmed.rts / s.confirmed.n, -s.confirmed.crtc / s.confirmed.n),
            reverse=True,
        )


def merit(tally: Tally) -> tuple[float, float]:
    """By RtS and then by missed sums, each at the least that the trials support."""
    shares = Share(tally.rts, tally.n), Share(tally.n - tally.crtc, tally.n)
    rts, missed = (share.estimate.low if share.estimate else -1.0 for share in shares)
    return rts, missed


def allot(
    tallies: Mapping[str, Tally], asked: Mapping[str, int], requests: int, most: int
) -> Sequence[str]:
    """Each request goes to the sentence that could yet be the best, up to `most` for one."""
    fooled = any(tally.rts for tally in tallies.values())
    given: Counter[str] = Counter()

    def promise(sentence: str) -> tuple[bool, float, float]:
        tally = tallies[sentence]
        missed = tally.n - tally.crtc
        hope = ((tally.rts if fooled else missed) + 0.5) / (tally.n + 2)
        requested = asked[sentence] + given[sentence]
        doubt = math.sqrt(hope * (1 - hope) / (requested + 3))
        return requested < most, hope + doubt, missed / (tally.n or 1)

    for _ in range(requests):
        given[max(tallies, key=promise)] += 1
    return list(given.elements())
