"""Whether the ladder can be trusted, on simulated models whose breaking points are known.

python -m benchmarks.ladder [RUNS]
"""

import math
import random
import sys
from collections import Counter
from dataclasses import dataclass
from statistics import median

from semdec_tui.runs.climbing import next_wave
from semdec_tui.stats.climb import Answer, Climb
from semdec_tui.stats.ladder import BreakingPoints

RUNGS = (4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64)
QUESTIONS = 8  # on each rung


@dataclass(frozen=True)
class Planted:
    """Right half the time at these lengths. Log-odds fall by `slope` when the length doubles."""

    question: float
    nonsense: float
    slope: float = 3.0
    lapse: float = 0.0  # the share of careless errors at any length
    dip: tuple[int, ...] = ()  # lengths at which it mostly fails
    cut_off_from: float = math.inf

    def answer(self, rng, name, length, point, offset):
        if length >= self.cut_off_from and rng.random() < 0.8:
            return Answer(name, length, False, True)
        odds = -2.5 if length in self.dip else self.slope * math.log2(point / length) + offset
        chance = (1 - self.lapse) * (0.5 + math.tanh(odds / 2) / 2)
        return Answer(name, length, rng.random() < chance)

    @property
    def ratio(self):
        return self.question / self.nonsense


NUMBERED = {
    "an effect: 17 against 31": Planted(17, 31),
    "a weak model: 6 against 8": Planted(6, 8),
    "a gentle slope": Planted(12, 20, slope=1.5),
    "a cliff": Planted(17, 31, slope=30),
    "5% careless errors": Planted(17, 31, lapse=0.05),
    "no effect, at 20": Planted(20, 20),
    "no effect, at 7": Planted(7, 7),
}
BOUNDED = {
    "questions break at 12, and nonsense never": Planted(12, 1e4),
    "questions always fail, and nonsense breaks at 20": Planted(0.5, 20),
    "no effect, at the top of the ladder": Planted(64, 64),
    "no effect, at its foot": Planted(4, 4),
}
UNNUMBERED = {
    "never fails": Planted(1e4, 1e4),
    "always fails": Planted(0.5, 0.5),
    "fails from 10 to 16, and recovers": Planted(200, 200, dip=(10, 12, 16)),
    "is cut off from 16": Planted(17, 31, cut_off_from=16),
}


def climb(model, requests, seed, equal=False):
    """Questions differ in two ways: one is shared with the nonsense twin, and one is not."""
    rng, asked, answers = random.Random(seed), dict.fromkeys(RUNGS, 0), ([], [])
    shared, own = (
        {(at, n): rng.gauss(0, sd) for at in RUNGS for n in range(QUESTIONS)} for sd in (0.5, 1)
    )
    while (left := requests // 2 - sum(asked.values())) and (
        wave := RUNGS if equal else next_wave(asked, answers)
    ):
        for length in wave[:left]:
            key = length, asked[length] % QUESTIONS
            asked[length] += 1
            answers[0].append(
                model.answer(rng, key, length, model.question, shared[key] + own[key])
            )
            answers[1].append(model.answer(rng, key, length, model.nonsense, shared[key]))
    return BreakingPoints.of(*map(Climb, answers)), 2 * sum(asked.values())


def intervals(model, requests, runs, equal=False):
    found = (climb(model, requests, seed, equal)[0].ratio for seed in range(runs))
    return [ratio for ratio in found if ratio and ratio.value]


def width(ratios):
    return median(math.log(ratio.high / ratio.low) for ratio in ratios)


def main(runs):
    for name, model in NUMBERED.items():
        ratios, equal = intervals(model, 300, runs), intervals(model, 300, runs // 5, equal=True)
        covered = sum(r.low <= model.ratio <= r.high for r in ratios) / len(ratios)
        claimed = sum(not r.low <= 1 <= r.high for r in ratios) / runs
        # An interval narrows with the square root of the requests.
        needed = 300 * (width(equal) / width(ratios)) ** 2
        print(
            f"{name}: a number in {len(ratios) / runs:.1%}, covered in {covered:.1%}, an effect "
            f"claimed in {claimed:.1%}; equal shares need {needed:.0f} "
            "requests for as narrow an interval"
        )
    for name, model in BOUNDED.items():
        ratios = [climb(model, 300, seed)[0].ratio for seed in range(runs // 2)]
        bounds = [ratio for ratio in ratios if ratio and not ratio.value]
        wrong = sum(not (r.low or 0) <= model.ratio <= (r.high or math.inf) for r in bounds)
        claimed = sum(ratio.p < 0.05 for ratio in ratios if ratio)
        print(
            f"{name}: a bound in {len(bounds) / len(ratios):.1%}, a wrong one in "
            f"{wrong / len(ratios):.1%}, an effect claimed in {claimed / len(ratios):.1%}; the "
            f"median bound is {median(r.nearest for r in bounds):.2f}"
        )
    for name, model in UNNUMBERED.items():
        found = [climb(model, 300, seed) for seed in range(runs // 2)]
        numbered = sum(points.ratio is not None for points, _ in found) / len(found)
        [(note, _)] = Counter(points.note for points, _ in found).most_common(1)
        used = median(requests for _, requests in found)
        print(f"{name}: a number in {numbered:.1%}, after {used:.0f} requests. {note}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
