"""How often the method for effects is wrong, and how often it finds what is there.

python -m benchmarks.effects
"""

import random

from semdec_tui.stats.comparisons import PAPER_LEVELS
from semdec_tui.stats.difference import mean
from semdec_tui.stats.effects import over_levels

CORRELATION, REPEATS = 0.25, 10
GPT_4O = [0.94, 0.90, 0.82, 0.60, 0.40]


def share(rng, chance):
    """A sentence's own chance is drawn so that its repeats have the correlation."""
    size = 1 / CORRELATION - 1
    own = rng.betavariate(chance * size, (1 - chance) * size)
    return sum(rng.random() < own for _ in range(REPEATS)) / REPEATS


def found(chances, sentences, runs):
    """The share of studies with p under 0.05. The paired one has the first and last chance."""
    rng, times = random.Random(1), dict.fromkeys(("trend", "4b vs 1", "paired"), 0)
    for _ in range(runs):
        levels = zip(PAPER_LEVELS, chances, strict=True)
        shares = {(lv, n): share(rng, p) for lv, p in levels for n in range(sentences)}
        paired = mean([shares["4b", n] - shares["1", n] for n in range(sentences)])
        for contrast, fit in (over_levels(shares, print) | {"paired": paired}).items():
            times[contrast] += fit.p < 0.05
    return {contrast: each / runs for contrast, each in times.items()}


if __name__ == "__main__":
    for chances in [*([chance] * 5 for chance in (0.02, 0.1, 0.5, 0.98)), GPT_4O]:
        for sentences in (5, 20):
            print(chances, f"{sentences} sentences a level:", found(chances, sentences, 2000))
