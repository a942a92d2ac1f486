"""Matched controls and fresh draws: other stimuli made from the same sentence."""

import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.draw import draw_again
from semdec_tui.experiment.fillers import nonsense
from semdec_tui.experiment.fit import refitted
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import Table

_SCRAMBLES_TRIED = 40


def with_controls(stimulus: Stimulus) -> tuple[Stimulus, ...]:
    """The stimulus under all four conditions. The same stimulus always gives the same controls."""
    rng = seeded(stimulus.table.rows, str(stimulus.calculation))
    control = replace(stimulus, control_of=stimulus.origin)
    symbols = list(stimulus.table.by_symbol)
    strings = nonsense(map(len, symbols), (), rng)
    meaningless = control.renamed(dict(zip(symbols, strings, strict=True)))
    return (
        stimulus,
        replace(control.renamed(_scramble(stimulus.words, rng)), condition=Condition.SCRAMBLED),
        replace(meaningless, condition=Condition.NONSENSE, lures=()),
        in_digits(control, stimulus.calculation),
    )


def in_digits(control: Stimulus, calculation: Calculation) -> Stimulus:
    bare = replace(control, condition=Condition.DIGITS, lures=(), spelling=())
    return replace(bare, calculation=calculation, table=Table.of_digits(calculation))


def recalculated(stimulus: Stimulus, calculation: Calculation, rng: random.Random) -> Stimulus:
    """The same words and condition for another calculation."""
    if stimulus.condition is Condition.DIGITS:
        return in_digits(stimulus, calculation)
    return refitted(stimulus, calculation, rng)


def fresh_draw(stimulus: Stimulus, rng: random.Random) -> Stimulus:
    """The same sentence with new digits, new fillers and a new order of rows.

    The signs stay where they are, so the terms keep their lengths and the task its difficulty.
    """
    if (calculation := draw_again(stimulus.calculation, rng)) is None:
        raise SemdecError(f"no fresh draw shaped like {stimulus.calculation} is above zero")
    drawn = recalculated(stimulus, calculation, rng)
    return replace(drawn, table=Table(tuple(shuffled(drawn.table.rows, rng))), spelling=drawn.words)


def _scramble(words: tuple[str, ...], rng: random.Random) -> dict[str, str]:
    """Of many shuffles, the one that keeps least of the sentence's word order."""
    # Only words that occur equally often trade places, so the tokens sent stay the same.
    peers: dict[int, list[str]] = {}
    for word, uses in Counter(words).items():
        peers.setdefault(uses, []).append(word)
    neighbours = set(pairwise(words))

    def shuffle() -> dict[str, str]:
        return {
            word: donor
            for group in peers.values()
            for word, donor in zip(group, shuffled(group, rng), strict=True)
        }

    def order_kept(names: dict[str, str]) -> int:
        tokens = [names[word] for word in words]
        in_place = sum(new == old for new, old in zip(tokens, words, strict=True))
        return in_place + 2 * sum(pair in neighbours for pair in pairwise(tokens))

    return min((shuffle() for _ in range(_SCRAMBLES_TRIED)), key=order_kept)
