"""What is measured on the trials of one sentence, with the range that its open trials allow."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict

RIGHT, FOOLED, CONFUSED, ACCURACY, TOKENS = "crtc", "rts", "na", "crtc_of_rtc", "tokens"
SHARES = {RIGHT: Verdict.CRTC, FOOLED: Verdict.RTS, CONFUSED: Verdict.NA, ACCURACY: Verdict.CRTC}
LONGER = 4  # how many times longer, or shorter, a reply of unknown length may be

_ATTEMPTS = frozenset([Verdict.CRTC, Verdict.RTC])

Doubts = Sequence[tuple[Trial, frozenset[Verdict]]]  # each trial, with the verdicts it could have


class Measure(NamedTuple):
    now: float  # as the verdicts stand; nan where there is none
    low: float
    high: float
    repeats: int = 0  # the trials behind a share; 0 for any other measure
    trials: tuple[Trial, ...] = ()
    open: tuple[Trial, ...] = ()

    @classmethod
    def exactly(cls, value: float) -> "Measure":
        return cls(value, value, value)


def measures_of(trials: Sequence[Trial]) -> dict[str, Measure]:
    """By outcome, for those that the sentence can have."""
    doubts = [(trial, trial.possible) for trial in trials]
    found = {
        RIGHT: _share(doubts, Verdict.CRTC),
        FOOLED: _share(doubts, Verdict.RTS) if trials[0].stimulus.can_deceive else None,
        CONFUSED: _share(doubts, Verdict.NA),
        ACCURACY: _accuracy(doubts),
        TOKENS: _log_tokens(trials),
    }
    return {outcome: measure for outcome, measure in found.items() if measure}


def _share(doubts: Doubts, verdict: Verdict) -> Measure:
    trials = tuple(trial for trial, _ in doubts)
    unknown = tuple(trial for trial, could in doubts if verdict in could and len(could) > 1)
    sure, n = sum(could == {verdict} for _, could in doubts), len(trials)
    return Measure(_now(trials, verdict), sure / n, (sure + len(unknown)) / n, n, trials, unknown)


def _accuracy(doubts: Doubts) -> Measure | None:
    """Right among the attempts at the calculation. An open trial may also be no attempt at all."""
    attempts = [(trial, could) for trial, could in doubts if could & _ATTEMPTS]
    if not attempts:
        return None
    right = sum(could == {Verdict.CRTC} for _, could in attempts)
    wrong = sum(could == {Verdict.RTC} for _, could in attempts)
    most_right = sum(Verdict.CRTC in could for _, could in attempts)
    most_wrong = sum(Verdict.RTC in could for _, could in attempts)
    trials = tuple(trial for trial, _ in attempts if trial.verdict in (*_ATTEMPTS, None))
    return Measure(
        _now(trials, Verdict.CRTC),
        right / (right + most_wrong) if most_wrong else 1.0,
        most_right / (most_right + wrong) if most_right else 0.0,
        len(attempts),
        trials,
        tuple(trial for trial, could in attempts if len(could) > 1),
    )


def _now(trials: Sequence[Trial], verdict: Verdict) -> float:
    verdicts = [each for trial in trials if (each := trial.verdict)]
    return verdicts.count(verdict) / len(verdicts) if verdicts else math.nan


def _log_tokens(trials: Sequence[Trial]) -> Measure | None:
    """A reply that was cut off is at least as long as it got. One that failed has no length."""
    counted = [trial for trial in trials if trial.answered and trial.usage.get("completion_tokens")]
    if not counted:
        return None
    failed = [trial for trial in trials if trial.failed]
    cut = [trial for trial in counted if trial.status is Status.CUT_OFF]
    now = fmean(math.log(trial.usage["completion_tokens"]) for trial in counted)
    each = math.log(LONGER) / (len(counted) + len(failed))
    low, high = now - each * len(failed), now + each * (len(failed) + len(cut))
    return Measure(now, low, high, 0, (*counted, *failed), (*cut, *failed))
