"""How often a report claims what is not there, and how often it finds what is.

python -m benchmarks.effects [REPORTS]
"""

import random
import sys
from collections import Counter

from benchmarks import designs
from semdec_tui.reports.sections import ladder
from semdec_tui.stats.outcomes import RIGHT, TOKENS
from semdec_tui.stats.results import Results

GPT_4O = [0.94, 0.90, 0.82, 0.60, 0.40]  # the paper's shares of right answers, by level


def claimed_factors(results):
    """Every factor that a claim is about. A ladder's own ratio is about the condition."""
    found = results.effects.found
    factors = {name for each in found if each.claimed for name in each.factor.split(" × ")}
    factors |= {each["factor"] for each in ladder.opening(results).effects if each["claimed"]}
    if any(each["claimed"] for each in ladder.data(results)["ladders"]):
        factors.add("condition")
    return factors


def false_claims(seeds):
    """By the one thing that a model depends on: its reports, and those that claim another."""
    reports, false = Counter(), Counter()
    for seed in seeds:
        sessions, thing, by = designs.random_study(seed)
        reports[thing] += 1
        false[thing] += bool(claimed_factors(Results(sessions, by=by)) - {thing})
    return reports, false


def power(seeds, repeats):
    """The share of reports that claim an effect of 50 points on 20 sentences."""
    found = 0
    for seed in seeds:
        session, thing = designs.study_with_an_effect(seed, repeats)
        effects = Results([session], by=["language"] if thing == "language" else []).effects.found
        own = [e for e in effects if e.factor == thing and e.outcome != TOKENS]
        found += any(e.claimed for e in own if e.question.last != "digits")
    return found / len(seeds)


def by_level(chances, stimuli, repeats, seeds, correlation=0.25, models=()):
    """The shares of reports that claim anything of level, and whose 4b vs 1 covers the truth."""
    claimed = covered = 0
    for seed in seeds:
        shares = dict(zip(designs.LEVELS, chances, strict=True))
        planted = designs.PlantedModel(random.Random(seed), "level", shares, correlation)
        found = Results([designs.run(planted, stimuli, models, repeats=repeats)]).effects.found
        claimed += any(e.claimed and e.factor == "level" and e.outcome != TOKENS for e in found)
        ends = next(e for e in found if (e.outcome, e.contrast) == (RIGHT, "4b vs 1")).estimate
        covered += ends.low <= chances[-1] - chances[0] <= ends.high
    return claimed / len(seeds), covered / len(seeds)


def main(size=600):
    reports, false = false_claims(range(size))
    for thing in designs.THINGS:
        print(f"depends on {thing}: {false[thing]} of {reports[thing]} reports claim another")
    print(f"in all: {false.total() / size:.1%} of {size}", flush=True)
    seeds = range(size // 5)
    for repeats in (1, 2, 3, 5):
        print(f"50 points on 20 sentences, {repeats} repeats: {power(seeds, repeats):.1%}")
    seeds, paper = range(size // 2), designs.preset("paper")
    cases = [([chance] * 5, correlation) for chance in (0.1, 0.5) for correlation in (0.25, 0.6)]
    for chances, correlation in [*cases, (GPT_4O, 0), (GPT_4O, 0.25)]:
        claimed, covered = by_level(chances, paper, 10, seeds, correlation)
        print(
            f"the paper's design, {chances}, correlation {correlation}: claimed in {claimed:.1%}, "
            f"covered in {covered:.1%}",
            flush=True,
        )
    first = [each for each in designs.preset("extended") if each.level in ("1", "4b")]
    models = [designs.model(thinking=each) for each in ("off", "low")]
    claimed, _ = by_level(GPT_4O, first, 5, range(size // 5), models=models)
    print(f"the manual's first study, {GPT_4O}: claimed in {claimed:.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
