"""Counts of verdicts, and their shares with Wilson intervals."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict


@dataclass(frozen=True)
class Tally:
    """As in the paper, `rtc` includes `crtc`, so rtc + na + rts = n."""

    rtc: int = 0
    crtc: int = 0
    na: int = 0
    rts: int = 0
    no_verdict: int = 0  # in no denominator
    failed: int = 0
    cancelled: int = 0
    cut_off: int = 0  # graded if it had given a verdict, else among `no_verdict`
    unsure: int = 0
    overruled: int = 0

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Tally":
        trials = list(trials)
        verdicts = Counter(trial.verdict for trial in trials)
        statuses = Counter(trial.status for trial in trials)
        return cls(
            rtc=verdicts[Verdict.RTC] + verdicts[Verdict.CRTC],
            crtc=verdicts[Verdict.CRTC],
            na=verdicts[Verdict.NA],
            rts=verdicts[Verdict.RTS],
            no_verdict=verdicts[None],
            failed=statuses[Status.FAILED],
            cancelled=statuses[Status.CANCELLED],
            cut_off=statuses[Status.CUT_OFF],
            unsure=sum(trial.unsure for trial in trials),
            overruled=sum(trial.overruled for trial in trials),
        )

    @property
    def n(self) -> int:
        return self.rtc + self.na + self.rts

    @property
    def summary(self) -> str:
        return ", ".join(f"{verdict.plain} {n}" for verdict, n in self.by_verdict.items())

    @property
    def by_verdict(self) -> dict[Verdict, int]:
        """Counts that do not overlap: here RtC is the wrong results alone."""
        return {
            Verdict.CRTC: self.crtc,
            Verdict.RTC: self.rtc - self.crtc,
            Verdict.NA: self.na,
            Verdict.RTS: self.rts,
        }


CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Share(NamedTuple):
    k: int
    n: int

    @property
    def estimate(self) -> Estimate | None:
        """None for an empty cell, which is not 0%."""
        k, n = self
        if not n:
            return None
        centre = (k + _Z**2 / 2) / (n + _Z**2)
        margin = _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4) / (n + _Z**2)
        return Estimate(k / n, centre - margin if k else 0.0, centre + margin if k < n else 1.0)
