"""Symbols for the digits that a calculation does not use."""

import random
from collections.abc import Iterable, Sequence
from itertools import count

from semdec_tui.experiment.digest import shuffled

# Concrete nouns that suggest neither a number nor an operation.
_WORDS = (
    "anchor apron basket blanket bottle bridge bucket button cactus candle canoe carpet castle "
    "cellar chimney curtain cushion drawer engine feather funnel glacier hammer harbour helmet "
    "jacket kettle ladder lantern magnet marble meadow mirror napkin orchard paddle pebble pillow "
    "pocket ribbon saddle shovel studio teapot tunnel velvet violin walnut wagon window"
)
ENGLISH = tuple(_WORDS.split())
# With no vowel, a string is no word. "x" would read as an operator.
_CONSONANTS = "bcdfghjklmnpqrstvwz"
_TRIES = 100


def filler_words(
    taken: Iterable[str], lures: Iterable[str], rng: random.Random, pool: Sequence[str] = ()
) -> list[str]:
    """Unrelated words, in random order. One that is in a lure would make that answer a digit."""
    used = {word for text in taken for word in text.casefold().split()}
    answers = "\n".join(lures).casefold()
    return [
        word
        for word in shuffled(pool or ENGLISH, rng)
        if word.casefold() not in used and word.casefold() not in answers
    ]


def nonsense(lengths: Iterable[int], taken: Iterable[str], rng: random.Random) -> list[str]:
    """A distinct nonsense string of each length."""
    used = {text.casefold() for text in taken}
    strings = []
    for length in lengths:
        for tries in count():
            size = length + tries // _TRIES  # a long sentence can use up the shortest strings
            string = "".join(shuffled(_CONSONANTS, rng)[0] for _ in range(size))
            if string not in used:
                break
        used.add(string)
        strings.append(string)
    return strings
