"""Find the sentence that drives a level, if one does."""

from collections.abc import Sequence
from dataclasses import dataclass

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.significance import fisher
from semdec_tui.stats.tally import Share

_MIN_SENTENCES = 3  # of two that differ, neither is the odd one
_CHANCE = 0.02  # strict, because a report looks at many cells
_OUTCOMES = {
    "misses": {Verdict.RTC, Verdict.NA, Verdict.RTS},
    "right answers": {Verdict.CRTC},
    "answers to the sentence": {Verdict.RTS},
}


@dataclass(frozen=True)
class Driver:
    series: Series
    level: str
    sentence: str
    outcome: str
    own: Share  # of that outcome, in the sentence's trials
    rest: Share  # and in the level's other trials, with all that are open


def find_drivers(series: Sequence[Series]) -> list[Driver]:
    found = (_driver(each, level, cell) for each in series for level, cell in each.levels().items())
    return [driver for driver in found if driver]


def _driver(series: Series, level: str, cell: Group) -> Driver | None:
    """A sentence that holds two thirds of an outcome, which neither chance nor doubt explains."""
    sentences = cell.sent.by_sentence
    if len(sentences) < _MIN_SENTENCES:
        return None
    for outcome, verdicts in _OUTCOMES.items():
        counts = {s: sum(t.possible <= verdicts for t in g.trials) for s, g in sentences.items()}
        sentence = max(counts, key=counts.__getitem__)
        own = Share(counts[sentence], len(sentences[sentence].trials))
        others = Group.pool(group for s, group in sentences.items() if s != sentence).trials
        rest = Share(sum(bool(trial.possible & verdicts) for trial in others), len(others))
        stands_out = own.k >= 2 * rest.k and own.k * rest.n > rest.k * own.n
        # The most extreme of several sentences was picked, so the p-value pays for all of them.
        if stands_out and fisher(own, rest) * len(sentences) < _CHANCE:
            return Driver(series, level, sentence, outcome, own, rest)
    return None
