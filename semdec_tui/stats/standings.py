"""Where each sentence of a hunt stands, and which should get the next requests."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.hunt import CandidateSource, Hunt
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group
from semdec_tui.stats.tally import Share


class Score(NamedTuple):
    """A search finds the grader's mistakes as readily as the model's, so only sure RtS counts.

    A reply that was cut off is in `n`: leaving it out would favour the short, fooled ones.
    """

    answered: Group
    n: int
    rts: int
    crtc: int

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Score":
        own = tuple(trial for trial in trials if trial.answered)
        right = sum(trial.verdict is Verdict.CRTC for trial in own)
        return cls(Group(own), len(own), sum(trial.surely_fooled for trial in own), right)


@dataclass(frozen=True)
class Standing:
    stimulus: Stimulus
    source: CandidateSource
    search: Score
    confirmed: Score  # on fresh draws, after the search
    control: Score  # the same draws, in nonsense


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
                *(Score.of(groups[prompt.stimulus.origin, *part]) for part in parts),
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


def merit(score: Score) -> tuple[float, float]:
    """By RtS and then by missed sums, each at the least that the trials support."""
    shares = Share(score.rts, score.n), Share(score.n - score.crtc, score.n)
    rts, missed = (share.estimate.low if share.estimate else -1.0 for share in shares)
    return rts, missed


def allot(
    scores: Mapping[str, Score], asked: Mapping[str, int], requests: int, most: int
) -> Sequence[str]:
    """Each request goes to the sentence that could yet be the best, up to `most` for one."""
    fooled = any(score.rts for score in scores.values())
    given: Counter[str] = Counter()

    def promise(sentence: str) -> tuple[bool, float, float]:
        score = scores[sentence]
        missed = score.n - score.crtc
        hope = ((score.rts if fooled else missed) + 0.5) / (score.n + 2)
        requested = asked[sentence] + given[sentence]
        doubt = math.sqrt(hope * (1 - hope) / (requested + 3))
        return requested < most, hope + doubt, missed / (score.n or 1)

    for _ in range(requests):
        given[max(scores, key=promise)] += 1
    return list(given.elements())
