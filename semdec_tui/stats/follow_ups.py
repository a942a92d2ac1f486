"""What one follow-up did to the first replies of one series."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.tally import Estimate, Share

_RIGHT = frozenset([Verdict.CRTC])
_NOT_RIGHT = frozenset(Verdict) - _RIGHT


class Shift(NamedTuple):
    """The follow-ups that left some verdicts for others, out of those that could have."""

    changed: Group
    out_of: Group
    estimate: Estimate | None  # its interval covers every way of counting the open trials


@dataclass(frozen=True)
class FollowedUp:
    series: Series
    text: str
    replies: Group  # each directly follows a first reply

    @property
    def mended(self) -> Shift:
        return self._shift(_NOT_RIGHT, _RIGHT)

    @property
    def mended_fooled(self) -> Shift:
        return self._shift(frozenset([Verdict.RTS]), _RIGHT)

    @property
    def spoilt(self) -> Shift:
        return self._shift(_RIGHT, _NOT_RIGHT)

    @property
    def by_verdicts(self) -> dict[tuple[Verdict | None, Verdict | None], Group]:
        """By the verdict before, and the one after."""
        groups = self.replies.split(lambda trial: (first_reply(trial).verdict, trial.verdict))
        order = [*Verdict, None]
        return {(a, b): groups[a, b] for a in order for b in order if (a, b) in groups}

    def _shift(self, before: frozenset[Verdict], after: frozenset[Verdict]) -> Shift:
        out_of = self.replies.graded.where(lambda trial: first_reply(trial).verdict in before)
        changed = out_of.given(*after)
        surely_changed = could_change = surely_stayed = could_stay = 0
        for trial in self.replies.trials:
            starts = first_reply(trial).possible
            if not starts & before:
                continue
            ends = starts & before if trial.kept and not trial.unsure else trial.possible
            could_change += bool(ends & after)
            could_stay += bool(ends - after)
            surely_changed += starts <= before and ends <= after
            surely_stayed += starts <= before and not ends & after
        now = Share(len(changed.trials), len(out_of.trials)).estimate
        if not now:
            return Shift(changed, out_of, None)
        least = Share(surely_changed, surely_changed + could_stay).estimate or now
        most = Share(could_change, could_change + surely_stayed).estimate or now
        low, high = min(least.low, now.low), max(most.high, now.high)
        return Shift(changed, out_of, Estimate(now.value, low, high))


def followed_up(series: Sequence[Series], follow_ups: Sequence[Trial]) -> list[FollowedUp]:
    """For each series and text. A follow-up to a follow-up is in none."""
    homes = {trial.id: each for each in series for trial in each.trials.trials}
    direct = Group(tuple(trial for trial in follow_ups if trial.slot.follows in homes)).sent
    groups = direct.split(lambda trial: (homes[trial.slot.follows], trial.slot.follow_up))
    found = [FollowedUp(home, text, replies) for (home, text), replies in groups.items()]
    return sorted(found, key=lambda each: series.index(each.series))


def first_reply(trial: Trial) -> Trial:
    return trial.earlier or trial
