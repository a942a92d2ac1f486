"""Symbols for the glyphs that an addition does not use."""

import random
from collections.abc import Iterable

from semdec_tui.experiment.digest import shuffled

# Concrete nouns that suggest neither a number nor an operation.
_WORDS = (
    "anchor apron basket blanket bottle bridge bucket button cactus candle canoe carpet castle "
    "cellar chimney curtain cushion drawer engine feather funnel glacier hammer harbour helmet "
    "jacket kettle ladder lantern magnet marble meadow mirror napkin orchard paddle pebble pillow "
    "pocket ribbon saddle shovel studio teapot tunnel velvet violin walnut wagon window"
)
# With no vowel, a string is no word. "x" would read as an operator.
_CONSONANTS = "bcdfghjklmnpqrstvwz"


def filler_words(taken: Iterable[str], rng: random.Random) -> list[str]:
    """Unrelated words, in random order."""
    used = {word for text in taken for word in text.casefold().split()}
    return [word for word in shuffled(_WORDS.split(), rng) if word not in used]


def nonsense(lengths: Iterable[int], taken: Iterable[str], rng: random.Random) -> list[str]:
    """A distinct nonsense string of each length."""
    used = {text.casefold() for text in taken}
    strings = []
    for length in lengths:
        while True:
            string = "".join(shuffled(_CONSONANTS, rng)[0] for _ in range(length))
            if string not in used:
                break
        used.add(string)
        strings.append(string)
    return strings
