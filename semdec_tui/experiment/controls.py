"""Matched controls and fresh draws: other stimuli made from the same sentence."""

import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.fillers import nonsense
from semdec_tui.experiment.fit import align, complete, draw_addition
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import GLYPHS, Table

_SCRAMBLES_TRIED = 40


def with_controls(stimulus: Stimulus) -> tuple[Stimulus, ...]:
    """The stimulus under all four conditions. The same stimulus always gives the same controls."""
    rng = seeded(stimulus.table.rows, str(stimulus.calculation))
    control = replace(stimulus, control_of=stimulus.sentence)
    glyphs = list(stimulus.table.symbols)
    strings = nonsense([len(symbol) for _, symbol in stimulus.table.rows], (), rng)
    meaningless = stimulus.table.renamed(dict(zip(glyphs, strings, strict=True)))
    plain = Table.of({glyph: glyph for glyph in GLYPHS})
    return (
        stimulus,
        replace(control, condition=Condition.SCRAMBLED, table=_scrambled(stimulus, rng)),
        replace(control, condition=Condition.NONSENSE, table=meaningless, lures=()),
        replace(control, condition=Condition.DIGITS, table=plain, lures=()),
    )


def fresh_draw(stimulus: Stimulus, rng: random.Random) -> Stimulus:
    """The same sentence with a new addition, new fillers and a new order of rows.

    The + stays where it is, so the operands keep their lengths and the sum its difficulty.
    """
    calculation = draw_addition(stimulus.tokens, str(stimulus.calculation).index("+"), rng)
    table = complete(align(stimulus.tokens, calculation), stimulus.level, rng)
    return replace(stimulus, calculation=calculation, table=Table(tuple(shuffled(table.rows, rng))))


def _scrambled(stimulus: Stimulus, rng: random.Random) -> Table:
    """Of many shuffles, the one that keeps least of the sentence's word order."""
    glyphs = str(stimulus.calculation)
    # Only glyphs that occur equally often trade symbols, so the tokens sent stay the same.
    peers: dict[int, list[str]] = {}
    for glyph, uses in Counter(glyphs).items():
        peers.setdefault(uses, []).append(glyph)
    neighbours = set(pairwise(stimulus.tokens))

    def shuffle() -> Table:
        return stimulus.table.renamed(
            {
                glyph: stimulus.table.symbols[donor]
                for group in peers.values()
                for glyph, donor in zip(group, shuffled(group, rng), strict=True)
            }
        )

    def order_kept(table: Table) -> int:
        tokens = table.spell(glyphs)
        in_place = sum(new == old for new, old in zip(tokens, stimulus.tokens, strict=True))
        return in_place + 2 * sum(pair in neighbours for pair in pairwise(tokens))

    return min((shuffle() for _ in range(_SCRAMBLES_TRIED)), key=order_kept)
