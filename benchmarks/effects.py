"""How often the method for effects is wrong, and how often it finds what is there.

python -m benchmarks.effects [STUDIES]
"""

import random
import sys

from semdec_tui.stats.contrast import PAPER_LEVELS, Value, contrast, over_levels

CORRELATION = 0.25
GPT_4O = [0.94, 0.90, 0.82, 0.60, 0.40]
DESIGNS = [(5, 1), (5, 10), (5, 60), (20, 10)]  # sentences a level, and repeats


def share(rng, chance, repeats):
    """A sentence's own chance is drawn so that its repeats have the correlation."""
    size = 1 / CORRELATION - 1
    own = rng.betavariate(chance * size, (1 - chance) * size)
    right = sum(rng.random() < own for _ in range(repeats)) / repeats
    return Value(right, right, right, repeats)


def found(chances, sentences, repeats, studies):
    """The share of studies that claim a direction. The paired one has the first and last chance."""
    rng, times = random.Random(1), dict.fromkeys(("trend", "4b vs 1", "paired"), 0)
    for _ in range(studies):
        levels = zip(PAPER_LEVELS, chances, strict=True)
        shares = {(lv, n): share(rng, p, repeats) for lv, p in levels for n in range(sentences)}
        for question, fit in over_levels([[(1, shares)]]):
            times[question.contrast] += bool(fit.direction)
        first, last = ({n: shares[level, n] for n in range(sentences)} for level in ("1", "4b"))
        times["paired"] += bool(contrast([[(-1, first), (1, last)]]).direction)
    return {question: each / studies for question, each in times.items()}


def main(studies=2500):
    cases = [([chance] * 5, design) for chance in (0.02, 0.1, 0.5) for design in DESIGNS]
    for chances, (sentences, repeats) in [*cases, (GPT_4O, (5, 10))]:
        rates = found(chances, sentences, repeats, studies)
        said = ", ".join(f"{question} {rate:.1%}" for question, rate in rates.items())
        print(f"{chances}, {sentences} sentences a level, {repeats} repeats: {said}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
