"""Draw a calculation that a list of tokens can spell."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise

from semdec_tui.experiment.calculation import Calculation, Operation
from semdec_tui.experiment.digest import shuffled
from semdec_tui.experiment.table import DIGITS

_DRAWS = 40  # for one placing of the signs
_DRAWS_AGAIN = 400  # for a placing that is known to work
_LEADS = (0, 1, 2, 4, 8, 16, 32, 64)


def draw(
    tokens: Sequence[str], operation: Operation, terms: int | None, rng: random.Random
) -> Calculation | None:
    """The last token stands for =. With no `terms`, there are as few as the tokens allow."""
    if tokens[-1] in tokens[:-1]:
        return None
    for sign_tokens in dict.fromkeys(_placings(tokens, operation, terms)):
        for _ in range(_DRAWS):
            # One sign takes nothing from the generator, which keeps each sentence's addition.
            order = shuffled(operation.signs, rng) if operation.signs[1:] else operation.signs
            signs = dict(zip(sign_tokens, cycle(order))) | {tokens[-1]: "="}
            if (drawn := _deal(tokens, signs, rng)) and drawn.operation is operation:
                return drawn
    return None


def draw_again(calculation: Calculation, rng: random.Random) -> Calculation | None:
    """Other digits in the same pattern, so that whatever spelled the old one spells the new."""
    signs = {sign: sign for sign in calculation.signs + "="}
    draws = (_deal(calculation.glyphs, signs, rng) for _ in range(_DRAWS_AGAIN))
    return next(filter(None, draws), None)


def _deal(tokens: Sequence[str], signs: dict[str, str], rng: random.Random) -> Calculation | None:
    """Deal the ten digits to the other tokens, round after round. None if the draw is no good."""
    distinct = dict.fromkeys(token for token in tokens if token not in signs)
    firsts = [tokens[0], *(tokens[n + 1] for n, token in enumerate(tokens[:-1]) if token in signs)]
    glyphs = dict(signs)
    digits: list[str] = []
    for token in distinct:
        digits = digits or shuffled(DIGITS, rng)
        # Among many terms one would always start with 0, so there the token takes the next digit.
        skip = len(firsts) > 2 and token in firsts and digits[0] == "0"
        if skip and len(digits) == 1:
            digits += shuffled(DIGITS[:-1], rng)
        glyphs[token] = digits.pop(1 if skip else 0)
    if any(glyphs[token] == "0" for token in firsts):
        return None
    drawn = Calculation("".join(glyphs[token] for token in tokens))
    return drawn if drawn.result > 0 and drawn.result not in drawn.terms else None


def _placings(
    tokens: Sequence[str], operation: Operation, terms: int | None
) -> Iterator[tuple[str, ...]]:
    """The tokens that could stand for the signs, with the most even terms first."""
    uses = Counter(tokens)
    free = [index for index in range(1, len(tokens) - 2) if uses[tokens[index]] == 1]
    wanted = terms or (3 if operation is Operation.MIXED else 2)
    # A subtraction may need a longer first term to stay above zero.
    for lead in _LEADS:
        if places := _spread(free, wanted - 1, len(tokens) - 1, lead):
            yield tuple(tokens[index] for index in places)
    # A repeated token can be a sign too, wherever it stands.
    for token in sorted(uses, key=uses.__getitem__):
        places = [-1, *(n for n, each in enumerate(tokens) if each == token), len(tokens) - 1]
        apart = all(after - before > 1 for before, after in pairwise(places))
        if apart and uses[token] > 1 and terms in (None, uses[token] + 1):
            yield (token,)


def _spread(free: Sequence[int], signs: int, end: int, lead: int) -> list[int]:
    """Free places, none beside another, near those that would make the terms equally long."""
    latest: list[int] = []  # for each sign, the last place that leaves room for those after it
    for index in reversed(free):
        if len(latest) < signs and (not latest or index < latest[0] - 1):
            latest.insert(0, index)
    places = [-1]
    for number, last in enumerate(latest if len(latest) == signs else (), 1):
        even = lead + number * (end + 1 - lead) / (signs + 1) - 1
        allowed = (index for index in free if places[-1] + 1 < index <= last)
        places.append(min(allowed, key=lambda index: abs(index - even)))
    return places[1:]
